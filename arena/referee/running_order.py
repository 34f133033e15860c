"""Lets the scripts of several events share a room, so that only one speaks at a time.

Every script asks for a turn, by phase and by place within the phase. Once all the scripts of a room
are waiting or have ended, the earliest turn is granted. The order therefore depends on the scripts
alone, and is the same when they are replayed after a crash. Rooms go at their own pace within a
phase.
"""

import asyncio
from collections.abc import Iterable, Sequence

from arena.events.interface import PHASES, Phase
from arena.referee.together import together


class Turns:
    """The running order of one room."""

    def __init__(self, events: Iterable[str], catching_up: float) -> None:
        self.catching_up = catching_up  # seconds still allowed for agents to read background
        self.free_since = 0.0  # when the last turn ended, in tournament time
        self._running = set(events)  # those whose scripts have neither ended nor asked for a turn
        self._waiting: dict[str, tuple[int, float, asyncio.Event]] = {}  # phase, place, signal
        self._changed = asyncio.Event()

    async def wait_for_turn(self, event: str, phase: Phase, at: float) -> None:
        self.leave(event)
        granted = asyncio.Event()
        self._waiting[event] = PHASES.index(phase), at, granted
        await granted.wait()

    def leave(self, event: str) -> None:
        self._running.discard(event)
        self._waiting.pop(event, None)
        self._changed.set()

    async def play(self, phase: Phase) -> None:
        """Grant turns until none is left in this phase."""
        while True:
            while self._running:
                self._changed.clear()
                await self._changed.wait()
            due = [
                (wanted, at, event, granted)
                for event, (wanted, at, granted) in self._waiting.items()
                if wanted <= PHASES.index(phase)
            ]
            if not due:
                return
            *_, event, granted = min(due)
            del self._waiting[event]
            self._running.add(event)
            granted.set()


class RunningOrder:
    def __init__(self, rooms: Iterable[str], events: Sequence[str], catching_up: float) -> None:
        self.rooms = {room: Turns(events, catching_up) for room in rooms}

    async def play(self, phase: Phase) -> None:
        await together(turns.play(phase) for turns in self.rooms.values())

    def leave(self, event: str) -> None:
        for turns in self.rooms.values():
            turns.leave(event)
