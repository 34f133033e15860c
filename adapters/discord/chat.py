"""The chat interface, put together from this package's parts."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

import discord

from adapters.chat import (
    Author,
    Batch,
    Command,
    FreshRoom,
    Limits,
    RefusedError,
    RoomInfo,
    UnavailableError,
)
from adapters.discord.accounts import Accounts
from adapters.discord.backlog import Backlog
from adapters.discord.commands import Commands
from adapters.discord.connection import Connection
from adapters.discord.errors import WRONG_TOKEN
from adapters.discord.history import History
from adapters.discord.inbox import Inbox
from adapters.discord.listener import Listener
from adapters.discord.outbox import Outbox
from adapters.discord.reader import Reader
from adapters.discord.rooms import Rooms

_INVITED_WITH = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    create_private_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)


class _Parts:
    """All that lasts from `open` to `close`."""

    def __init__(self, connection: Connection, user: discord.ClientUser) -> None:
        self.rooms = Rooms(connection)
        self.accounts = Accounts(connection)
        self.me = self.accounts.meet(user)
        history = History(connection, self.rooms)
        reader = Reader(connection, self.rooms, self.accounts)
        backlog = Backlog(connection, reader, user.id)
        Listener(connection, self.rooms, reader, backlog, user.id)
        self.commands = Commands(connection, reader, backlog)
        self.inbox = Inbox(connection, self.rooms, history, backlog)
        self.outbox = Outbox(connection, self.rooms, history, user.id)


class DiscordChat:
    platform = "discord"
    # Mentions grow when they become ids. Four sends in 5 s leave the fifth slot free: discord.py
    # holds back the result of a send that takes the last one.
    limits = Limits(max_chars=1800, gap=1.3)

    def __init__(self, token: str, api_url: str | None = None) -> None:
        self._token = token.strip().removeprefix("Bot ")
        self._api_url = api_url
        self._connection: Connection | None = None
        self._opened: _Parts | None = None

    async def open(self) -> Author:
        await self.close()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise RefusedError(WRONG_TOKEN)
        if self._api_url and not re.match(r"https?://[\w\[]", self._api_url):
            raise RefusedError("Discord's API URL must begin with http:// or https:// and a host.")
        self._connection = connection = Connection(self._api_url)
        try:
            self._opened = _Parts(connection, await connection.sign_in(self._token))
            await connection.go_online()
        except BaseException:
            await self.close()
            raise
        return self._opened.me

    async def close(self) -> None:
        connection, parts = self._connection, self._opened
        self._connection = self._opened = None
        if parts:
            parts.inbox.close()
        if connection:
            await connection.sign_out()

    async def pull(self, cursor: str | None, rooms: Collection[str], *, wait: bool) -> Batch:
        """Without a cursor it begins at `open`. Store an empty batch's cursor too."""
        return await self._parts.inbox.pull(cursor, rooms, wait=wait)

    async def send(
        self,
        room: str,
        text: str,
        *,
        nonce: str,
        mentions: Sequence[Author] = (),
        reply_to: str | None = None,
        in_doubt_since: datetime | None = None,
    ) -> str:
        return await self._parts.outbox.send(room, text, nonce, mentions, reply_to, in_doubt_since)

    async def send_file(self, room: str, name: str, content: bytes, *, nonce: str) -> str:
        return await self._parts.outbox.send_file(room, name, content, nonce)

    async def edit(self, room: str, message: str, text: str) -> None:
        await self._parts.outbox.edit(room, message, text)

    async def room(self, room: str) -> RoomInfo:
        return await self._parts.rooms.describe(room)

    async def make_room(self, beside: str, name: str) -> FreshRoom:
        return await self._parts.rooms.make(beside, name)

    async def find(self, handle: str, room: str) -> Author | None:
        channel = await self._parts.rooms.channel(room)
        return await self._parts.accounts.find(handle, channel.guild)

    async def offer_commands(self, commands: Mapping[str, str], room: str) -> None:
        channel = await self._parts.rooms.channel(room)
        await self._parts.commands.offer(commands, channel.guild.id)

    async def by_admin(self, command: Command) -> bool:
        return bool(command.by_admin)

    def command_form(self, name: str) -> str:
        """A slash command reaches only the application from whose menu it was picked."""
        return f"/{name}"

    async def answer(self, command: Command, text: str) -> None:
        await self._parts.commands.answer(command, text)

    def invite_link(self, bot: Author) -> str:
        return discord.utils.oauth_url(bot.id, permissions=_INVITED_WITH)

    @property
    def _parts(self) -> _Parts:
        if not self._opened:
            raise UnavailableError("The bot is not signed in to Discord. Open the chat first.")
        return self._opened
