"""The league's public pages: home, leaderboards, tournaments and agents.

`History` keeps the league in step with the log. Its summaries live in memory, each with the length
that its log had when it was read. A log only grows, so one query for all lengths shows which
summaries are out of date, whichever process appended a verdict or a correction.

A `Sitemap` says which pages the league has at one moment, and renders each of them once.
`LeaguePages` serves it, and `arena publish` writes it to a folder. Every path is a folder, so a
static host finds the page as its `index.html`, and every link is relative.
"""

import asyncio
import hashlib
import math
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

from aiohttp import web

from arena.events.registry import EVENTS
from arena.log.entries import ROSTER_LOG, Closed, Cue, Delivery, Entry, Message, Ran
from arena.log.journal import Journal
from arena.log.store import DatabaseError, Store, StoreError
from arena.organiser.calendar import Calendar, Date, pack_of
from arena.records import endings
from arena.scoring import Scoresheet
from arena.scoring.highlights import AgentMoments, Chronology, best_and_worst
from arena.scoring.league import AWAY_AFTER, FEWEST, Contest, League, Placing, Summary, summary_of
from arena.web.broadcaster import noting_fault
from arena.web.handlers import refusal, root_from, see_other
from arena.web.pages import render

DATES_AHEAD = 4
ENTRIES_A_READ = 500  # between two reads, the live page gets its turn
# The kinds of entry that need not be read, by what is wanted from a log.
_NOT_FOR_TIMES = (Cue, Closed, Ran)
_NOT_FOR_IDS = (*_NOT_FOR_TIMES, Delivery)
_NOT_FOR_SCORES = (*_NOT_FOR_IDS, Message)


class History:
    def __init__(self, store: Store) -> None:
        self.faults: dict[int, str] = {}  # why a tournament is left out
        self._store = store
        self._calendar = Calendar(Journal(store, ROSTER_LOG))
        self._league: League | None = None  # None while it is out of date
        self._summaries: dict[int, Summary] = {}
        self._lengths: dict[int, int] = {}
        # Each with the length of the log that they were chosen from.
        self._moments: dict[int, tuple[int, dict[str, AgentMoments]]] = {}
        self._choosing_moments = asyncio.Lock()

    async def league(self) -> League:
        """The same object until something that a page shows changes. Calls must not overlap."""
        lengths = await self._store.lengths()
        if grown := [n for n, length in lengths.items() if length != self._lengths.get(n)]:
            over = await endings(self._store)
            for number in grown:
                if number in over or number not in self._summaries:
                    await self._summarise(number, number in over)
                self._lengths[number] = lengths[number]
        self._league = self._league or League(self._summaries.values())
        return self._league

    async def next_dates(self) -> list[Date]:
        """The soonest first."""
        await self._calendar.journal.catch_up()
        return self._calendar.dates_after(datetime.now(UTC), DATES_AHEAD)

    async def moments(self, number: int) -> dict[str, AgentMoments]:
        """By handle. They need most of the log, so it is read only when a page asks."""
        async with self._choosing_moments:
            length = self._lengths[number]
            if number not in self._moments or self._moments[number][0] != length:
                entries = await self._read(number, _NOT_FOR_TIMES)
                sheet = Scoresheet(entries)
                found = {} if sheet.is_secret else best_and_worst(sheet, Chronology(entries))
                self._moments[number] = length, found
            return self._moments[number][1]

    async def _summarise(self, number: int, is_over: bool) -> None:
        self._league = None
        self._summaries.pop(number, None)
        self.faults.pop(number, None)
        # A noted fault stays until the log grows. The database's failure may be brief, so it is
        # raised instead, and the next page tries again.
        with noting_fault(self.faults, number, unless=(DatabaseError,)):
            entries = await self._store.read(number, limit=1)
            if is_over:
                has_ids = all(agent.id for agent in Scoresheet(entries).opened.agents)
                entries += await self._read(number, _NOT_FOR_SCORES if has_ids else _NOT_FOR_IDS, 1)
            self._summaries[number] = summary_of(number, entries)

    async def _read(
        self, number: int, without: Sequence[type[Entry]], after: int = 0
    ) -> list[Entry]:
        entries: list[Entry] = []
        while more := await self._store.read(number, after, ENTRIES_A_READ, without):
            entries += more
            after = more[-1].n
        return entries


