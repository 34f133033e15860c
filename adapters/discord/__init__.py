"""The chat interface on Discord. A room is a channel or a thread.

`connection` keeps a discord.py client on the gateway. The `inbox` gathers what happens, and the
`reader` turns it into updates. `rooms` knows channels, rights and history, `text` knows mentions,
and `commands` has the slash commands. This module puts the parts together, and sends without ever
posting a message twice.
"""

import hashlib
import io
import re
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta

import discord

from adapters.chat import (
    Author,
    Batch,
    Command,
    FreshRoom,
    InDoubtError,
    Limits,
    RefusedError,
    RoomInfo,
    UnavailableError,
)
from adapters.discord.commands import Commands
from adapters.discord.connection import (
    CLOCK_TOLERANCE,
    WRONG_TOKEN,
    GatewayClient,
    explained,
    retried,
)
from adapters.discord.inbox import Backlog, Inbox
from adapters.discord.reader import Accounts, Reader
from adapters.discord.rooms import Rooms, channel_id, span
from adapters.discord.text import with_mentions

MAX_FILE_BYTES = 10 * 1024 * 1024
_NONCE_LIFE = timedelta(minutes=1)  # Discord promises "a few minutes"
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


class _Session:
    """The parts that last from `open` to `close`."""

    def __init__(self, connection: GatewayClient, user: discord.ClientUser) -> None:
        self.connection = connection
        self.rooms = Rooms(connection)
        self.accounts = Accounts(connection)
        self.me = self.accounts.remember(user)
        reader = Reader(connection, self.rooms, self.accounts)
        backlog = Backlog(connection, self.rooms, reader, user.id)
        self.commands = Commands(connection, reader, backlog)
        self.inbox = Inbox(connection, self.rooms, backlog)
        self.sent: deque[tuple[int, str]] = deque(maxlen=1000)  # each message's id and nonce


