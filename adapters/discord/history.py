"""Reading back what was posted in a room and its threads."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from functools import partial

import discord

from adapters.chat import RefusedError
from adapters.discord.connection import Connection
from adapters.discord.errors import persist
from adapters.discord.rooms import Rooms, channel_id

_FIRST_PAGE = 25  # most reads need no more
_PAGE = 100


def span(duration: timedelta) -> int:
    """How far ids advance in this time."""
    return duration // timedelta(milliseconds=1) << 22


_STREAMING = span(timedelta(minutes=1))  # how long a thread's last message may go on changing


class History:
    def __init__(self, connection: Connection, rooms: Rooms) -> None:
        self._connection = connection
        self._rooms = rooms

    async def back_to(self, channel: int, floor: int) -> list[discord.Message]:
        """Every message from the id `floor` on, and the rest of the last page. Newest first."""
        source = self._connection.get_partial_messageable(channel)
        messages: list[discord.Message] = []

        async def page(size: int) -> list[discord.Message]:
            before = messages[-1] if messages else None
            return [message async for message in source.history(limit=size, before=before)]

        while True:
            size = _PAGE if messages else _FIRST_PAGE
            found = await persist(f"read channel {channel}", partial(page, size))
            messages += found
            if len(found) < size or found[-1].id < floor:
                return messages

    async def active_threads(self, rooms: Collection[str]) -> list[discord.Thread]:
        """Asks Discord, since the event that told of a thread may be among the missing."""
        guilds = set()
        for room in rooms:
            with suppress(RefusedError):
                guilds.add((await self._rooms.channel(room)).guild)
        threads = []
        for guild in guilds:
            with suppress(RefusedError):
                threads += await persist("list the threads", guild.active_threads)
        return threads

    async def archived_threads(self, room: str, floor: int) -> list[discord.Thread]:
        """Those archived after the id `floor`."""
        channel = await self._rooms.channel(room)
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
            return await persist("list the archived threads", recent)
        return []

    async def of_room(
        self, room: str, threads: Collection[discord.Thread], floor: int
    ) -> list[discord.Message]:
        """`back_to` for a room, and for those of `threads` that are its own and were in use."""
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