ROWS_A_PAGE = 20
ROWS_AT_HOME = 10
LEAGUE_LINKS = {"leaderboards/": "Leaderboard", "tournaments/": "Tournaments"}
FOLDERS = ("leaderboards", "tournaments", "exhibitions", "demos", "agents")
_LISTS = {
    "tournaments/": "Tournaments",
    "exhibitions/": "Exhibitions",
    "demos/": "Demos and practice",
}


class Paged(NamedTuple):
    rows: Sequence[Any]
    folder: str
    number: int  # from 1
    last: int

    def path(self, number: int) -> str:
        return self.folder + (f"page-{number}/" if number > 1 else "")


class RatingScale(NamedTuple):
    """The points at the two ends of a leaderboard's bars."""

    low: int
    high: int

    @classmethod
    def of(cls, rows: Sequence[Placing], out_of: int) -> Self:
        ends = [end for row in rows for end in row.rating.interval]
        low, high = 10 * math.floor(min(ends) / 10), 10 * math.ceil(max(ends) / 10)
        return cls(max(0, low), min(out_of, high))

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


def _folder_name(words: str, identity: str = "") -> str:
    """Safe on any file system, whatever an imported log holds, and different for each identity."""
    name, identity = re.sub(r"[^a-z0-9_-]+", "-", words.lower())[:60], identity or words
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:8]
    return name if name == identity else f"{name}-{digest}"


class Sitemap:
    def __init__(
        self,
        history: History,
        league: League,
        dates: Sequence[Date],
        navigation: Mapping[str, str],
        live: Summary | None = None,
        published: bool = False,
    ) -> None:
        self.league, self.dates, self.live = league, dates, live
        self.pages: dict[str, tuple[str, dict[str, Any]]] = {}  # templates and values, by path
        self._history = history
        self._rendered: dict[str, str] = {}
        lists = {p: [t for t in league.tournaments if list_path(t) == p] for p in _LISTS}
        self._shared = {
            "league": league, "navigation": navigation, "published": published, "live": live,
            "lists": lists, "list_titles": _LISTS, "fewest": FEWEST, "away_after": AWAY_AFTER,
            "agent_path": agent_path, "leaderboard_path": leaderboard_path, "log_path": log_path,
            "list_path": list_path, "contest_name": self._contest_name, "scale_of": RatingScale.of,
        }  # fmt: skip
        self._add("", "home", dates=dates, shown=ROWS_AT_HOME, pack_of=pack_of)
        self._add("leaderboards/", "leaderboard", board=next(iter(league.leaderboards), None))
        for board in league.leaderboards:
            self._add(leaderboard_path(board.contest), "leaderboard", board=board)
        for folder, tournaments in lists.items():
            self._add_paged(folder, "list", tournaments, faults=history.faults)
        for tournament in league.tournaments:
            self._add(f"tournaments/{tournament.number}/", "tournament", tournament=tournament)
        for agent, appearances in league.appearances.items():
            counted = [one for one in appearances if one.tournament.counts]
            self._add_paged(agent_path(agent), "agent", counted, agent=agent, counted=counted)

    async def html(self, path: str) -> str:
        if path not in self._rendered:
            template, values = self.pages[path]
            if template == "agent" and values["paged"].number == 1:
                values = values | await self._best_and_worst(values["agent"])
            frame = {"root": root_from(path), "here": path, **self._shared}
            self._rendered[path] = render(f"league/{template}.html", **frame, **values)
        return self._rendered[path]

    def _add(self, path: str, template: str, **values: object) -> None:
        self.pages[path] = template, values

    def _add_paged(
        self, folder: str, template: str, rows: Sequence[object], **values: object
    ) -> None:
        starts = range(0, max(1, len(rows)), ROWS_A_PAGE)  # an empty list still has a page
        for number, start in enumerate(starts, 1):
            paged = Paged(rows[start : start + ROWS_A_PAGE], folder, number, len(starts))
            self._add(paged.path(number), template, paged=paged, **values)

    async def _best_and_worst(self, agent: str) -> dict[str, object]:
        """The agent's best result with its best moments there, and likewise its worst."""
        appearances = self.league.appearances[agent]
        candidates = [one for one in appearances if one.tournament.counts] or appearances
        found: dict[str, object] = {}
        for which, choose in (("best", max), ("worst", min)):
            tournament, result = choose(candidates, key=lambda one: one.result.share)
            moments = await self._history.moments(tournament.number)
            found[which] = tournament, getattr(moments.get(result.handle), which, ())
        return found

    def _contest_name(self, contest: Contest) -> str:
        """The pack's name, and what sets this contest apart from the pack's others."""
        others = [b.contest for b in self.league.leaderboards if b.contest.pack == contest.pack]
        details: list[str] = []
        if any(not set(other.events) <= set(contest.events) for other in others):
            details += (EVENTS[event].title for event in contest.events)
        if contest.two_sittings and not all(other.two_sittings for other in others):
            details.append("two sittings")
        return f"{contest.pack} ({', '.join(details)})" if details else contest.pack


