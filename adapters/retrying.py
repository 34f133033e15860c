"""Rides out a platform's hiccup on a call that is safe to repeat."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from adapters.chat import UnavailableError

T = TypeVar("T")

_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # real seconds
_LONGEST_WAIT = 60.0


async def with_retries(call: Callable[[], Awaitable[T]]) -> T:
    for wait in _WAITS:
        try:
            return await call()
        except UnavailableError as error:
            await asyncio.sleep(min(error.retry_after or wait, _LONGEST_WAIT))
    return await call()
