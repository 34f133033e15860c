"""What the referee's parts share while one tournament is played.

All of it follows the journal, so after a restart it is rebuilt from the log alone. `DoneSteps`
is what keeps the referee from doing anything twice.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from pydantic import JsonValue

from adapters.chat import Chat
from arena.events.interface import Prompt
from arena.log.entries import (
    Adjourned,
    Began,
    Cue,
    Delivery,
    Ended,
    Entry,
    FromChat,
    Mark,
    MarkId,
    Message,
    Noted,
    Paused,
    Reconvened,
    Resumed,
    RoomMade,
    RoomMoved,
    Step,
    Unscored,
)
from arena.log.journal import Journal
from arena.log.store import Cursor
from arena.referee.clock import Clock, Timer
from arena.transcript import Transcript

# A scope is an event, a room and an agent. The agent is empty for the whole room's steps.
Scope = tuple[str, str, str]


class DoneSteps:
    def __init__(self) -> None:
        self.steps: dict[Scope, dict[str, list[Step]]] = defaultdict(dict)
        self.settled: dict[int, Delivery] = {}  # by cue: posted or failed
        self.tags: dict[str, set[str]] = defaultdict(set)  # by room
        self.last_post: dict[str, float] = {}  # by room
        self.marks: dict[MarkId, Mark] = {}
        self.began: dict[str, float] = {}
        self.ended: set[str] = set()
        self.unscored: set[tuple[str, str]] = set()
        self.noted: set[tuple[str, str]] = set()  # topic and agent
        self.received: set[str] = set()  # the keys of all that came from the chat
        self.paused: set[str] = set()
        self.adjourned: Adjourned | None = None
        self.reconvened = False
        self.fresh_rooms: dict[str, RoomMade] = {}  # by the room that each replaces
        self._moves: dict[str, str] = {}
        self._cue_rooms: dict[int, str] = {}

    def current_id(self, room: str) -> str:
        seen = {room}
        while (moved := self._moves.get(room)) and moved not in seen:
            seen.add(room := moved)
        return room

    def feed(self, entry: Entry) -> None:
        if isinstance(entry, FromChat):
            self.received.add(entry.key)
        match entry:
            case Step():
                self._note_step(entry)
            case Delivery(outcome="posted" | "failed"):
                self.settled[entry.cue] = entry
                self.last_post[self._cue_rooms[entry.cue]] = entry.t
            case Mark():
                self.marks[entry.id] = entry
            case Unscored():
                self.unscored.add((entry.event, entry.item))
            case Noted():
                self.noted.add((entry.topic, entry.agent))
            case RoomMoved():
                self._moves[entry.room] = entry.to
            case RoomMade():
                self.fresh_rooms[entry.room] = entry
            case _:
                self._follow_course(entry)

    def _follow_course(self, entry: Entry) -> None:
        match entry:
            case Began():
                self.began[entry.event] = entry.t
            case Ended():
                self.ended.add(entry.event)
            case Paused():
                self.paused.add(entry.why)
            case Resumed():
                self.paused.discard(entry.why)
            case Adjourned():
                self.adjourned = entry
            case Reconvened():
                self.reconvened = True

    def _note_step(self, step: Step) -> None:
        self.steps[step.event, step.room, step.scope].setdefault(step.step, []).append(step)
        if isinstance(step, Cue):
            self._cue_rooms[step.n] = step.room
            self.tags[step.room].update(ask.tag for ask in step.asks if ask.tag)


Runner = Callable[[str, JsonValue], Awaitable[JsonValue]]


class RunnerError(Exception):
    """The sandbox itself failed, and the agent's code is not to blame."""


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
        """Log a note once for each topic and agent, however often play is resumed."""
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
