"""What the referee's parts share while one tournament is played.

All of it follows the journal, so after a restart it is rebuilt from the log alone. `DoneSteps`
is what keeps the referee from doing anything twice.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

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

E = TypeVar("E", bound=Entry)


class DoneSteps:
    """What the log shows to have been done already."""

    def __init__(self) -> None:
        # By event, room and agent, which is empty for the whole room, and then by the step's name.
        self.steps: dict[tuple[str, str, str], dict[str, list[Step]]] = defaultdict(dict)
        self.settled: dict[int, Delivery] = {}  # by cue, once it has been posted or has failed
        self.tags: dict[str, set[str]] = defaultdict(set)  # those in use, by room
        self.last_post: dict[str, float] = {}  # its time, by room
        self.marks: dict[MarkId, Mark] = {}
        self.began: dict[str, float] = {}  # the time, by event
        self.ended: set[str] = set()
        self.unscored: set[tuple[str, str]] = set()  # events and items
        self.noted: set[tuple[str, str]] = set()  # topics and agents
        self.received: dict[str, int] = {}  # the number of each entry from the chat, by its key
        self.paused: set[str] = set()  # the reasons for which play is paused now
        self.adjourned: Adjourned | None = None
        self.reconvened = False
        self.fresh_rooms: dict[str, RoomMade] = {}  # by the room that each replaces
        self._moves: dict[str, str] = {}
        self._cue_rooms: dict[int, str] = {}

    def current_id(self, room: str) -> str:
        """The id that a room has now, after any moves."""
        seen = {room}
        while (moved := self._moves.get(room)) and moved not in seen:
            seen.add(room := moved)
        return room

    def feed(self, entry: Entry) -> None:
        match entry:
            case FromChat():
                self.received[entry.key] = entry.n
                if isinstance(entry, RoomMoved):
                    self._moves[entry.room] = entry.to
            case Step():
                steps = self.steps[entry.event, entry.room, entry.scope]
                steps.setdefault(entry.step, []).append(entry)
                if isinstance(entry, Cue):
                    self._cue_rooms[entry.n] = entry.room
                    self.tags[entry.room].update(ask.tag for ask in entry.asks if ask.tag)
            case Delivery(outcome="posted" | "failed"):
                self.settled[entry.cue] = entry
                self.last_post[self._cue_rooms[entry.cue]] = entry.t
            case Mark():
                self.marks[entry.id] = entry
            case Unscored():
                self.unscored.add((entry.event, entry.item))
            case Noted():
                self.noted.add((entry.topic, entry.agent))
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
            case RoomMade():
                self.fresh_rooms[entry.room] = entry
            case Reconvened():
                self.reconvened = True


Runner = Callable[[str, JsonValue], Awaitable[JsonValue]]


class RunnerError(Exception):
    """The sandbox itself failed, and the agent's code is not to blame."""


class Awaited(NamedTuple):
    prompt: Prompt
    wake: asyncio.Event  # set whenever the agent writes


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

    async def log(self, *entries: E, cursor: Cursor | None = None) -> list[E]:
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
