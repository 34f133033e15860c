"""One bot's queue of updates, and its long poll."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from adapters.local.platform import Faults
from adapters.local.telegram.wire import ApiError, Json

_ON_REQUEST = ("chat_member", "message_reaction")
_KEPT = 100_000
_LATE_SECONDS = 2.0
_REPEAT_SECONDS = 3.0  # Telegram holds a poll this long if it repeats an offset this soon


class _Queued(NamedTuple):
    update: Json
    due: float
    repeats: bool


class Inbox:
    def __init__(self, faults: Faults, speed: float, first_id: int) -> None:
        self.next_id = first_id
        self.allowed: list[str] = []
        self.webhook = ""
        self.online = asyncio.Event()
        self._faults = faults
        self._speed = speed
        self._queue: deque[_Queued] = deque(maxlen=_KEPT)
        self._repeats: list[Json] = []
        self._wake = asyncio.Event()
        self._last_offset: int | None = None
        self._last_poll = 0.0

    def __len__(self) -> int:
        return len(self._queue)

    def put(self, kind: str, payload: Json) -> None:
        if kind not in self.allowed and (self.allowed or kind in _ON_REQUEST):
            return
        late = self._faults.strikes("late")
        due = time.monotonic() + (_LATE_SECONDS / self._speed if late else 0)
        update = {"update_id": self.next_id, kind: payload}
        self._queue.append(_Queued(update, due, self._faults.strikes("repeat")))
        self.next_id += 1
        self._wake.set()

    def clear(self) -> None:
        self._queue.clear()

    async def poll(self, offset: int, limit: int, seconds: float) -> list[Json]:
        """The newest poll wins, as on Telegram, so a dead poller never blocks its successor."""
        if self.webhook:
            raise ApiError(
                409,
                "Conflict: can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
            )
        self._wake.set()
        wake = self._wake = asyncio.Event()
        self.online.set()
        self._confirm(offset)
        now, least = time.monotonic(), _REPEAT_SECONDS / self._speed
        if offset == self._last_offset and now < self._last_poll + least:
            seconds = max(seconds, least)
        self._last_offset, self._last_poll = offset, now
        deadline = now + seconds
        while not (ready := self._ready(limit)) and time.monotonic() < deadline:
            await self._sleep(wake, min(deadline, self._queue[0].due) if self._queue else deadline)
            if wake is not self._wake:
                raise ApiError(
                    409,
                    "Conflict: terminated by other getUpdates request; "
                    "make sure that only one bot instance is running",
                )
        return ready

    async def _sleep(self, wake: asyncio.Event, until: float) -> None:
        wake.clear()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(until - time.monotonic()):
                    await wake.wait()
        except asyncio.CancelledError:  # the poller hung up
            if wake is self._wake:
                self.online.clear()
            raise

    def _confirm(self, offset: int) -> None:
        if offset < 0:  # counts from the end
            offset = self.next_id + offset
        if offset > self.next_id:  # left over from an earlier numbering
            return
        while self._queue and self._queue[0].update["update_id"] < offset:
            confirmed = self._queue.popleft()
            if confirmed.repeats:
                self._repeats.append(confirmed.update)

    def _ready(self, limit: int) -> list[Json]:
        """A late update holds back those behind it: Telegram keeps their order."""
        now = time.monotonic()
        repeats, self._repeats = self._repeats[:limit], self._repeats[limit:]
        due = takewhile(lambda queued: queued.due <= now, self._queue)
        return repeats + [queued.update for queued in islice(due, limit - len(repeats))]
