"""Channels and threads as rooms: what this bot may do in them, and what was posted there."""

import asyncio
import re
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import NamedTuple

import discord

from adapters.chat import FreshRoom, RefusedError, RoomInfo, UnavailableError
from adapters.discord.connection import COPY_ID, GatewayClient, explained, retried

Channel = discord.TextChannel | discord.Thread

_ROOM = re.compile(r"(?:<#|https://(?:\w+\.)?discord(?:app)?\.com/channels/\d+/)?(\d{1,19})[>/]?")
_NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "read_message_history": "Read Message History",
    "attach_files": "Attach Files",
}
_FIRST_PAGE = 25  # most reads need no more
_PAGE = 100


def span(duration: timedelta) -> int:
    """How far Discord's ids advance in this time."""
    return duration // timedelta(milliseconds=1) << 22


_STREAMING = span(timedelta(minutes=1))  # how long a thread's last message may go on changing


class Access(NamedTuple):
    present: bool  # can both read and write
    admin: bool


def channel_id(room: str) -> int:
    """A channel's id, from the id itself, a link or a mention."""
    found = _ROOM.fullmatch(room.strip())
    if not found:
        raise RefusedError(f"{room!r} is not the id of a Discord channel. {COPY_ID}")
    return int(found[1])


def is_admin(rights: discord.Permissions) -> bool:
    return rights.administrator or rights.manage_guild


def is_private(channel: Channel) -> bool:
    return isinstance(channel, discord.Thread) and channel.is_private()


class Rooms:
    def __init__(self, connection: GatewayClient) -> None:
        self._connection = connection
        self.watched: frozenset[str] = frozenset()
        self._threads: dict[int, discord.Thread] = {}  # discord.py forgets the archived ones

    async def channel(self, room: str, *, fresh: bool = False) -> Channel:
        wanted = channel_id(room)
        known = None if fresh else self._connection.get_channel(wanted) or self._threads.get(wanted)
        found = known or await self._fetch(wanted)
        if not isinstance(found, Channel):
            raise RefusedError(f"Channel {room} is not a server's text channel. {COPY_ID}")
        if isinstance(found, discord.Thread) and not known:
            self._threads[wanted] = found
        return found

    async def place(self, channel: int) -> tuple[str, str | None]:
        """The room and the thread of a message that was posted in `channel`.

        A public thread belongs to its parent's room, unless it is itself used as a room.
        """
        if str(channel) not in self.watched:
            with suppress(RefusedError):
                found = await self.channel(str(channel))
                if isinstance(found, discord.Thread) and not found.is_private():
                    return str(found.parent_id), str(channel)
        return str(channel), None

    async def describe(self, room: str) -> RoomInfo:
        channel = await self.channel(room, fresh=True)
        rights = await self.rights(channel)
        problems = [
            f"The bot lacks {label} in #{channel.name}. Allow it under Edit Channel, Permissions."
            for name, label in _NEEDED.items()
            if not getattr(rights, name)
        ]
        if isinstance(channel, discord.Thread) and channel.locked and not rights.manage_threads:
            problems.append(f"The thread {channel.name} is locked. Unlock it.")
        private = is_private(channel)
        may_make = rights.create_private_threads if private else rights.create_public_threads
        why_not = (
            f"The bot lacks Create {'Private' if private else 'Public'} Threads in "
            f"#{channel.name}. Allow it under Edit Channel, Permissions."
        )
        return RoomInfo(str(channel.id), channel.name, tuple(problems), "" if may_make else why_not)

    async def make(self, beside: str, name: str, private: bool) -> FreshRoom:
        """A thread made beside a private one is private too. A mention lets an agent into it."""
        room = await self.channel(beside)
        parent = (
            await self.channel(str(room.parent_id)) if isinstance(room, discord.Thread) else room
        )
        assert isinstance(parent, discord.TextChannel)
        for thread in await retried("list the threads", parent.guild.active_threads):
            if (thread.parent_id, thread.name) == (parent.id, name):
                break
        else:
            kinds = discord.ChannelType
            kind = kinds.private_thread if private or is_private(room) else kinds.public_thread
            with explained("open a thread"):
                thread = await parent.create_thread(name=name, type=kind)
        self._threads[thread.id] = thread
        return FreshRoom(str(thread.id), str(parent.id))

    async def access(self, room: str) -> Access:
        try:
            rights = await self.rights(await self.channel(room, fresh=True))
        except RefusedError:
            return Access(present=False, admin=False)
        return Access(rights.view_channel and rights.send_messages, is_admin(rights))

    async def rights(self, channel: Channel) -> discord.Permissions:
        if not isinstance(channel, discord.Thread):
            return channel.permissions_for(channel.guild.me)
        rights = await self.rights(await self.channel(str(channel.parent_id)))
        rights.send_messages = rights.send_messages_in_threads
        return rights

    async def _fetch(self, channel: int) -> object:
        for pause in (0.05, 0.2, 0.5, 1, 2):
            found = await retried(
                f"open channel {channel}", lambda: self._connection.fetch_channel(channel)
            )
            if not isinstance(found, Channel) or found.guild.me is not None:
                return found
            await asyncio.sleep(pause)  # the gateway has yet to bring the server and its roles
        raise UnavailableError(f"Discord has not sent the server of channel {channel}. Try again.")

    async def back_to(self, channel: int, floor: int) -> list[discord.Message]:
        """Every message from the id `floor` on, and the rest of the last page. Newest first."""
        source = self._connection.get_partial_messageable(channel)
        messages: list[discord.Message] = []

        async def page(size: int) -> list[discord.Message]:
            before = messages[-1] if messages else None
            return [message async for message in source.history(limit=size, before=before)]

        while True:
            size = _PAGE if messages else _FIRST_PAGE
            found = await retried(f"read channel {channel}", partial(page, size))
            messages += found
            if len(found) < size or found[-1].id < floor:
                return messages

    async def active_threads(self, rooms: Collection[str]) -> list[discord.Thread]:
        """The open threads, fetched from Discord because their events may have been missed."""
        guilds = set()
        for room in rooms:
            with suppress(RefusedError):
                guilds.add((await self.channel(room)).guild)
        threads = []
        for guild in guilds:
            with suppress(RefusedError):
                threads += await retried("list the threads", guild.active_threads)
        return threads

    async def archived_threads(self, room: str, floor: int) -> list[discord.Thread]:
        """Those archived after the id `floor`."""
        channel = await self.channel(room)
        if isinstance(channel, discord.Thread):
            return []

        async def recent() -> list[discord.Thread]:
            threads = []
            async for thread in channel.archived_threads(limit=None):
                if thread.archive_timestamp < discord.utils.snowflake_time(floor):
                    break
                threads.append(thread)
            return threads

        with suppress(RefusedError):  # without Read Message History
            return await retried("list the archived threads", recent)
        return []

    async def history(
        self, room: str, threads: Collection[discord.Thread], floor: int
    ) -> list[discord.Message]:
        """The messages of a room, and of its own public `threads` that were in use."""
        parent = channel_id(room)
        messages = await self.back_to(parent, floor)
        own = [
            thread.id
            for thread in threads
            if thread.parent_id == parent
            and not thread.is_private()
            and (thread.last_message_id or 0) >= floor - _STREAMING
        ]
        reads = (self.back_to(thread, floor) for thread in own)
        for found in await asyncio.gather(*reads, return_exceptions=True):
            if isinstance(found, list):
                messages += found
            elif not isinstance(found, RefusedError):  # a thread that has just been deleted
                raise found
        return messages
