"""Posting, and never twice."""

import hashlib
import io
from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import discord

from adapters.chat import Author, InDoubtError, RefusedError, UnavailableError
from adapters.discord.connection import CLOCK_TOLERANCE, Connection
from adapters.discord.errors import explained, persist
from adapters.discord.history import History, span
from adapters.discord.rooms import Rooms, channel_id
from adapters.discord.text import with_mentions

MAX_FILE_BYTES = 10 * 1024 * 1024
_NONCE_LIFE = timedelta(minutes=1)  # Discord promises "a few minutes"


class Outbox:
    def __init__(self, connection: Connection, rooms: Rooms, history: History, me: int) -> None:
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
    """Discord holds a nonce against its author in every channel."""
    return hashlib.blake2s(f"{channel}:{nonce}".encode(), digest_size=12).hexdigest()
