"""The chat interface on Discord. A room is a channel or a thread.

`connection` keeps a discord.py client on the gateway. The `inbox` gathers what happens, and the
`reader` turns it into updates. `rooms` knows channels, rights and history. This module adds the
slash commands, whose answers only the person who gave them can see, and the outbox, which never
posts a message twice. `DiscordChat` puts the parts together.
"""

import hashlib
import io
import re
import time
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import discord
from discord.http import Route

from adapters.chat import (
    Author,
    Batch,
    ChatError,
    Command,
    FreshRoom,
    InDoubtError,
    Limits,
    RefusedError,
    RoomInfo,
    UnavailableError,
)
from adapters.discord.connection import (
    CLOCK_TOLERANCE,
    WRONG_TOKEN,
    GatewayClient,
    explained,
    persist,
)
from adapters.discord.inbox import Backlog, Inbox, Listener
from adapters.discord.reader import Accounts, Reader, pieces, with_mentions
from adapters.discord.rooms import History, Rooms, channel_id, span

_TOKEN_LIFE = 15 * 60
_EPHEMERAL = discord.MessageFlags(ephemeral=True).value
_DEFER = {
    "type": discord.InteractionResponseType.deferred_channel_message.value,
    "data": {"flags": _EPHEMERAL},
}
_ARGUMENT = {
    "type": discord.AppCommandOptionType.string.value,
    "name": "text",
    "description": "What the command is about, if it needs anything",
    "required": False,
}


@dataclass(slots=True)
class _Asked:
    token: str
    expires: float
    answered: bool = False


class Commands:
    """The slash commands.

    They make their own requests, because discord.py's would ignore the connection's API URL.
    """

    def __init__(self, connection: GatewayClient, reader: Reader, backlog: Backlog) -> None:
        self._connection = connection
        self._reader = reader
        self._backlog = backlog
        self._asked: dict[int, _Asked] = {}
        connection.event(self.on_interaction)

    async def offer(self, commands: Mapping[str, str], guild: int) -> None:
        payload = [
            {"name": name, "description": (description or name)[:100], "options": [_ARGUMENT]}
            for name, description in commands.items()
        ]
        upsert = self._connection.http.bulk_upsert_guild_commands
        await persist("publish the commands", partial(upsert, self._application, guild, payload))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        is_command = interaction.type is discord.InteractionType.application_command
        if not is_command or interaction.id in self._asked:
            return
        now = time.monotonic()
        self._asked = {key: asked for key, asked in self._asked.items() if asked.expires > now}
        self._asked[interaction.id] = _Asked(interaction.token, now + _TOKEN_LIFE)
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
        with suppress(ChatError):  # the command stands even if its answer cannot be shown
            await persist("accept a command", partial(self._request, route, _DEFER))
        data: Any = interaction.data
        argument = " ".join(str(option.get("value", "")) for option in data.get("options", []))
        read = partial(self._reader.command, interaction, data["name"], argument.strip())
        self._backlog.add_once(f"command:{interaction.id}", read)

    async def answer(self, command: Command, text: str) -> None:
        asked = self._asked.get(int(command.id))
        if not asked:
            raise RefusedError(f"/{command.name} can no longer be answered. Give it again.")
        action = f"answer /{command.name}"
        path = "/webhooks/{webhook_id}/{webhook_token}"
        route = partial(Route, webhook_id=self._application, webhook_token=asked.token)
        for piece in filter(str.strip, pieces(text)):
            body = {"content": piece, "allowed_mentions": {"parse": []}}
            if asked.answered:
                with explained(action, posts=True):
                    await self._request(route("POST", path), {**body, "flags": _EPHEMERAL})
            else:
                first = route("PATCH", f"{path}/messages/@original")
                await persist(action, partial(self._request, first, body))
                asked.answered = True

    @property
    def _application(self) -> int:
        return self._connection.application_id or 0

    async def _request(self, route: Route, body: Mapping[str, object]) -> None:
        await self._connection.http.request(route, json=body)


MAX_FILE_BYTES = 10 * 1024 * 1024
_NONCE_LIFE = timedelta(minutes=1)  # Discord promises "a few minutes"


