"""Batches and their cursors: the gateway for speed, history for completeness."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy
from datetime import timedelta

from adapters.chat import Batch, RefusedError, UnavailableError
from adapters.discord.backlog import Backlog, edit_moment
from adapters.discord.connection import Connection
from adapters.discord.cursor import Cursor
from adapters.discord.history import History, span
from adapters.discord.rooms import Rooms

SWEEP_EVERY = 5.0  # real seconds within which history makes up for an event that never came
SWEEP_PATIENCE = 5.0  # real seconds after which a routine sweep shows that the line hangs
_RECONNECT_PATIENCE = 0.5
_UNSETTLED = span(timedelta(seconds=5))  # history may lag, and the clocks may differ
_EDITABLE = span(timedelta(minutes=15))  # longer than any window
_UNNOTICED = span(timedelta(minutes=2))  # longer than a dead connection can seem alive


class Inbox:
    def __init__(
        self, connection: Connection, rooms: Rooms, history: History, backlog: Backlog
    ) -> None:
        self._connection = connection
        self._rooms = rooms
        self._history = history
        self._backlog = backlog
        self._opened = connection.snowflake()
        self._cursor = Cursor(self._opened, self._opened)
        self._asked: str | None = None
        self._given: Batch | None = None
        self._whole: tuple[int, frozenset[str]] | None = None  # the session and rooms with no gap
        self._sweeping: asyncio.Task[None] | None = None
        self._next_sweep = 0.0

    async def pull(self, cursor: str | None, rooms: Collection[str], *, wait: bool) -> Batch:
        given = self._given
        if given and given.updates and cursor == self._asked:
            return given
        if not given or cursor not in (self._asked, given.cursor):
            self._rewind(cursor)
        self._rooms.watched = frozenset(rooms)
        # A first cursor, or one for a new room, is returned at once: a crash would need it.
        first = cursor is None and given is None
        extends = first or not self._rooms.watched <= self._cursor.rooms.keys()
        # A dead gateway is as quiet as an empty room. Only a sweep shows that there is no news.
        sweep_due = self._next_sweep
        while True:
            self._connection.changed.clear()
            await self._catch_up(thoroughly=not wait)
            reached = deepcopy(self._cursor)  # a sweep may move it while the backlog is read
            updates = await self._backlog.take()
            if updates or extends or not wait or self._next_sweep != sweep_due:
                break
            await self._wait_for_news()
        reached.batches = self._cursor.batches = self._cursor.batches + 1
        unchanged = None if updates or extends else cursor
        self._asked, self._given = cursor, Batch(updates, unchanged or reached.dump())
        return self._given

    def close(self) -> None:
        if self._sweeping:
            self._sweeping.cancel()
            self._sweeping = None

    def _rewind(self, cursor: str | None) -> None:
        self.close()
        self._cursor = Cursor.load(cursor) if cursor else Cursor(self._opened, self._opened)
        if self._given:
            self._backlog.forget_repeats()
        self._given = self._whole = None

    async def _catch_up(self, *, thoroughly: bool) -> None:
        """A gap is filled before anything newer is handed on. Routine sweeps hold nothing up."""
        await self._connection.require_online(_RECONNECT_PATIENCE)
        if self._sweeping and self._sweeping.done():
            swept, self._sweeping = self._sweeping, None
            swept.result()
        now = (self._connection.sessions, self._rooms.watched)
        if self._whole != now:
            await self._sweep(after_gap=True)
            self._whole = now
            self._backlog.add_rights_check()
        elif thoroughly:
            await self._sweep(after_gap=False)
        elif not self._sweeping and time.monotonic() >= self._next_sweep:
            self._sweeping = asyncio.create_task(self._routine_sweep())
            self._sweeping.add_done_callback(self._swept)

    def _swept(self, sweep: asyncio.Task[None]) -> None:
        if not sweep.cancelled():
            sweep.exception()  # the next pull raises it, if there is one
            self._connection.changed.set()

    async def _wait_for_news(self) -> None:
        seconds = SWEEP_PATIENCE if self._sweeping else self._next_sweep - time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._connection.changed.wait()

    async def _routine_sweep(self) -> None:
        try:
            async with asyncio.timeout(SWEEP_PATIENCE):
                await self._sweep(after_gap=False)
        except TimeoutError:
            raise UnavailableError("Discord does not answer. Check the network.") from None

    async def _sweep(self, *, after_gap: bool) -> None:
        cursor, rooms = self._cursor, self._rooms.watched
        settled = self._connection.snowflake() - _UNSETTLED
        read_to = {room: cursor.read_to(room) for room in rooms}
        active = await self._history.active_threads(rooms)

        async def read(room: str, since: int) -> None:
            floor = since - _EDITABLE if after_gap else since
            try:
                archived = await self._history.archived_threads(room, since) if after_gap else []
                messages = await self._history.of_room(room, [*active, *archived], floor)
            except RefusedError:
                return  # its place in the cursor is kept for when the bot is let back in
            edits_since = max(cursor.start, since - _UNNOTICED)
            for message in messages:
                edited = edit_moment(message) >= edits_since
                self._backlog.add_message(message, posted=message.id >= since, edited=edited)
            cursor.rooms[room] = max(since, settled)

        reads = (read(room, since) for room, since in read_to.items())
        for failure in await asyncio.gather(*reads, return_exceptions=True):
            if failure:
                raise failure
        cursor.latest = max(cursor.latest, settled)
        self._next_sweep = time.monotonic() + SWEEP_EVERY
