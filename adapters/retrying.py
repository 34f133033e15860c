"""Retries a call that is safe to repeat when the platform fails for a moment."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from adapters.chat import InDoubtError, UnavailableError

T = TypeVar("T")

_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # real seconds
_LONGEST_WAIT = 60.0


async def with_retries(
    call: Callable[[], Awaitable[T]], waits: Iterable[float] = _WAITS, *, in_doubt: bool = False
) -> T:
    """Try again after each of `waits`. With `in_doubt`, also when a try may have taken effect."""
    for wait in waits:
        try:
            return await call()
        except UnavailableError as error:
            await asyncio.sleep(min(error.retry_after or wait, _LONGEST_WAIT))
        except InDoubtError:
            if not in_doubt:
                raise
            await asyncio.sleep(wait)
    return await call()
