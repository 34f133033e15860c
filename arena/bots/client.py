"""Joins a chat as an ordinary bot, and lets a `Responder` answer for it.

`hear` works out whom a message is for, and which part of it is this bot's own. The client then
posts the reply with the `Habits` of a real gateway, such as streaming it or cutting it up.
"""

import asyncio
import re
import uuid
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import repeat
from typing import Protocol, TypeVar

from adapters.chat import Author, Chat, Edit, InDoubtError, Message, UnavailableError
from adapters.retrying import with_retries

_HEADING = re.compile(
    r"^((?:[^\n@]{1,64} \(@[^\n()]{1,70}\)(?:, )?)+)(?: \[([A-Z]\d{1,2})\])?: ", re.MULTILINE
)
_CLOSING = re.compile(r"\n\n(?:Start your reply with \[|Each of you: |\(More follows\.\))[^\n]*\Z")


@dataclass(frozen=True, slots=True)
class Incoming:
    text: str  # without names and tags, and without the parts for rivals
    whole: str  # as it was posted
    tag: str = ""
    for_me: bool = False  # a heading names this bot
    for_others: bool = False  # its headings name only others
    continues: bool = False  # the rest comes in the next message
    from_referee: bool = True
    author: str = ""
    conversation: str = ""  # the room, topic or thread in which it was posted
    # Posts a text in that conversation after so many seconds, like a gateway's scheduler.
    post_later: Callable[[float, str], None] = lambda seconds, text: None


def hear(whole: str, me: Author) -> Incoming:
    body = _CLOSING.sub("", whole)
    headings = list(_HEADING.finditer(body))
    own = [n for n, heading in enumerate(headings) if f"({me.handle})" in heading[1].lower()]
    text, tag = body, ""
    if own:
        heading, rest = headings[own[0]], headings[own[0] + 1 :]
        own_part = body[heading.end() : rest[0].start() if rest else None]
        text, tag = (body[: headings[0].start()] + own_part).strip(), heading[2] or ""
    continues = whole.endswith("(More follows.)")
    return Incoming(text, whole, tag, bool(own), bool(headings and not own), continues)


T = TypeVar("T")
REMEMBERED = 24  # texts, so that a cue that is posted twice gets one answer
STREAM_PAUSE = 1.0


class Responder(Protocol):
    async def reply(self, heard: Incoming) -> str | None:
        """What to say, without the tag. None is silence."""


@dataclass(frozen=True, slots=True)
class Habits:
    thinks: float = 2.0  # seconds before an answer
    repeats_tag: bool = True
    links: bool = True  # posts its answer as a reply to the cue
    streams: bool = False  # posts a beginning and edits the rest in
    chunk: int = 0  # splits answers of more than this many characters
    notices: bool = False  # posts a tool's progress before a long answer
    hears_rivals: bool = False


@dataclass
class BotClient:
    chat: Chat
    me: Author
    responder: Responder
    habits: Habits
    referee: str  # the account that it obeys; if empty, the first bot that opens the Games
    speed: float = 1.0
    _recent: deque[str] = field(default_factory=lambda: deque(maxlen=REMEMBERED))
    _begun: str = ""  # the earlier parts of a cue that comes in several messages
    _timers: set[asyncio.Task[None]] = field(default_factory=set)

    async def live(self, rooms: list[str]) -> None:
        """Listen and answer, one message at a time, until cancelled."""
        cursor = None
        try:
            while True:
                batch = await self._retried(partial(self.chat.pull, cursor, rooms, wait=True))
                cursor = batch.cursor
                for update in batch.updates:
                    if isinstance(update, Message) and not isinstance(update, Edit):
                        await self._consider(replace(update, room=update.topic or update.room))
        finally:
            for timer in self._timers:
                timer.cancel()

    async def _consider(self, message: Message) -> None:
        if not self.referee and message.author.is_bot and "The Claw Games" in message.text:
            self.referee = message.author.id
        from_referee = self.referee in ("", message.author.id, message.author.handle)
        if message.text in self._recent or not (from_referee or self.habits.hears_rivals):
            return
        self._recent.append(message.text)
        heard = replace(
            hear(message.text, self.me),
            from_referee=from_referee,
            author=message.author.name,
            conversation=message.room,
            post_later=partial(self._post_later, message.room),
        )
        if heard.for_me:
            heard = replace(heard, text=self._begun + heard.text)
            self._begun = heard.text + "\n\n" if heard.continues else ""
        if heard.continues or not (text := await self.responder.reply(heard)):
            return
        if heard.tag and self.habits.repeats_tag:
            text = f"[{heard.tag}]" + ("\n" if text.startswith("```") else " ") + text
        await self._answer(message, text)

    def _post_later(self, room: str, seconds: float, text: str) -> None:
        async def post() -> None:
            await asyncio.sleep(seconds / self.speed)
            await self._send(room, text)

        timer = asyncio.create_task(post())
        self._timers.add(timer)
        timer.add_done_callback(self._timers.discard)

    async def _answer(self, to: Message, text: str) -> None:
        habits, chat = self.habits, self.chat
        if habits.notices and len(text) > 80:
            await self._send(to.room, "💻 terminal\n```\npython check.py\n```")
        await asyncio.sleep(habits.thinks / self.speed)
        limit = chat.limits.max_chars - 20
        chunks = _chunks(text, habits.chunk if habits.chunk and "```" not in text else limit, limit)
        for n, chunk in enumerate(chunks, 1):
            whole = f"{chunk} ({n}/{len(chunks)})" if len(chunks) > 1 else chunk
            link = to.id if habits.links and n == 1 else None
            if habits.streams and len(chunk) > 60:
                posted = await self._send(to.room, chunk[:30] + " ▉", link)
                await asyncio.sleep(STREAM_PAUSE / self.speed)
                await self._retried(partial(chat.edit, to.room, posted, whole))
            else:
                await self._send(to.room, whole, link)

    async def _send(self, room: str, text: str, link: str | None = None) -> str:
        nonce = uuid.uuid4().hex[:24]
        return await self._retried(partial(self.chat.send, room, text, nonce=nonce, reply_to=link))

    async def _retried(self, call: Callable[[], Awaitable[T]]) -> T:
        errors = (UnavailableError, InDoubtError)
        return await with_retries(call, repeat(1.0 / self.speed), errors=errors)


def _chunks(text: str, size: int, limit: int) -> list[str]:
    """Cut between lines, and within one only if no message could hold it."""
    chunks = [""]
    for line in text.splitlines(keepends=True):
        for start in range(0, len(line), limit):
            part = line[start : start + limit]
            if chunks[-1] and len(chunks[-1]) + len(part) > size:
                chunks.append("")
            chunks[-1] += part
    return [chunk.rstrip("\n") for chunk in chunks if chunk.strip()]
