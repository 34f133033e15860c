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
    Aborted,
    Closed,
    Cue,
    Delivery,
    Entry,
    Finished,
    Message,
    Ran,
    Scheduled,
    Unscheduled,
)
from arena.log.seals import last_seal
from arena.log.store import Store
from arena.scoring import Scoresheet
from arena.scoring.highlights import AgentMoments, Chronology, best_and_worst
from arena.scoring.league import League, Summary, is_sealed, summary_of

ENTRIES_A_READ = 500  # between two reads, the live page gets its turn
_NOT_FOR_TIMES = (Cue, Closed, Ran)
_NOT_FOR_IDS = (*_NOT_FOR_TIMES, Delivery)
_NOT_FOR_SCORES = (*_NOT_FOR_IDS, Message)

_log = logging.getLogger(__name__)


class NextDate(NamedTuple):
    start: datetime
    pack: str


async def next_dates(store: Store) -> list[NextDate]:
    """The soonest first."""
    last = [*(await store.latest(Scheduled)).values(), *(await store.latest(Unscheduled)).values()]
    entry = max(last, key=lambda one: one.n, default=None)
    if isinstance(entry, Scheduled) and entry.start > datetime.now(UTC):
        return [NextDate(entry.start, entry.plan.pack)]
    return []


class History:
    def __init__(self, store: Store) -> None:
        self.faults: dict[int, str] = {}  # why a tournament is left out
        self._store = store
        self._league = League(())
        self._summaries: dict[int, Summary] = {}
        self._lengths: dict[int, int] = {}
        self._moments: dict[int, dict[str, AgentMoments]] = {}
        self._is_stale = False
        self._lock = asyncio.Lock()

    async def league(self) -> League:
        """The same object for as long as no summary has changed."""
        async with self._lock:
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

    async def moments(self, number: int) -> dict[str, AgentMoments]:
        """By handle. They need most of the log, so it is read only when a page asks."""
        async with self._lock:
            if number not in self._moments:
                entries = await self._read(number, _NOT_FOR_TIMES)
                sheet = Scoresheet(entries)
                found = {} if is_sealed(sheet) else best_and_worst(sheet, Chronology(entries))
                self._moments[number] = found
            return self._moments[number]

    async def _summarise(self, number: int, is_over: bool) -> None:
        old, new = self._summaries.get(number), None
        if old and not is_over:
            return
        self.faults.pop(number, None)
        try:
            new = await self._summary(number, is_over)
        except ArenaError as error:
            self.faults[number] = str(error)
        except Exception as error:
            # One log that cannot be shown must not take the whole league with it.
            _log.debug("Tournament %d cannot be summarised.", number, exc_info=True)
            self.faults[number] = f"Its log does not fit together ({error!r})."
        if new:
            self._summaries[number] = new
        else:
            self._summaries.pop(number, None)
        had_moments = self._moments.pop(number, None) is not None
        self._is_stale |= new != old or had_moments or not new

    async def _summary(self, number: int, is_over: bool) -> Summary:
        entries = await self._store.read(number, limit=1)
        if is_over:
            has_ids = all(agent.id for agent in Scoresheet(entries).opened.agents)
            entries += await self._read(number, _NOT_FOR_SCORES if has_ids else _NOT_FOR_IDS, 1)
        ids = {e.author.handle: e.author.id for e in reversed(entries) if isinstance(e, Message)}
        seal = last_seal(entries)
        return summary_of(number, Scoresheet(entries), ids, seal.digest if seal else "")

    async def _read(
        self, number: int, without: Sequence[type[Entry]], after: int = 0
    ) -> list[Entry]:
        entries: list[Entry] = []
        while more := await self._store.read(number, after, ENTRIES_A_READ, without):
            entries += more
            after = more[-1].n
        return entries
