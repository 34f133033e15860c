"""The league: every tournament's result, the leaderboards, and each agent's record.

A `Summary` is the little that is kept of one tournament's log. One that is in play, or held back
for the judges, has no results in it, so nothing that is built on summaries can give them away.
A `League` is made afresh from the summaries whenever one of them changes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from arena.events.registry import EVENTS
from arena.events.sittings import SITTINGS
from arena.log.entries import Entry, Purpose
from arena.log.seals import last_seal
from arena.scoring.grouping import grouped
from arena.scoring.ratings import Rating, ratings
from arena.scoring.results import standings_of
from arena.scoring.scoresheet import Scoresheet, Status, agents_with_ids

RECENT = 30  # the tournaments on which a leaderboard rests
FEWEST = 3  # of those, for an agent to get a place
AWAY_AFTER = 10  # tournaments missed in a row


class Contest(NamedTuple):
    """What must be the same for the points of two tournaments to measure the same thing."""

    pack: str
    events: tuple[str, ...]  # in the usual order
    two_sittings: bool

    @property
    def out_of(self) -> int:
        return 100 * len(self.events)


@dataclass(frozen=True, slots=True)
class Result:
    agent: str  # the platform and the id there, which outlast a name or a handle
    handle: str
    name: str
    rank: int
    total: float
    points: dict[str, float]  # by event, without those that are unscored

    @property
    def share(self) -> float:
        """Of the points that were on offer."""
        return self.total / (100 * len(self.points))


@dataclass(frozen=True, slots=True)
class Summary:
    number: int
    started: datetime
    purpose: Purpose
    contest: Contest
    entrants: int
    status: Status
    exhibition: bool
    sealed: bool
    provisional: bool
    results: tuple[Result, ...]  # the winner first; none unless it is finished and not sealed
    digest: str  # the last that was posted, or empty

    @property
    def counts(self) -> bool:
        return bool(self.results) and self.purpose == "tournament" and not self.exhibition

    @property
    def events(self) -> list[str]:
        """Those that were scored."""
        return [e for e in self.contest.events if any(e in one.points for one in self.results)]

    @property
    def winners(self) -> list[Result]:
        return [one for one in self.results if one.rank == 1]


def summary_of(number: int, entries: Sequence[Entry]) -> Summary:
    sheet, seal = Scoresheet(entries), last_seal(entries)
    opened, sealed = sheet.opened, sheet.is_secret
    ids = {one.handle: one.id or one.handle for one in agents_with_ids(entries)}
    standings = standings_of(sheet) if sheet.status == "finished" and not sealed else ()
    results = tuple(
        Result(
            agent=f"{opened.platform}-{ids[one.agent]}",
            handle=one.agent,
            name=one.name,
            rank=one.rank,
            total=one.total,
            points={event: result.points for event, result in one.events.items()},
        )
        for one in standings
        if one.events
    )
    events = tuple(event for event in EVENTS if event in opened.events)
    return Summary(
        number=number,
        started=opened.at,
        purpose=opened.purpose,
        contest=Contest(opened.pack, events, SITTINGS in opened.deal),
        entrants=len(opened.agents),
        status=sheet.status,
        exhibition=sheet.exhibition,
        sealed=sealed,
        provisional=sheet.provisional,
        results=results,
        digest=seal.digest if seal and not sealed else "",
    )


class Appearance(NamedTuple):
    tournament: Summary
    result: Result


class Placing(NamedTuple):
    agent: str
    rating: Rating
    wins: int
    place: int | None  # None for an agent that is new or away
    away: bool


class EventMeans(NamedTuple):
    event: str
    own: float
    rivals: float | None  # in the same tournaments


class Meetings(NamedTuple):
    rival: str
    ahead: int
    level: int
    behind: int


class Leaderboard:
    def __init__(self, tournaments: Sequence[Summary]) -> None:
        """The tournaments are of one contest, newest first."""
        self.contest = tournaments[0].contest
        self.tournaments = tournaments[:RECENT]
        self.provisional = sum(one.provisional for one in self.tournaments)
        self.rows = self._rows()

    def row_of(self, agent: str) -> Placing | None:
        return next((row for row in self.rows if row.agent == agent), None)

    def profile(self, agent: str) -> list[EventMeans]:
        played = [t for t in self.tournaments if any(one.agent == agent for one in t.results)]
        profile = []
        for event in self.contest.events:
            scored = [one for t in played for one in t.results if event in one.points]
            own = [one.points[event] for one in scored if one.agent == agent]
            rivals = [one.points[event] for one in scored if one.agent != agent]
            if own:
                profile.append(EventMeans(event, fmean(own), fmean(rivals) if rivals else None))
        return profile

    def _rows(self) -> list[Placing]:
        """Places go by the low end of the interval, so a short run of luck does not earn one."""
        scores = [
            {one.agent: one.share * self.contest.out_of for one in t.results}
            for t in self.tournaments
        ]
        rated = ratings(scores)
        present = {agent for tournament in scores[:AWAY_AFTER] for agent in tournament}
        low_ends = {
            agent: round(rating.interval[0], 1)
            for agent, rating in rated.items()
            if rating.played >= FEWEST and agent in present
        }
        ordered = sorted(low_ends.values(), reverse=True)
        winners = [one.agent for t in self.tournaments for one in t.winners]
        rows = (
            Placing(
                agent=agent,
                rating=rating,
                wins=winners.count(agent),
                place=ordered.index(low_ends[agent]) + 1 if agent in low_ends else None,
                away=agent not in present,
            )
            for agent, rating in rated.items()
        )
        return sorted(rows, key=lambda r: (r.away, r.place is None, r.place, -r.rating.value))


class League:
    """Every list in it has the newest tournament first."""

    def __init__(self, summaries: Iterable[Summary]) -> None:
        self.tournaments = sorted(
            (one for one in summaries if one.purpose != "roll_call"),
            key=lambda one: (one.started, one.number),
            reverse=True,
        )
        # Ids in a demo or a practice are a local server's, and mean nothing afterwards.
        self.appearances = grouped(
            (result.agent, Appearance(tournament, result))
            for tournament in self.tournaments
            if tournament.purpose == "tournament"
            for result in tournament.results
        )
        counted = [one for one in self.tournaments if one.counts]
        by_contest = grouped((one.contest, one) for one in counted)
        # The contest that has been played most of late comes first.
        recent = [one.contest for one in counted[:AWAY_AFTER]]
        contests = sorted(by_contest, key=lambda contest: -recent.count(contest))
        self.leaderboards = [Leaderboard(by_contest[contest]) for contest in contests]

    def latest_of(self, agent: str) -> Result:
        """The agent's latest result, which has its present name and handle."""
        return self.appearances[agent][0].result

    def head_to_head(self, agent: str) -> list[Meetings]:
        """Over the tournaments that count. The rivals that it has met most come first."""
        gaps = grouped(
            (rival.agent, rival.rank - own.rank)
            for tournament, own in self.appearances[agent]
            for rival in tournament.results
            if tournament.counts and rival is not own
        )
        return [
            Meetings(rival, sum(g > 0 for g in each), each.count(0), sum(g < 0 for g in each))
            for rival, each in sorted(gaps.items(), key=lambda pair: -len(pair[1]))
        ]
