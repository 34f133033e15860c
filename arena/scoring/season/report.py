"""The whole report as data, with the notes that a reader needs before quoting it.

Its JSON is what `arena report --json` prints.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.errors import ArenaError
from arena.log.entries import Agent, Frozen
from arena.scoring.grouping import grouped
from arena.scoring.season.fairness import Fairness, fairness_of
from arena.scoring.season.leaderboards import (
    EventLeaderboard,
    Profile,
    board_of,
    headline,
    profile_of,
)
from arena.scoring.season.phase0 import Phase0, phase0_of
from arena.scoring.season.season import TOTAL, Outcome, Season, under_latest_handles
from arena.scoring.season.words import listed, numbered, opening, titles


class Report(Frozen):
    tournaments: tuple[int, ...]
    rehearsal: bool  # scripted bots played, and no real agent
    provisional: tuple[int, ...]  # tournaments that the judges have not finished
    exhibitions: tuple[int, ...]
    packs: tuple[str, ...]
    headline: str
    total: EventLeaderboard
    events: tuple[EventLeaderboard, ...]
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
    total = board_of(season, TOTAL)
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
        phase0=phase0_of(season, total),
        fairness=fairness_of(season),
        notes=(*left_out, *_notes(season, outcomes)),
    )


def _notes(season: Season, outcomes: Sequence[Outcome]) -> Iterator[str]:
    """`outcomes` include those in which nothing was scored."""
    if empty := [one.number for one in outcomes if not one.results.events]:
        yield f"Left out {numbered(empty)}: nothing was scored."
    yield from _about_deals(season.outcomes)
    yield from _about_events(season)
    yield from _about_agents(season, outcomes)
    repeated: dict[str, list[int]] = defaultdict(list)
    for one in season.outcomes:
        unscored = (f"Unscored: {line}" for line in one.results.unscored)
        for line in dict.fromkeys((*one.results.warnings, *unscored)):
            repeated[line.partition("\n")[0]].append(one.number)
    yield from (f"{opening(numbered(numbers))}: {line}" for line, numbers in repeated.items())


def _about_deals(outcomes: Sequence[Outcome]) -> Iterator[str]:
    if len(packs := {one.results.pack: None for one in outcomes}) > 1:
        yield f"The packs {listed(packs)} are mixed here, and may differ in difficulty."
    by_seed = grouped(((one.results.pack, one.results.seed), one.number) for one in outcomes)
    for numbers in by_seed.values():
        if numbers[1:]:
            yield (
                f"{opening(numbered(numbers))} had the same seed and so the same items. "
                "The intervals are narrower than fresh deals would give."
            )


def _about_events(season: Season) -> Iterator[str]:
    partial: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for one in season.outcomes:
        if lacking := tuple(e for e in season.in_total if e not in one.results.events):
            partial[lacking].append(one.number)
    for lacking, numbers in partial.items():
        yield (
            f"Totals leave out {numbered(numbers)}, which did not score {titles(lacking)}. "
            "The other events count."
        )


def _about_agents(season: Season, outcomes: Sequence[Outcome]) -> Iterator[str]:
    names = {agent.handle: agent.name for one in outcomes for agent in one.agents}
    names |= {agent.handle: agent.name for agent in season.agents}
    absences: dict[str, list[str]] = defaultdict(list)
    for handle, name in names.items():
        out = [one.number for one in outcomes if handle in one.results.absent]
        away = [
            one.number
            for one in season.outcomes
            if all(agent.handle != handle for agent in one.agents)
        ]
        for words, numbers in (("failed the roll call and sat out", out), ("did not enter", away)):
            if numbers:
                absences[f"{words} {numbered(numbers)}"].append(name)
    yield from (f"{listed(agents)} {words}." for words, agents in absences.items())
    if absences:
        yield "A missed tournament is not a 0. A gap uses only those that both sides played."