class Outbox:
    def __init__(self, connection: GatewayClient, rooms: Rooms, history: History, me: int) -> None:
        self._connection = connection
        self._rooms = rooms
        self._history = history
        self._me = me
        self._sent: deque[tuple[int, str]] = deque(maxlen=1000)  # each message's id and nonce

    async def send(
        self,
        room: str,
        text: str,
        nonce: str,
        mentions: Sequence[Author],
        reply_to: str | None,
        in_doubt_since: datetime | None,
    ) -> str:
        channel = self._channel(room)
        content = with_mentions(text, mentions)
        if in_doubt_since and (copy := await self._landed(room, content, nonce, in_doubt_since)):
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
                nonce=_within(channel.id, nonce),
                reference=link,  # type: ignore[arg-type]
                allowed_mentions=discord.AllowedMentions(users=notified),
                suppress_embeds=True,
            )
        self._sent.append((message.id, nonce))
        return str(message.id)

    async def send_file(self, room: str, name: str, content: bytes, nonce: str) -> str:
        channel = self._channel(room)
        if len(content) > MAX_FILE_BYTES:
            raise RefusedError(f"{name} is over Discord's 10 MiB limit. Share it another way.")
        with explained(f"post {name} in channel {room}", posts=True):
            file = discord.File(io.BytesIO(content), name)
            return str((await channel.send(file=file, nonce=_within(channel.id, nonce))).id)

    async def edit(self, room: str, message: str, text: str) -> None:
        if not message.isdecimal():
            raise RefusedError(f"{message!r} is not a message's id. Use the one that send gave.")
        posted = self._channel(room).get_partial_message(int(message))
        content = with_mentions(text, ())
        await persist(f"edit message {message}", lambda: posted.edit(content=content))

    def _channel(self, room: str) -> discord.PartialMessageable:
        return self._connection.get_partial_messageable(channel_id(room))

    async def _landed(self, room: str, content: str, nonce: str, since: datetime) -> int | None:
        """History keeps no nonces, so an earlier attempt is known by its author, text and time."""
        since = since.astimezone(UTC)
        floor = self._connection.snowflake(since)
        history_alone = datetime.now(UTC) - since > _NONCE_LIFE
        if history_alone:
            floor -= span(CLOCK_TOLERANCE)
        try:
            messages = await self._history.back_to(channel_id(room), floor)
            if history_alone and not messages:
                await self._require_history(room)
        except UnavailableError as error:
            raise InDoubtError(str(error)) from None
        others = {message for message, its_nonce in self._sent if its_nonce != nonce}
        copies = (
            message.id
            for message in reversed(messages)
            if message.id >= floor
            and message.id not in others
            and message.author.id == self._me
            and message.content.strip() == content.strip()
        )
        return next(copies, None)

    async def _require_history(self, room: str) -> None:
        if not (await self._rooms.rights(await self._rooms.channel(room))).read_message_history:
            raise RefusedError(
                f"Cannot tell whether a message reached channel {room}. Give the bot Read Message "
                "History there."
            )


def _within(channel: int, nonce: str) -> str:
    """A nonce for one channel. Discord would take the same one in another channel for a repeat."""
    return hashlib.blake2s(f"{channel}:{nonce}".encode(), digest_size=12).hexdigest()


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

    def __init__(self, connection: GatewayClient, user: discord.ClientUser) -> None:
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
    # `max_chars` leaves room for mentions, which grow when they become ids. `gap` allows four of
    # Discord's five sends in 5 s, because discord.py delays the result of a send that uses the last
    # one.
    limits = Limits(max_chars=1800, gap=1.3)

    def __init__(self, token: str, api_url: str | None = None) -> None:
        self._token = token.strip().removeprefix("Bot ")
        self._api_url = api_url
        self._connection: GatewayClient | None = None
        self._opened: _Parts | None = None

    async def open(self) -> Author:
        await self.close()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise RefusedError(WRONG_TOKEN)
        if self._api_url and not re.match(r"https?://[\w\[]", self._api_url):
            raise RefusedError("Discord's API URL must begin with http:// or https:// and a host.")
        self._connection = connection = GatewayClient(self._api_url)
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

    async def make_room(self, beside: str, name: str, *, private: bool = False) -> FreshRoom:
        return await self._parts.rooms.make(beside, name, private)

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

    def private_link(self, word: str) -> str:
        return ""

    def invite_link(self, bot: Author, word: str = "arena") -> str:
        return discord.utils.oauth_url(bot.id, permissions=_INVITED_WITH)

    @property
    def _parts(self) -> _Parts:
        if not self._opened:
            raise UnavailableError("The bot is not signed in to Discord. Open the chat first.")
        return self._opened
