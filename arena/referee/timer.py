"""Real time behind a small interface, so that tests can put virtual time in its place."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Protocol

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.asyncio import AsyncIOScheduler


class Timer(Protocol):
    def now(self) -> float:
        """Monotonic seconds."""

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Callable[[], None]:
        """Return the function that cancels the call."""


class SchedulerTimer:
    """APScheduler follows the wall clock, so whoever it wakes must look at `now` again."""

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
            misfire_grace_time=None,  # or a job that is a second late is dropped
        )

        def cancel() -> None:
            with suppress(JobLookupError):
                job.remove()

        return cancel


@contextmanager
def scheduler_timer() -> Iterator[Timer]:
    """To be entered on a running event loop."""
    scheduler = AsyncIOScheduler(timezone=UTC)
    scheduler.start()
    try:
        yield SchedulerTimer(scheduler)
    finally:
        scheduler.shutdown(wait=False)


async def _on_the_loop(callback: Callable[[], object]) -> None:
    """APScheduler would run a plain function in a thread."""
    callback()
