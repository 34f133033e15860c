"""Retries a call that is safe to repeat when the other side fails for a moment."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from adapters.chat import UnavailableError

T = TypeVar("T")


async def with_retries(
    call: Callable[[], Awaitable[T]],
    waits: Iterable[float] = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6),
    *,
    errors: tuple[type[Exception], ...] = (UnavailableError,),
    longest_wait: float = 60.0,
) -> T:
    """After one of `errors`, wait for the next of `waits` (in real seconds) and try again.

    An error's own `retry_after` takes the place of that wait, up to `longest_wait`. A zero does
    not, because all the tries would then be spent in one moment.
    """
    for wait in waits:
        try:
            return await call()
        except errors as error:
            asked = getattr(error, "retry_after", None)
            await asyncio.sleep(min(asked, longest_wait) if asked else wait)
    return await call()
