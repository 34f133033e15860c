"""Keeps the league in step with the log.

Nothing is stored but the log. The summaries live in memory, each with the length that its log had
when it was read. A log only grows, so one query for all lengths shows which summaries are out of
date, whichever process appended a verdict or a correction.
"""

import asyncio
import logging
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from arena.errors import ArenaError
from arena.log.entries import (
    ROSTER_LOG,
    Aborted,
    Closed,
    Cue,
    Delivery,
    Entry,
    Finished,
    Message,
    Ran,
)
from arena.log.journal import Journal
from arena.log.store import Store
from arena.organiser.calendar import Calendar, pack_of
from arena.scoring import Scoresheet
from arena.scoring.highlights import AgentMoments, Chronology, best_and_worst
from arena.scoring.league import League, Summary, summary_of

DATES_AHEAD = 4
ENTRIES_A_READ = 500  # between two reads, the live page gets its turn
_NOT_FOR_TIMES = (Cue, Closed, Ran)
_NOT_FOR_IDS = (*_NOT_FOR_TIMES, Delivery)
_NOT_FOR_SCORES = (*_NOT_FOR_IDS, Message)

_log = logging.getLogger(__name__)


class NextDate(NamedTuple):
    start: datetime
    pack: str
    season: str


class History:
    def __init__(self, store: Store) -> None:
        self.faults: dict[int, str] = {}  # why a tournament is left out
        self._store = store
        self._calendar = Calendar(Journal(store, ROSTER_LOG))
        self._league = League(())
        self._summaries: dict[int, Summary] = {}
        self._lengths: dict[int, int] = {}
        # Each with the length of the log that they were chosen from.
        self._moments: dict[int, tuple[int, dict[str, AgentMoments]]] = {}
        self._is_stale = False
        self._summarising, self._choosing_moments = asyncio.Lock(), asyncio.Lock()

    async def league(self) -> League:
        """The same object for as long as nothing that a page shows can have changed."""
        async with self._summarising:
            lengths = await self._store.lengths()
            grown = [n for n, length in lengths.items() if length != self._lengths.get(n)]
            if grown:
                over = {*await self._store.latest(Finished), *await self._store.latest(Aborted)}
                for number in grown:
                    await self._summarise(number, number in over)
                    self._lengths[number] = lengths[number]
            if self._is_stale:
                self._league, self._is_stale = League(self._summaries.values()), False
            return self._league

    async def next_dates(self) -> list[NextDate]:
        """The soonest first."""
        await self._calendar.journal.catch_up()
        dates = self._calendar.dates_after(datetime.now(UTC), DATES_AHEAD)
        return [NextDate(date.start, pack_of(date.plan), date.season) for date in dates]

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
        if number in self._summaries and not is_over:
            return
        self._is_stale = True
        self._summaries.pop(number, None)
        self.faults.pop(number, None)
        try:
            self._summaries[number] = await self._summary(number, is_over)
        except ArenaError as error:
            self.faults[number] = str(error)
        except Exception as error:
            # One log that cannot be shown must not take the whole league with it.
            _log.debug("Tournament %d cannot be summarised.", number, exc_info=True)
            self.faults[number] = f"Its log does not fit together ({error!r})."

    async def _summary(self, number: int, is_over: bool) -> Summary:
        entries = await self._store.read(number, limit=1)
        if is_over:
            has_ids = all(agent.id for agent in Scoresheet(entries).opened.agents)
            entries += await self._read(number, _NOT_FOR_SCORES if has_ids else _NOT_FOR_IDS, 1)
        return summary_of(number, entries)

    async def _read(
        self, number: int, without: Sequence[type[Entry]], after: int = 0
    ) -> list[Entry]:
        entries: list[Entry] = []
        while more := await self._store.read(number, after, ENTRIES_A_READ, without):
            entries += more
            after = more[-1].n
        return entries
