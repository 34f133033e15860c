"""Real time, and tournament time on top of it.

A `Timer` gives real time. Live play uses the one on APScheduler, and a simulation the plain one,
which follows its event loop's virtual time. The `Clock` gives tournament time: monotonic,
multiplied by the speed, and stopped while anything holds it, such as a pause or an outage.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.asyncio import AsyncIOScheduler

# These are real seconds.
_BACKSTOP = 0.5  # the event loop makes a call itself if APScheduler is this late with it
_CLOSE_ENOUGH = 0.0005  # a time that is this near counts as reached
_LONGEST_SLEEP = 30.0


class Timer:
    def now(self) -> float:
        """Monotonic seconds."""
        return asyncio.get_running_loop().time()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Callable[[], None]:
        """Return a function that cancels the call."""
        return asyncio.get_running_loop().call_later(seconds, callback).cancel


class SchedulerTimer(Timer):
    """A timer on APScheduler.

    APScheduler follows the wall clock, so a call can come early. A call that is not cancelled
    comes a second time, from the backstop.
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
        cancel_backstop = super().call_later(seconds + _BACKSTOP, callback)

        def cancel() -> None:
            cancel_backstop()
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


class Clock:
    def __init__(self, timer: Timer, speed: float, start: float = 0.0) -> None:
        self.timer = timer
        self.speed = speed
        self._t = start  # the tournament time at which the clock last started or stopped
        self._since = timer.now()  # the real time at which it last started
        self._holds: set[str] = set()  # the reasons for which it is stopped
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
        """Whether it is time `t` or later. While the clock is held, no time counts as reached."""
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
