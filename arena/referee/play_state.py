"""What the referee's parts share while one tournament is played."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from pydantic import JsonValue

from adapters.chat import Chat
from arena.events.script import Prompt
from arena.log.entries import Entry, Message, Noted
from arena.log.journal import Journal
from arena.log.store import Cursor
from arena.referee.clock import Clock
from arena.referee.done_steps import DoneSteps
from arena.referee.timer import Timer
from arena.transcript import Transcript

Runner = Callable[[str, JsonValue], Awaitable[JsonValue]]


class RunnerError(Exception):
    """What a runner raises when the fault is not the code's."""


class Awaited(NamedTuple):
    prompt: Prompt
    wake: asyncio.Event


class PlayState:
    def __init__(self, journal: Journal, chat: Chat, timer: Timer, runner: Runner | None) -> None:
        self.journal = journal
        self.chat = chat
        self.runner = runner
        self.clock = Clock(timer, journal.opened.speed, journal.last_t)
        self.transcript = Transcript()
        self.done = DoneSteps()
        self.awaited: dict[str, Awaited] = {}  # by agent, while its window is open
        journal.follow(self._feed)

    async def log(self, *entries: Entry, cursor: Cursor | None = None) -> list[Entry]:
        """Append the entries at the present tournament time."""
        return await self.journal.append(*entries, t=self.clock.now(), cursor=cursor)

    async def note(self, topic: str, text: str, agent: str = "") -> None:
        """Once for each topic and agent, however often play is resumed."""
        if (topic, agent) not in self.done.noted:
            self.done.noted.add((topic, agent))
            await self.log(Noted(topic=topic, agent=agent, text=text))

    def _feed(self, entry: Entry) -> None:
        self.transcript.feed(entry)
        self.done.feed(entry)
        if isinstance(entry, Message):
            awaited = self.awaited.get(self.transcript.agent_of(entry.author) or "")
            if awaited:
                awaited.wake.set()