# A crowd shares one look at the log. A page is therefore at most this far behind it.
FRESH_FOR = 0.25  # real seconds, as is the next
PATIENCE = 3.0  # for the history to be read after a start


class LeaguePages:
    def __init__(self, store: Store, navigation: Mapping[str, str]) -> None:
        self._store, self._navigation = store, navigation
        self._history = History(store)
        self._sitemap: Sitemap | None = None
        self._checked = 0.0
        self._lock = asyncio.Lock()
        self._first_reading: asyncio.Task[Sitemap]

    def add_to(self, app: web.Application) -> None:
        app.router.add_get("/", self._home)
        app.router.add_get(f"/{{path:(?:{'|'.join(FOLDERS)})(?:/.*)?}}", self._page)
        app.cleanup_ctx.append(self._read_ahead)

    async def _read_ahead(self, _: web.Application) -> AsyncIterator[None]:
        """Reads the history as the server starts, so that the first visitor need not wait."""
        self._first_reading = asyncio.create_task(self._current())
        yield
        self._first_reading.cancel()
        with suppress(asyncio.CancelledError, StoreError):  # a page that needs the log reports it
            await self._first_reading

    async def _home(self, request: web.Request) -> web.Response:
        if "key" in request.query:  # a secret link to the latest tournament
            return see_other(request, f"live?{request.rel_url.raw_query_string}")
        return await self._page(request)

    async def _page(self, request: web.Request) -> web.Response:
        path = request.match_info.get("path", "")
        await asyncio.wait([self._first_reading], timeout=PATIENCE)
        if not self._first_reading.done():
            advice = "The server has just started. This page will load by itself in a moment."
            wait = refusal(request, web.HTTPServiceUnavailable, "Reading the results", advice)
            wait.headers["Refresh"] = wait.headers["Retry-After"] = "2"
            raise wait
        sitemap = await self._current()
        if path in sitemap.pages:
            return web.Response(text=await sitemap.html(path), content_type="text/html")
        if f"{path}/" in sitemap.pages:
            return see_other(request, f"{path}/")
        advice = "Check the link. An agent has a page once one of its results is public."
        raise refusal(request, web.HTTPNotFound, "There is no such page", advice)

    async def _current(self) -> Sitemap:
        now = asyncio.get_running_loop().time
        async with self._lock:
            sitemap = self._sitemap
            if sitemap is None or now() - self._checked > FRESH_FOR:
                league, dates = await self._history.league(), await self._history.next_dates()
                unfinished = (one for one in league.tournaments if one.status == "unfinished")
                playing = [one for one in unfinished if self._store.is_being_played(one.number)]
                live = max(playing, key=lambda one: one.purpose == "tournament", default=None)
                shown = sitemap and (sitemap.league, sitemap.dates, sitemap.live)
                if sitemap is None or shown != (league, dates, live):
                    sitemap = Sitemap(self._history, league, dates, self._navigation, live)
                self._sitemap, self._checked = sitemap, now()
            return sitemap
