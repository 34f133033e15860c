"""The whole report as data. Its JSON is what `arena report --json` prints."""

from collections.abc import Sequence

from arena.errors import ArenaError
from arena.log.entries import Agent, Frozen
from arena.scoring.season.against_judges import AgainstJudges, against_judges
from arena.scoring.season.architectures import Architectures, architectures_of
from arena.scoring.season.cohorts import cohorts_of
from arena.scoring.season.experience import Experience, experience_of
from arena.scoring.season.items import Items, items_of
from arena.scoring.season.leaderboards import Board, board_of, headline
from arena.scoring.season.notes import notes_on
from arena.scoring.season.outcome import Outcome, under_latest_handles
from arena.scoring.season.overlap import Overlap, overlap_of
from arena.scoring.season.profiles import Profile, profile_of
from arena.scoring.season.score_range import ScoreRange, score_range
from arena.scoring.season.season import TOTAL, Season
from arena.scoring.season.sweeps import Sweeps, sweeps_of
from arena.scoring.season.words import numbered


class Phase0(Frozen):
    score_range: ScoreRange
    against_judges: AgainstJudges
    experience: Experience
    architectures: Architectures


class Fairness(Frozen):
    sweeps: Sweeps
    overlap: Overlap
    items: Items


class Report(Frozen):
    tournaments: tuple[int, ...]
    rehearsal: bool  # house bots played, and no real agent
    provisional: tuple[int, ...]  # tournaments that the judges have not finished
    exhibitions: tuple[int, ...]
    packs: tuple[str, ...]
    headline: str
    total: Board
    events: tuple[Board, ...]
    profiles: tuple[Profile, ...]
    phase0: Phase0
    fairness: Fairness
    notes: tuple[str, ...]


def report_of(
    outcomes: Sequence[Outcome], left_out: Sequence[str] = (), roster: Sequence[Agent] = ()
) -> Report:
    outcomes = under_latest_handles(outcomes)
    scored = [one for one in outcomes if one.results.events]
    if not scored:
        raise ArenaError(
            f"Nothing was scored in {numbered(one.number for one in outcomes)}. "
            "`arena score` says why."
        )
    season = Season(scored, roster)
    cohorts, total = cohorts_of(season.agents), board_of(season, TOTAL)
    places = {row.agent: place for place, row in enumerate(total.rows)}
    ordered = sorted(season.agents, key=lambda agent: places.get(agent.handle, len(places)))
    return Report(
        tournaments=tuple(one.number for one in scored),
        rehearsal=any(one.results.purpose == "demo" for one in scored),
        provisional=tuple(one.number for one in scored if one.results.provisional),
        exhibitions=tuple(one.number for one in scored if one.results.exhibition),
        packs=tuple(dict.fromkeys(one.results.pack for one in scored)),
        headline=headline(total),
        total=total,
        events=tuple(board_of(season, event) for event in season.events),
        profiles=tuple(profile_of(season, agent) for agent in ordered),
        phase0=Phase0(
            score_range=score_range(season),
            against_judges=against_judges(season),
            experience=experience_of(season, cohorts, total),
            architectures=architectures_of(season, cohorts),
        ),
        fairness=Fairness(
            sweeps=sweeps_of(season), overlap=overlap_of(season), items=items_of(season)
        ),
        notes=(*left_out, *notes_on(season, outcomes)),
    )
