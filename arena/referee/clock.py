"""Real time, and tournament time on top of it.

Real time stands behind the small `Timer` interface, so that tests can put virtual time in its
place. The `Clock` gives tournament time: monotonic, multiplied by the speed, and stopped while
anything holds it, such as a pause or an outage.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Protocol

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.asyncio import AsyncIOScheduler

_BACKSTOP = 0.5  # real seconds


class Timer(Protocol):
    def now(self) -> float:
        """Monotonic seconds."""

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Callable[[], None]:
        """Return a function that cancels the call. The callback may run twice until then."""


class SchedulerTimer:
    """A timer on APScheduler.

    APScheduler follows the wall clock, so a call can come early. The caller must check `now`.
    """

    def __init__(self, scheduler: AsyncIOScheduler) -> None:
        self._scheduler = scheduler

    def now(self) -> float:
        return time.monotonic()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Callable[[], None]:
        job = self._scheduler.add_job(
            _on_the_loop,
            "date",
            run_date=datetime.now(UTC) + timedelta(seconds=seconds),
            args=(callback,),
            misfire_grace_time=None,  # otherwise a job that is a second late is dropped
        )
        # If the wall clock is set back, APScheduler waits until it has caught up again.
        backstop = asyncio.get_running_loop().call_later(seconds + _BACKSTOP, callback)

        def cancel() -> None:
            backstop.cancel()
            with suppress(JobLookupError):
                job.remove()

        return cancel


@contextmanager
def scheduler_timer() -> Iterator[Timer]:
    """Start a scheduler on the running event loop, and stop it afterwards."""
    scheduler = AsyncIOScheduler(timezone=UTC)
    scheduler.start()
    try:
        yield SchedulerTimer(scheduler)
    finally:
        scheduler.shutdown(wait=False)


async def _on_the_loop(callback: Callable[[], object]) -> None:
    """This is a coroutine because APScheduler would run a plain function in a thread."""
    callback()


_CLOSE_ENOUGH = 0.0005  # real seconds
_LONGEST_SLEEP = 30.0  # real seconds


class Clock:
    def __init__(self, timer: Timer, speed: float, start: float = 0.0) -> None:
        self.timer = timer
        self.speed = speed
        self._t = start
        self._since = timer.now()
        self._holds: set[str] = set()
        self._sleepers: set[asyncio.Event] = set()

    def now(self) -> float:
        if self._holds:
            return self._t
        return self._t + (self.timer.now() - self._since) * self.speed

    def hold(self, why: str) -> None:
        self._t = self.now()
        self._holds.add(why)

    def release(self, why: str) -> None:
        if why in self._holds:
            self._holds.remove(why)
            self._since = self.timer.now()
            for sleeper in self._sleepers:
                sleeper.set()

    def reached(self, t: float) -> bool:
        """Nothing falls due while the clock is held."""
        return not self._holds and (t - self.now()) / self.speed <= _CLOSE_ENOUGH

    async def sleep_until(self, t: float) -> None:
        while not self.reached(t):
            await self.doze(t, asyncio.Event())

    async def doze(self, t: float, wake: asyncio.Event) -> None:
        """Sleep until `t` or until `wake` is set. It can end early, so check the time again."""
        left = _LONGEST_SLEEP if self._holds else (t - self.now()) / self.speed
        cancel = self.timer.call_later(min(left, _LONGEST_SLEEP), wake.set)
        self._sleepers.add(wake)
        try:
            await wake.wait()
        finally:
            self._sleepers.discard(wake)
            cancel()
        wake.clear()


async def real_sleep(timer: Timer, seconds: float) -> None:
    await Clock(timer, 1.0).sleep_until(seconds)
