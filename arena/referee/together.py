"""Runs tasks side by side, so that the first failure ends them all and is raised as itself."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    tasks = [asyncio.ensure_future(one) for one in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await _end(tasks)


async def beside(main: Awaitable[T], *background: Awaitable[object]) -> T:
    """The result of `main`. The background is ended with it, and its failure ends `main`."""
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
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