class DiscordChat:
    platform = "discord"
    # `max_chars` leaves room for mentions, which grow when they become ids. `gap` allows four of
    # Discord's five sends in 5 s, because discord.py delays the result of a send that uses the last
    # one.
    limits = Limits(max_chars=1800, gap=1.3)

    def __init__(self, token: str, api_url: str | None = None) -> None:
        self._token = token.strip().removeprefix("Bot ")
        self._api_url = api_url
        self._connection: GatewayClient | None = None
        self._opened: _Session | None = None

    async def open(self) -> Author:
        await self.close()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise RefusedError(WRONG_TOKEN)
        if self._api_url and not re.match(r"https?://[\w\[]", self._api_url):
            raise RefusedError("Discord's API URL must begin with http:// or https:// and a host.")
        self._connection = connection = GatewayClient(self._api_url)
        try:
            self._opened = _Session(connection, await connection.sign_in(self._token))
            await connection.go_online()
        except BaseException:
            await self.close()
            raise
        return self._opened.me

    async def close(self) -> None:
        connection, session = self._connection, self._opened
        self._connection = self._opened = None
        if session:
            session.inbox.close()
        if connection:
            await connection.sign_out()

    async def pull(self, cursor: str | None, rooms: Collection[str], *, wait: bool) -> Batch:
        """Without a cursor it begins at `open`. Store an empty batch's cursor too."""
        return await self._session.inbox.pull(cursor, rooms, wait=wait)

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
        session, channel = self._session, self._channel(room)
        content = with_mentions(text, mentions)
        if in_doubt_since and (copy := await self._find_copy(room, content, nonce, in_doubt_since)):
            return str(copy)
        notified = [discord.Object(author.id) for author in mentions if author.id.isdecimal()]
        link = None
        if reply_to and reply_to.isdecimal():
            link = discord.MessageReference(
                message_id=int(reply_to), channel_id=channel.id, fail_if_not_exists=False
            )
        with explained(f"post in channel {room}", posts=True):
            message = await channel.send(
                content,
                nonce=_channel_nonce(channel.id, nonce),
                reference=link,  # type: ignore[arg-type]
                allowed_mentions=discord.AllowedMentions(users=notified),
                suppress_embeds=True,
            )
        session.sent.append((message.id, nonce))
        return str(message.id)

    async def send_file(self, room: str, name: str, content: bytes, *, nonce: str) -> str:
        channel = self._channel(room)
        if len(content) > MAX_FILE_BYTES:
            raise RefusedError(f"{name} is over Discord's 10 MiB limit. Share it another way.")
        with explained(f"post {name} in channel {room}", posts=True):
            file = discord.File(io.BytesIO(content), name)
            return str((await channel.send(file=file, nonce=_channel_nonce(channel.id, nonce))).id)

    async def edit(self, room: str, message: str, text: str) -> None:
        if not message.isdecimal():
            raise RefusedError(f"{message!r} is not a message's id. Use the one that send gave.")
        posted = self._channel(room).get_partial_message(int(message))
        content = with_mentions(text, ())
        await retried(f"edit message {message}", lambda: posted.edit(content=content))

    async def room(self, room: str) -> RoomInfo:
        return await self._session.rooms.describe(room)

    async def make_room(self, beside: str, name: str, *, private: bool = False) -> FreshRoom:
        return await self._session.rooms.make(beside, name, private)

    async def find(self, handle: str, room: str) -> Author | None:
        channel = await self._session.rooms.channel(room)
        return await self._session.accounts.find(handle, channel.guild)

    async def offer_commands(self, commands: Mapping[str, str], room: str) -> None:
        channel = await self._session.rooms.channel(room)
        await self._session.commands.offer(commands, channel.guild.id)

    async def by_admin(self, command: Command) -> bool:
        return bool(command.by_admin)

    def command_form(self, name: str) -> str:
        """A slash command reaches only the application from whose menu it was picked."""
        return f"/{name}"

    async def answer(self, command: Command, text: str) -> None:
        await self._session.commands.answer(command, text)

    def private_link(self, word: str) -> str:
        return ""

    def invite_link(self, bot: Author, word: str = "arena") -> str:
        return discord.utils.oauth_url(bot.id, permissions=_INVITED_WITH)

    @property
    def _session(self) -> _Session:
        if not self._opened:
            raise UnavailableError("The bot is not signed in to Discord. Open the chat first.")
        return self._opened

    def _channel(self, room: str) -> discord.PartialMessageable:
        return self._session.connection.get_partial_messageable(channel_id(room))

    async def _find_copy(self, room: str, text: str, nonce: str, since: datetime) -> int | None:
        """History keeps no nonces, so an earlier attempt is known by its author, text and time."""
        session, rooms = self._session, self._session.rooms
        since = since.astimezone(UTC)
        floor = session.connection.snowflake(since)
        nonce_expired = datetime.now(UTC) - since > _NONCE_LIFE
        if nonce_expired:
            floor -= span(CLOCK_TOLERANCE)
        try:
            messages = await rooms.back_to(channel_id(room), floor)
            if nonce_expired and not messages:
                rights = await rooms.rights(await rooms.channel(room))
                if not rights.read_message_history:
                    raise RefusedError(
                        f"Cannot tell whether a message reached channel {room}. Give the bot Read "
                        "Message History there."
                    )
        except UnavailableError as error:
            raise InDoubtError(str(error)) from None
        others = {message for message, its_nonce in session.sent if its_nonce != nonce}
        copies = (
            message.id
            for message in reversed(messages)
            if message.id >= floor
            and message.id not in others
            and str(message.author.id) == session.me.id
            and message.content.strip() == text.strip()
        )
        return next(copies, None)


def _channel_nonce(channel: int, nonce: str) -> str:
    """A nonce for one channel. Discord would take the same one in another channel for a repeat."""
    return hashlib.blake2s(f"{channel}:{nonce}".encode(), digest_size=12).hexdigest()
