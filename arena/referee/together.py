"""Runs tasks side by side. The first failure cancels the others, and is raised unwrapped."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
CANCEL_AGAIN = 1.0  # real seconds


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    tasks = [asyncio.ensure_future(one) for one in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await _end(tasks)


async def with_background(main: Awaitable[T], *background: Awaitable[object]) -> T:
    """Run `main` with other tasks beside it, and return its result.

    The others are cancelled when `main` ends. If one of them fails, `main` is cancelled.
    """
    task = asyncio.ensure_future(main)
    tasks = [task, *(asyncio.ensure_future(one) for one in background)]
    try:
        pending = set(tasks)
        while not task.done():
            done, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
            for finished in done:
                finished.result()
        return task.result()
    finally:
        await _end(tasks)


async def _end(tasks: Sequence[asyncio.Future[Any]]) -> None:
    """Cancel the tasks again and again until they end. aiohttp can swallow a cancellation."""
    loop = asyncio.get_running_loop()
    again: asyncio.TimerHandle

    def cancel() -> None:
        nonlocal again
        for task in tasks:
            task.cancel()
        again = loop.call_later(CANCEL_AGAIN, cancel)

    cancel()
    try:
        await asyncio.gather(*tasks, return_exceptions=True)
    finally:
        again.cancel()
