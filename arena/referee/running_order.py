"""Lets the scripts of several events share a room, so that only one speaks at a time.

Every script asks for a turn, by phase and by place within the phase. Once all the scripts of a room
are waiting or have ended, the earliest turn is granted. The order therefore depends on the scripts
alone, and is the same when they are replayed after a crash. Rooms go at their own pace within a
phase.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.events.interface import PHASES, Phase
from arena.referee.together import together


class _Request(NamedTuple):
    phase: int
    at: float
    granted: asyncio.Event


@dataclass
class Floor:
    """The running order of one room."""

    active: set[str]  # the events whose scripts have neither ended nor asked for a turn
    catching_up: float  # seconds that may still be spent waiting for agents to read background
    free_since: float = 0.0  # when the last turn ended, in tournament time
    _waiting: dict[str, _Request] = field(default_factory=dict)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    async def turn(self, event: str, phase: Phase, at: float) -> None:
        self.leave(event)
        request = self._waiting[event] = _Request(PHASES.index(phase), at, asyncio.Event())
        await request.granted.wait()

    def leave(self, event: str) -> None:
        self.active.discard(event)
        self._waiting.pop(event, None)
        self._changed.set()

    async def play(self, phase: Phase) -> None:
        """Grant turns until none is left in this phase."""
        while True:
            while self.active:
                self._changed.clear()
                await self._changed.wait()
            due = [
                (request.phase, request.at, event)
                for event, request in self._waiting.items()
                if request.phase <= PHASES.index(phase)
            ]
            if not due:
                return
            *_, event = min(due)
            self.active.add(event)
            self._waiting.pop(event).granted.set()


class RunningOrder:
    def __init__(self, rooms: Iterable[str], events: Iterable[str], catching_up: float) -> None:
        names = set(events)
        self.floors = {room: Floor(set(names), catching_up) for room in rooms}

    async def play(self, phase: Phase) -> None:
        await together(floor.play(phase) for floor in self.floors.values())

    def leave(self, event: str) -> None:
        for floor in self.floors.values():
            floor.leave(event)
