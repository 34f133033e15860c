"""A group chat in memory, with no sockets, so that tournaments can be played in virtual time.

A `MemoryGroup` is one list of updates. Each account that joins gets a `MemoryChat`, whose cursor is
its place in that list.
"""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from adapters.chat import (
    Author,
    Batch,
    Command,
    Edit,
    FreshRoom,
    Limits,
    Membership,
    Message,
    RoomInfo,
)


class MemoryGroup:
    def __init__(self, max_chars: int = 4000) -> None:
        self.limits = Limits(max_chars, 3.0)
        self.updates: list[Any] = []
        self.files: dict[str, bytes] = {}
        self.members: dict[str, MemoryChat] = {}
        self._changed = asyncio.Event()

    def join(self, handle: str, name: str, room: str = "", is_bot: bool = True) -> "MemoryChat":
        """With no room, the account is in all of them."""
        chat = MemoryChat(self, Author(f"id-{handle[1:]}", handle, name, is_bot), room)
        self.members[handle] = chat
        return chat

    def post(self, kind: type = Message, **fields: Any) -> str:
        key = str(len(self.updates) + 1)
        own_id = {} if kind is Membership else {"id": key}
        self.updates.append(kind(**{"key": key, **own_id, **fields}))
        self._changed.set()
        self._changed = asyncio.Event()
        return key

    def texts(self, room: str, author: str | None = None) -> list[str]:
        posts = [u for u in self.updates if type(u) is Message and u.room == room]
        return [post.text for post in posts if author in (None, post.author.handle)]

    async def change(self) -> None:
        await self._changed.wait()


class MemoryChat:
    platform = "telegram"

    def __init__(self, group: MemoryGroup, me: Author, room: str) -> None:
        self.group, self.me, self.only_room = group, me, room
        self.limits = group.limits
        self.answers: list[str] = []
        # A test replaces these two to raise a ChatError at a moment of its choosing.
        self.before_send: Callable[[str, str], None] = lambda room, text: None
        self.before_pull: Callable[[], None] = lambda: None

    async def open(self) -> Author:
        return self.me

    async def close(self) -> None:
        pass

    async def pull(self, cursor: str | None, rooms: Collection[str], *, wait: bool) -> Batch:
        self.before_pull()
        start = int(cursor or 0)
        if wait and start == len(self.group.updates):
            with suppress(TimeoutError):
                async with asyncio.timeout(20):
                    await self.group.change()
            self.before_pull()
        news = [
            update
            for update in self.group.updates[start:]
            if getattr(update, "author", None) != self.me and self._is_in(update.room)
        ]
        return Batch(tuple(news), str(len(self.group.updates)))

    def _is_in(self, room: str) -> bool:
        """An account that is in a room is also in its topics, whose ids are ROOM/NAME."""
        return self.only_room in ("", room) or room.startswith(f"{self.only_room}/")

    async def send(
        self,
        room: str,
        text: str,
        *,
        nonce: str = "",
        mentions: Sequence[Author] = (),
        reply_to: str | None = None,
        in_doubt_since: datetime | None = None,
    ) -> str:
        assert 0 < len(text) <= self.limits.max_chars
        self.before_send(room, text)
        return self.group.post(room=room, author=self.me, text=text, reply_to=reply_to)

    async def send_file(self, room: str, name: str, content: bytes, *, nonce: str) -> str:
        self.group.files[name] = content
        return name

    async def edit(self, room: str, message: str, text: str) -> None:
        link = self.group.updates[int(message) - 1].reply_to
        self.group.post(Edit, id=message, room=room, author=self.me, text=text, reply_to=link)

    async def room(self, room: str) -> RoomInfo:
        return RoomInfo(room, room)

    async def make_room(self, beside: str, name: str, *, private: bool = False) -> FreshRoom:
        return FreshRoom(f"{beside}/{name}", beside.partition("/")[0])

    async def find(self, handle: str, room: str) -> Author | None:
        member = self.group.members.get(handle)
        return member.me if member else None

    async def offer_commands(self, commands: Mapping[str, str], room: str) -> None:
        pass

    async def by_admin(self, command: Command) -> bool:
        return bool(command.by_admin)

    def command_form(self, name: str) -> str:
        return f"/{name}{self.me.handle}"

    async def answer(self, command: Command, text: str) -> None:
        self.answers.append(text)

    def private_link(self, word: str) -> str:
        return f"https://example.org/{self.me.handle[1:]}?start={word}"

    def invite_link(self, bot: Author, word: str = "arena") -> str:
        return f"https://t.me/{bot.handle[1:]}?startgroup=games"
