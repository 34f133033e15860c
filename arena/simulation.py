"""Plays a real tournament in virtual time, so that an hour of windows passes in a moment.

The event loop here never waits for a timer. When every task is asleep, its clock jumps to the next
one. Real work, such as a call to SQLite in another thread, must stop that clock while it lasts, or
windows would close at random. The chat is a group in memory, and all the rest is the code that
plays live tournaments.
"""

import asyncio
import inspect
import selectors
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ParamSpec, TypeVar, cast
from uuid import uuid4

from adapters.chat import Author
from adapters.memory import MemoryGroup
from arena.bots.client import BotClient, Habits, Incoming
from arena.bots.skills import RollCallSkill
from arena.log.entries import Agent, Plan
from arena.log.store import Store, open_store
from arena.organiser.connection import Connection
from arena.organiser.opening import open_tournament
from arena.organiser.tournament import Tournament
from arena.referee.clock import Timer
from arena.referee.together import with_background
from arena.scoring import Results
from arena.slips import check_marks

P = ParamSpec("P")
T = TypeVar("T")
Reply = Callable[[str], str | None]
_ROOM = "main"


class _Selector(selectors.DefaultSelector):
    """Where the event loop would wait for its next timer, this moves the time on instead."""

    def __init__(self) -> None:
        super().__init__()
        self.now = 0.0
        self.busy = 0  # how many pieces of real work are under way

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if self.busy:
            return super().select(0 if timeout == 0 else 0.05)
        if timeout is None:
            if ready := super().select(5):
                return ready
            raise RuntimeError("Every task waits, and no timer is set.")
        self.now += timeout
        return super().select(0) if timeout else []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self.selector = _Selector()
        super().__init__(self.selector)

    def time(self) -> float:
        return self.selector.now


def run_virtual(coroutine: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(coroutine)


def instant(function: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
    """The same coroutine function, taking no virtual time."""

    async def wrapped(*args: P.args, **kwargs: P.kwargs) -> T:
        selector = cast(VirtualLoop, asyncio.get_running_loop()).selector
        selector.busy += 1
        try:
            return await function(*args, **kwargs)
        finally:
            selector.busy -= 1

    return wrapped


@asynccontextmanager
async def instant_store(path: Path) -> AsyncIterator[Store]:
    """A real store whose calls take no virtual time."""
    stack = AsyncExitStack()
    store = await instant(stack.enter_async_context)(open_store(path))
    for name, method in inspect.getmembers(store, inspect.iscoroutinefunction):
        setattr(store, name, instant(method))
    try:
        yield store
    finally:
        await instant(stack.aclose)()


class _FunctionResponder:
    """Passes the roll call unaided. Once an event has begun, a function gives its replies."""

    def __init__(self, me: Author, reply: Reply, tournament: Tournament) -> None:
        self._checks, self._reply = RollCallSkill(me, "expert"), reply
        self._referee = tournament.referee

    async def reply(self, heard: Incoming) -> str | None:
        has_begun = self._referee.done.began.keys() & self._referee.journal.opened.events
        own = self._reply(heard.text) if has_begun and not heard.for_others else None
        return own or self._checks.reply(heard)


async def play_functions(
    plan: Plan, replies: Mapping[str, Reply], database: Path | None
) -> Results:
    """Hold a tournament in one room, with an agent of each name. Call it within `run_virtual`."""
    group = MemoryGroup()
    chat = group.join("@referee_bot", "Referee")
    chats = [group.join(f"@agent{n}_bot", name) for n, name in enumerate(replies, 1)]
    roster = [Agent(handle=one.me.handle, name=one.me.name) for one in chats]
    with TemporaryDirectory() as folder:
        async with instant_store(database or Path(folder) / "arena.db") as store:
            connection = Connection(
                chat=chat,
                me=chat.me,
                room=_ROOM,
                store=store,
                timer=Timer(),
                source=f"memory/{uuid4()}",  # each group numbers its messages from the start
            )
            number = await open_tournament(connection, plan, roster, "demo")
            tournament = await Tournament.load(connection, number)
            bots = []
            for one, reply in zip(chats, replies.values(), strict=True):
                responder = _FunctionResponder(one.me, reply, tournament)
                bots.append(BotClient(one, one.me, responder, Habits(), chat.me.id).live([_ROOM]))
            results = await with_background(tournament.play(), *bots)
    if results.status == "finished":
        check_marks(tournament.journal, tournament.referee.transcript)
    return results
