"""A room's send queue, which keeps a gap between messages and retries those that fail.

Messages go out in the order in which they were queued, except that an event's cues go before
announcements and files.
"""

import asyncio
import hashlib
import math
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime

from adapters.chat import (
    Author,
    ChatError,
    InDoubtError,
    RefusedError,
    RoomMovedError,
    UnavailableError,
)
from adapters.retrying import with_retries
from arena.errors import ArenaError
from arena.events.interface import MIN_GAP
from arena.log.entries import Cue, Delivery, RoomMoved
from arena.referee.clock import real_sleep
from arena.referee.play_state import PlayState

ATTEMPTS = 12  # a cue is given up after this many failures
REFUSALS = 3  # or after this many refusals
LONGEST_RETRY = 30.0  # tournament seconds
FILE_RETRIES = (1.0,) * 4  # real seconds before each further attempt


class RoomLostError(ArenaError):
    """The referee cannot post in a room. Play stops, so that no further items are lost."""


class Outbox:
    def __init__(self, state: PlayState, room: str) -> None:
        self._state = state
        self._room = room
        self._gap = max(MIN_GAP, state.chat.limits.gap)
        # Each message that waits or is being sent has a signal in one of these, to wake it.
        self._urgent: list[asyncio.Event] = []
        self._others: list[asyncio.Event] = []
        self._sending: asyncio.Event | None = None
        self._lost_last = False  # whether the last message was an event's cue, and failed

    async def post(self, cue: Cue) -> Delivery:
        """Log and send a new cue, or finish sending one that was logged before a restart."""
        state = self._state
        if cue.n in state.done.settled:
            return state.done.settled[cue.n]
        async with self._turn(self._urgent if cue.event else self._others):
            if cue.n:
                await self._log(cue, "in_doubt", reason="The referee stopped while sending it.")
                return await self._deliver(cue, in_doubt_since=cue.at)
            (logged,) = await state.log(cue)
            return await self._deliver(logged, in_doubt_since=None)

    async def post_file(self, name: str, content: bytes) -> None:
        """Post a file without logging it, since it can be made again from the log."""
        state = self._state
        errors = (UnavailableError, InDoubtError)

        async def send() -> None:
            room = state.done.current_id(self._room)
            await state.chat.send_file(room, name, content, nonce=self._nonce(name))

        async with self._turn(self._others):
            await with_retries(send, FILE_RETRIES, errors=errors, longest_wait=math.inf)
            state.done.last_post[self._room] = state.clock.now()

    @asynccontextmanager
    async def _turn(self, queue: list[asyncio.Event]) -> AsyncIterator[None]:
        """Wait until this message is next, and the gap after the last one has passed."""
        clock, wake = self._state.clock, asyncio.Event()
        queue.append(wake)
        try:
            while self._sending is not wake:
                slot = self._state.done.last_post.get(self._room, -self._gap) + self._gap
                if self._next() is not wake:
                    await wake.wait()
                    wake.clear()
                elif clock.reached(slot):
                    self._sending = wake
                else:
                    await clock.doze(slot, wake)
            yield
        finally:
            queue.remove(wake)
            if self._sending is wake:
                self._sending = None
            if following := self._next():
                following.set()

    def _next(self) -> asyncio.Event | None:
        """The signal of the message that is being sent, or else of the first in line."""
        waiting = self._urgent or self._others
        return self._sending or (waiting[0] if waiting else None)

    async def _deliver(self, cue: Cue, in_doubt_since: datetime | None) -> Delivery:
        state, failures, refusals = self._state, 0, 0
        while True:
            await state.clock.sleep_until(0)  # nothing is sent while the clock is held
            fresh = state.done.fresh_rooms.get(self._room) if cue.event else None
            room = state.done.current_id(fresh.to if fresh else self._room)
            try:
                message = await state.chat.send(
                    room,
                    cue.text,
                    nonce=self._nonce(cue.event, cue.scope, cue.step, cue.piece),
                    mentions=self._mentions(cue),
                    in_doubt_since=in_doubt_since,
                )
            except ChatError as error:
                if isinstance(error, UnavailableError) and error.retry_after is not None:
                    await real_sleep(state.clock.timer, error.retry_after)
                    continue
                failures += 1
                refusals += isinstance(error, RefusedError)
                if isinstance(error, RoomMovedError):
                    await state.log(RoomMoved(key=f"moved/{room}", room=room, to=error.to))
                elif isinstance(error, InDoubtError):
                    in_doubt_since = cue.at
                    await self._log(cue, "in_doubt", reason=str(error))
                if refusals >= REFUSALS or failures >= ATTEMPTS:
                    return await self._give_up(cue, error)
                await state.clock.sleep_until(state.clock.now() + min(2**failures, LONGEST_RETRY))
            else:
                self._lost_last = False
                return await self._log(cue, "posted", room=room, message=message)

    async def _give_up(self, cue: Cue, error: ChatError) -> Delivery:
        """Log the cue as failed, or stop play so that it is sent again on resuming.

        An event's cue counts as failed only if the platform refused it, and not twice in a row.
        """
        if cue.event and (self._lost_last or not isinstance(error, RefusedError)):
            raise RoomLostError(f"The referee cannot post in {self._room}. {error}")
        self._lost_last = bool(cue.event)
        return await self._log(cue, "failed", reason=str(error))

    async def _log(self, cue: Cue, outcome: str, **details: str) -> Delivery:
        delivery = Delivery.model_validate({"cue": cue.n, "outcome": outcome, **details})
        (logged,) = await self._state.log(delivery)
        return logged

    def _nonce(self, *step: object) -> str:
        name = "/".join(map(str, (self._state.journal.opened.uuid, self._room, *step)))
        return hashlib.sha256(name.encode()).hexdigest()[:24]

    def _mentions(self, cue: Cue) -> list[Author]:
        """Only a cue's addressees are notified, never someone whom a quoted text names."""
        if not cue.event:
            return []
        return [
            Author(agent.id, agent.handle, agent.name, is_bot=True)
            for agent in self._state.transcript.agents.values()
            if agent.room == self._room and agent.id and cue.scope in ("", agent.handle)
            if re.search(rf"{re.escape(agent.handle)}(?!\w)", cue.text)
        ]
