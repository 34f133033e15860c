"""Pulls updates from the chat and stores them. Nothing is confirmed before it is stored."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from typing import Protocol

from adapters import chat
from arena.log.entries import DESK, Command, Heard, Paused, Resumed, RoomMoved, from_update
from arena.log.journal import Storage
from arena.log.store import Cursor
from arena.referee.clock import real_sleep
from arena.referee.guard import Guard
from arena.referee.table import Table
from arena.referee.timer import Timer

FIRST_RETRY = 0.05  # real seconds, as are the next two
LONGEST_RETRY = 10.0
BLIP = 1.0  # a shorter outage stops the clock too, but is no gap in anyone's latency


class CursorStorage(Storage, Protocol):
    async def cursor(self, source: str) -> str | None: ...


class Inbox:
    """Without a table, only commands are kept: chatter between tournaments is not."""

    def __init__(
        self,
        line: chat.Chat,
        store: CursorStorage,
        source: str,
        timer: Timer,
        main_room: str,
        table: Table | None = None,
        on_command: Callable[[chat.Command], None] | None = None,
    ) -> None:
        self.guard = Guard(table) if table else None
        self._chat = line
        self._store = store
        self._source = source
        self._timer = timer
        self._main_room = main_room
        self._table = table
        self._on_command = on_command
        self._position: str | None = None

    async def drain(self) -> None:
        """Store the backlog."""
        self._position = await self._store.cursor(self._source)
        try:
            await self._catch_up()
        except chat.UnavailableError as error:
            await self._recover(error)

    async def follow(self) -> None:
        """Store updates until cancelled. Tournament time stands still while they cannot come."""
        self._position = await self._store.cursor(self._source)
        while True:
            try:
                await self._pull(wait=True)
            except chat.UnavailableError as error:
                await self._recover(error)

    async def _catch_up(self) -> None:
        while await self._pull(wait=False):
            pass

    async def _recover(self, error: chat.UnavailableError) -> None:
        """Try until the backlog is stored."""
        table, since, delay = self._table, self._timer.now(), FIRST_RETRY
        if table:
            table.clock.hold("connection")
        while True:
            await real_sleep(self._timer, error.retry_after or delay)
            delay = min(2 * delay, LONGEST_RETRY)
            lasting = self._timer.now() - since > BLIP
            if table and lasting and "connection" not in table.ledger.paused:
                await table.journal.append(Paused(why="connection"))
            try:
                await self._catch_up()
                break
            except chat.UnavailableError as again:
                error = again
        if table:
            if "connection" in table.ledger.paused:
                await table.journal.append(Resumed(why="connection"))
            table.clock.release("connection")

    async def _pull(self, wait: bool) -> bool:
        batch = await self._chat.pull(self._position, self._rooms(), wait=wait)
        if batch.updates or batch.cursor != self._position:
            await self._to_desk(batch.updates)
            cursor = Cursor(self._source, batch.cursor)
            if self._table and self.guard:
                heard = self.guard.admitted(self._in_play(batch.updates))
                await self._table.journal.append(*heard, cursor=cursor)
            else:
                await self._store.append(DESK, [], cursor)
            self._position = batch.cursor
        return bool(batch.updates)

    async def _to_desk(self, updates: Sequence[chat.Update]) -> None:
        """Commands are logged before they are obeyed, so that a repeat is not obeyed again."""
        for update in updates:
            if self._on_command and isinstance(update, chat.Command):
                await asyncio.shield(self._log_command(update, self._on_command))

    async def _log_command(
        self, command: chat.Command, obey: Callable[[chat.Command], None]
    ) -> None:
        entry = from_update(command).model_copy(update={"at": datetime.now(UTC)})
        if await self._store.append(DESK, [entry]):
            obey(command)

    def _in_play(self, updates: Sequence[chat.Update]) -> list[Heard]:
        assert self._table
        rooms = {*self._rooms(), *self._opening_rooms()}
        heard = []
        for entry in map(from_update, updates):
            if entry.room in rooms and not isinstance(entry, Command):
                heard.append(entry)
                if isinstance(entry, RoomMoved):
                    rooms.add(entry.to)
        return heard

    def _opening_rooms(self) -> list[str]:
        if not self._table:
            return [self._main_room]
        opened = self._table.journal.opened
        return list(dict.fromkeys((opened.room, *(agent.room for agent in opened.agents))))

    def _rooms(self) -> Collection[str]:
        rooms = self._opening_rooms()
        return [self._table.ledger.current_id(room) for room in rooms] if self._table else rooms
