"""What was heard and is yet to be handed on: in order, once each, no edit after a newer one."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import discord

from adapters.chat import Edit, Message, Update
from adapters.discord.connection import Connection
from adapters.discord.reader import Reader

Read = Callable[[], Awaitable[list[Update]]]

_REMEMBERED = 20_000  # a repeat from further back is passed on, under the key that it had before
_SPOKEN = {
    discord.MessageType.default,
    discord.MessageType.reply,
    discord.MessageType.chat_input_command,
    discord.MessageType.context_menu_command,
}


class _Heard(NamedTuple):
    moment: int
    read: Read


def edit_moment(message: discord.Message) -> int:
    return discord.utils.time_snowflake(message.edited_at, high=True) if message.edited_at else 0


class Backlog:
    def __init__(self, connection: Connection, reader: Reader, me: int) -> None:
        self._connection = connection
        self._reader = reader
        self._me = me
        self._heard: list[_Heard] = []
        self._read: list[Update] = []
        self._versions: OrderedDict[str, int] = OrderedDict()

    def add(self, read: Read, moment: int | None = None) -> None:
        """Without a moment of its own, it follows all that has been heard."""
        if moment is None:
            moment = max((heard.moment for heard in self._heard), default=0)
        self._heard.append(_Heard(moment, read))
        self._connection.changed.set()

    def add_once(self, key: str, read: Callable[[str], Awaitable[list[Update]]]) -> None:
        if self._is_news(key):
            self.add(partial(read, key))

    def add_message(self, message: discord.Message, *, posted: bool, edited: bool) -> None:
        """An edited message may be news twice over: that it was `posted`, and how it now reads."""
        if message.author.id == self._me or message.type not in _SPOKEN:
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
        """Loses nothing if it fails or is cancelled."""
        self._heard.sort(key=lambda heard: heard.moment)
        for _ in range(len(self._heard)):
            self._read += await self._heard[0].read()
            del self._heard[0]
        updates, self._read = tuple(self._read), []
        return updates

    def _is_news(self, subject: str, version: int = 0) -> bool:
        if self._versions.get(subject, -1) >= version:
            return False
        self._versions[subject] = version
        if len(self._versions) > _REMEMBERED:
            self._versions.popitem(last=False)
        return True
