"""Which public pages a league has, at which paths, and what each shows.

The server and `arena publish` both work from this map. Every path is a folder, so a static host
finds the page as its `index.html`, and every link is relative.
"""

import hashlib
import math
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from arena.events.registry import EVENTS
from arena.scoring.highlights import Moment
from arena.scoring.league import (
    AWAY_AFTER,
    FEWEST,
    Appearance,
    Contest,
    League,
    Row,
    Summary,
)
from arena.web.frame import Link, root_from
from arena.web.league.history import History, NextDate
from arena.web.pages import render

ROWS_A_PAGE = 20
ROWS_AT_HOME = 10
LEAGUE_LINKS = (Link("Leaderboard", "leaderboards/"), Link("Tournaments", "tournaments/"))
FOLDERS = ("leaderboards", "tournaments", "exhibitions", "demos", "agents")
_LISTS = {
    "tournaments/": "Tournaments",
    "exhibitions/": "Exhibitions",
    "demos/": "Demos and practice",
}

Values = dict[str, Any]


class Paged(NamedTuple):
    rows: Sequence[Any]
    folder: str
    number: int  # from 1
    last: int

    def path(self, number: int) -> str:
        return self.folder + (f"page-{number}/" if number > 1 else "")


class Scale(NamedTuple):
    """The points at the two ends of a leaderboard's bars."""

    low: int
    high: int

    @classmethod
    def of(cls, rows: Sequence[Row], out_of: int) -> Self:
        low = min(row.rating.value - (row.rating.margin or 0) for row in rows)
        high = max(row.rating.value + (row.rating.margin or 0) for row in rows)
        return cls(max(0, 10 * math.floor(low / 10)), min(out_of, 10 * math.ceil(high / 10)))

    def at(self, points: float) -> str:
        share = (points - self.low) / (self.high - self.low or 1)
        return f"{3 + 94 * min(1, max(0, share)):.1f}%"


def log_path(number: int) -> str:
    return f"logs/tournament-{number}.jsonl"


def agent_path(agent: str) -> str:
    return f"agents/{_folder_name(agent)}/"


def leaderboard_path(contest: Contest) -> str:
    return f"leaderboards/{_folder_name(contest.pack, repr(tuple(contest)))}/"


def list_path(tournament: Summary) -> str:
    if tournament.purpose != "tournament":
        return "demos/"
    return "exhibitions/" if tournament.exhibition else "tournaments/"


class Sitemap:
    def __init__(
        self,
        history: History,
        league: League,
        dates: Sequence[NextDate],
        navigation: Sequence[Link],
        live: Summary | None = None,
        published: bool = False,
    ) -> None:
        self.league, self.dates, self.live = league, dates, live
        self._history = history
        self._lists = {p: [t for t in league.tournaments if list_path(t) == p] for p in _LISTS}
        self._rendered: dict[str, str] = {}
        self._shared: Values = {
            "league": league, "navigation": navigation, "published": published, "live": live,
            "lists": self._lists, "list_titles": _LISTS, "fewest": FEWEST, "away_after": AWAY_AFTER,
            "titles": {name: event.title for name, event in EVENTS.items()},
            "agent_path": agent_path, "leaderboard_path": leaderboard_path, "log_path": log_path,
            "list_path": list_path, "contest_name": self._contest_name, "scale_of": Scale.of,
        }  # fmt: skip
        self.pages: dict[str, Callable[[str], Awaitable[str]]] = {}
        self._add("", "home", dates=dates, shown=ROWS_AT_HOME)
        self._add("leaderboards/", "leaderboard", board=next(iter(league.leaderboards), None))
        for board in league.leaderboards:
            self._add(leaderboard_path(board.contest), "leaderboard", board=board)
        for folder, tournaments in self._lists.items():
            for paged in _paged(tournaments, folder):
                self._add(paged.path(paged.number), "list", paged=paged, faults=history.faults)
        for tournament in league.tournaments:
            self._add(f"tournaments/{tournament.number}/", "tournament", tournament=tournament)
        for agent, appearances in league.appearances.items():
            counted = [one for one in appearances if one.tournament.counts]
            for paged in _paged(counted, agent_path(agent)):
                self.pages[paged.path(paged.number)] = partial(self._agent, agent, counted, paged)

    async def html(self, path: str) -> str:
        if path not in self._rendered:
            self._rendered[path] = await self.pages[path](path)
        return self._rendered[path]

    def _add(self, path: str, template: str, **values: object) -> None:
        self.pages[path] = partial(self._render, template, values)

    async def _render(self, template: str, values: Values, path: str) -> str:
        frame = {"root": root_from(path), "here": path}
        return render(f"league/{template}.html", **self._shared, **frame, **values)

    async def _agent(
        self, agent: str, counted: Sequence[Appearance], paged: Paged, path: str
    ) -> str:
        appearances = self.league.appearances[agent]
        values: Values = {
            "agent": agent,
            "paged": paged,
            "counted": counted,
            "exhibitions": [one for one in appearances if not one.tournament.counts],
        }
        if paged.number == 1:
            best = max(counted or appearances, key=lambda one: one.share)
            worst = min(counted or appearances, key=lambda one: one.share)
            values["best"] = best, await self._moments(best, "best")
            values["worst"] = worst, await self._moments(worst, "worst")
        return await self._render("agent", values, path)

    async def _moments(self, appearance: Appearance, which: str) -> Sequence[Moment]:
        moments = await self._history.moments(appearance.tournament.number)
        return getattr(moments.get(appearance.result.handle), which, ())

    def _contest_name(self, contest: Contest) -> str:
        """The pack's name, and what sets this contest apart from the pack's others."""
        others = [b.contest for b in self.league.leaderboards if b.contest.pack == contest.pack]
        details: list[str] = []
        if any(not set(other.events) <= set(contest.events) for other in others):
            details += (EVENTS[event].title for event in contest.events)
        if contest.two_sittings and not all(other.two_sittings for other in others):
            details.append("two sittings")
        return f"{contest.pack} ({', '.join(details)})" if details else contest.pack


def _paged(rows: Sequence[object], folder: str) -> list[Paged]:
    """An empty list still has a page."""
    starts = range(0, max(1, len(rows)), ROWS_A_PAGE)
    return [
        Paged(rows[start : start + ROWS_A_PAGE], folder, number, len(starts))
        for number, start in enumerate(starts, 1)
    ]


def _folder_name(words: str, identity: str = "") -> str:
    """Safe on any file system, whatever an imported log holds, and different for each identity."""
    name, identity = re.sub(r"[^a-z0-9_-]+", "-", words.lower())[:60], identity or words
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:8]
    return name if name == identity else f"{name}-{digest}"
