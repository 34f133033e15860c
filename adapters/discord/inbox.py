"""Gathers Discord's updates into batches, each with a cursor.

Updates come from the gateway, which is quick, and from a room's history, which is complete. The
`Backlog` queues what both bring, and hands each update on once and in order. A `Cursor` says how
far history has been read. Only reading history moves it, because a gateway event proves nothing
about those before it. All moments are Discord ids, which begin with their time.

A *sweep* reads each room's history from the cursor on. One runs every few seconds, and another
after any gap in the connection.
"""

import asyncio
import json
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from functools import partial

import discord

from adapters.chat import Batch, Edit, Message, RefusedError, UnavailableError, Update
from adapters.discord.connection import GatewayClient
from adapters.discord.reader import Reader
from adapters.discord.rooms import Rooms, span


@dataclass(slots=True)
class Cursor:
    start: int  # nothing from before the first sign-in is wanted
    latest: int  # where a room that is new to the cursor begins
    rooms: dict[str, int] = field(default_factory=dict)
    batches: int = 0  # tells a batch's cursor from the one before it

    def read_to(self, room: str) -> int:
        return self.rooms.setdefault(room, self.latest)

    def dump(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    @classmethod
    def load(cls, text: str) -> "Cursor":
        try:
            return cls(**json.loads(text))
        except (TypeError, ValueError):
            raise RefusedError(
                "The saved position in the chat is not Discord's. Resume on the platform where "
                "the tournament began."
            ) from None


Read = Callable[[], Awaitable[list[Update]]]

_REMEMBERED = 20_000  # a repeat from further back is passed on, under the key that it had before
_WRITTEN = {
    discord.MessageType.default,
    discord.MessageType.reply,
    discord.MessageType.chat_input_command,
    discord.MessageType.context_menu_command,
}
# After any of these, this bot's rights in a room may have changed.
_RIGHTS_EVENTS = (
    "on_guild_remove",
    "on_guild_channel_update",
    "on_guild_channel_delete",
    "on_guild_role_update",
    "on_guild_role_delete",
    "on_member_update",
    "on_thread_remove",
)


def edit_moment(message: discord.Message) -> int:
    return discord.utils.time_snowflake(message.edited_at, high=True) if message.edited_at else 0


class Backlog:
    """Queues each event as a `Read`, which is called later because it may have to ask Discord."""

    def __init__(self, connection: GatewayClient, rooms: Rooms, reader: Reader, me: int) -> None:
        self._connection = connection
        self._rooms = rooms
        self._reader = reader
        self._me = me
        self._since = connection.snowflake()
        self._queue: list[tuple[int, Read]] = []  # each with its moment
        self._read: list[Update] = []
        self._versions: OrderedDict[str, int] = OrderedDict()
        for name in dir(self):
            if name.startswith("on_"):
                connection.event(getattr(self, name))
        for name in _RIGHTS_EVENTS:
            setattr(connection, name, self._check_rights)

    def add(self, read: Read, moment: int | None = None) -> None:
        """Queue an update. One without a moment goes after all that are queued."""
        if moment is None:
            moment = max((queued for queued, _ in self._queue), default=0)
        self._queue.append((moment, read))
        self._connection.changed.set()

    def add_message(self, message: discord.Message, *, posted: bool, edited: bool) -> None:
        """Queue a message's posting, its latest edit or both, unless they were queued before."""
        if message.author.id == self._me or message.type not in _WRITTEN:
            return
        if posted and self._is_news(key := f"message:{message.id}"):
            self.add(partial(self._reader.message, Message, message, key), message.id)
        version = edit_moment(message)
        if edited and version and self._is_news(f"edit:{message.id}", version):
            key = f"edit:{message.id}:{version >> 22}"
            self.add(partial(self._reader.message, Edit, message, key), max(version, message.id))

    def add_rights_check(self, joined: str | None = None) -> None:
        self.add(partial(self._reader.own_rights, self._me, joined))

    def forget_repeats(self) -> None:
        self._versions.clear()

    async def take(self) -> tuple[Update, ...]:
        """Return the queued updates in order. If this fails or is cancelled, they stay queued."""
        self._queue.sort(key=lambda queued: queued[0])
        for _, read in self._queue.copy():
            self._read += await read()
            del self._queue[0]
        updates, self._read = tuple(self._read), []
        return updates

    def _is_news(self, subject: str, version: int = 0) -> bool:
        """True only the first time, and not if a later version has been seen."""
        if self._versions.get(subject, -1) >= version:
            return False
        self._versions[subject] = version
        if len(self._versions) > _REMEMBERED:
            self._versions.popitem(last=False)
        return True

    async def on_message(self, message: discord.Message) -> None:
        self.add_message(message, posted=True, edited=False)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # An edit can arrive before its message, so it also counts as the posting, unless the
        # message is older than this connection.
        self.add_message(event.message, posted=event.message_id > self._since, edited=True)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._deleted(event.channel_id, event.message_id)

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        for message in sorted(event.message_ids):
            self._deleted(event.channel_id, message)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        key = f"reaction:{event.message_id}:{event.user_id}:{event.emoji}"
        if event.user_id != self._me and self._is_news(key):
            self.add(partial(self._reader.reaction, event, key))

    async def on_member_join(self, member: discord.Member) -> None:
        self._moved(member.guild.id, member.id, present=True)

    async def on_raw_member_remove(self, event: discord.RawMemberRemoveEvent) -> None:
        self._moved(event.guild_id, event.user.id, present=False)

    async def on_thread_member_join(self, member: discord.ThreadMember) -> None:
        self._moved(member.thread_id, member.id, present=True)

    async def on_raw_thread_member_remove(self, event: discord.RawThreadMembersUpdate) -> None:
        for account in event.data.get("removed_member_ids", []):
            self._moved(event.thread_id, int(account), present=False)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Names one channel even if none is watched, so that set-up can find the server."""
        channels = filter(None, [guild.system_channel, *guild.text_channels])
        usable = (str(c.id) for c in channels if c.permissions_for(guild.me).send_messages)
        self.add_rights_check(next(usable, None))

    async def on_thread_join(self, thread: discord.Thread) -> None:
        if str(thread.id) in self._rooms.watched:
            self.add_rights_check()

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        if str(event.thread_id) in self._rooms.watched:
            self.add_rights_check()

    async def _check_rights(self, *_event: object) -> None:
        self.add_rights_check()

    def _deleted(self, channel: int, message: int) -> None:
        if self._is_news(key := f"deletion:{message}"):
            self.add(partial(self._reader.deletion, channel, message, key))

    def _moved(self, scope: int, account: int, *, present: bool) -> None:
        if account != self._me:
            self.add(partial(self._reader.membership, scope, account, present))


SWEEP_EVERY = 5.0  # real seconds within which history makes up for an event that never came
SWEEP_TIMEOUT = 5.0  # a routine sweep that takes more real seconds than this counts as an outage
_RECONNECT_TIMEOUT = 0.5
# The cursor stays this far behind, because history may lag and the clocks may differ.
_UNSETTLED = span(timedelta(seconds=5))
# After a gap, messages this old are read again for their edits. No window is so long.
_EDITABLE = span(timedelta(minutes=15))
_UNNOTICED = span(timedelta(minutes=2))  # longer than a dead connection can seem alive


class Inbox:
    def __init__(self, connection: GatewayClient, rooms: Rooms, backlog: Backlog) -> None:
        self._connection = connection
        self._rooms = rooms
        self._backlog = backlog
        self._opened = connection.snowflake()
        self._cursor = Cursor(self._opened, self._opened)
        self._asked: str | None = None  # the cursor of the last pull
        self._given: Batch | None = None  # what the last pull returned
        # This is the gateway session, and the rooms, for which no update is missing.
        self._complete_for: tuple[int, frozenset[str]] | None = None
        self._sweeping: asyncio.Task[None] | None = None
        self._next_sweep = 0.0

    async def pull(self, cursor: str | None, rooms: Collection[str], *, wait: bool) -> Batch:
        given = self._given
        if given and given.updates and cursor == self._asked:
            return given  # The caller has not confirmed it.
        if not given or cursor not in (self._asked, given.cursor):
            self._rewind(cursor)
        self._rooms.watched = frozenset(rooms)
        # A first cursor, or one for a new room, is returned at once, so that it is stored before
        # any crash.
        first = cursor is None and given is None
        new_cursor = first or not self._rooms.watched <= self._cursor.rooms.keys()
        # A dead gateway looks like a quiet room, so an empty batch is returned only after a sweep.
        sweep_due = self._next_sweep
        while True:
            self._connection.changed.clear()
            await self._catch_up(thoroughly=not wait)
            reached = deepcopy(self._cursor)  # a sweep may move it while the backlog is read
            updates = await self._backlog.take()
            if updates or new_cursor or not wait or self._next_sweep != sweep_due:
                break
            await self._wait_for_news()
        reached.batches = self._cursor.batches = self._cursor.batches + 1
        next_cursor = reached.dump() if updates or new_cursor or not cursor else cursor
        self._asked, self._given = cursor, Batch(updates, next_cursor)
        return self._given

    def close(self) -> None:
        if self._sweeping:
            self._sweeping.cancel()
            self._sweeping = None

    def _rewind(self, cursor: str | None) -> None:
        """Start again from a cursor that the last pull neither took nor gave."""
        self.close()
        self._cursor = Cursor.load(cursor) if cursor else Cursor(self._opened, self._opened)
        if self._given:
            self._backlog.forget_repeats()
        self._given = self._complete_for = None

    async def _catch_up(self, *, thoroughly: bool) -> None:
        """Sweep if that is due. After a gap this waits for the sweep, and otherwise need not."""
        await self._connection.require_online(_RECONNECT_TIMEOUT)
        if self._sweeping and self._sweeping.done():
            swept, self._sweeping = self._sweeping, None
            swept.result()
        now = (self._connection.sessions, self._rooms.watched)
        if self._complete_for != now:
            await self._sweep(after_gap=True)
            self._complete_for = now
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
        seconds = SWEEP_TIMEOUT if self._sweeping else self._next_sweep - time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._connection.changed.wait()

    async def _routine_sweep(self) -> None:
        try:
            async with asyncio.timeout(SWEEP_TIMEOUT):
                await self._sweep(after_gap=False)
        except TimeoutError:
            raise UnavailableError("Discord does not answer. Check the network.") from None

    async def _sweep(self, *, after_gap: bool) -> None:
        cursor, rooms = self._cursor, self._rooms.watched
        settled = self._connection.snowflake() - _UNSETTLED
        read_to = {room: cursor.read_to(room) for room in rooms}
        active = await self._rooms.active_threads(rooms)

        async def read(room: str, since: int) -> None:
            floor = since - _EDITABLE if after_gap else since
            try:
                archived = await self._rooms.archived_threads(room, since) if after_gap else []
                messages = await self._rooms.history(room, [*active, *archived], floor)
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
