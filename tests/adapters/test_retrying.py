import asyncio
import math

import pytest

from adapters.chat import InDoubtError, UnavailableError
from adapters.retrying import with_retries
from arena.simulation import run_virtual


def seconds_to_get_past(*errors, **options):
    left = list(errors)

    async def call():
        if left:
            raise left.pop(0)
        return asyncio.get_running_loop().time()

    async def timed():
        start = asyncio.get_running_loop().time()
        return await with_retries(call, (1, 2), **options) - start

    return run_virtual(timed())


@pytest.mark.parametrize(
    ("asked", "options", "waited"),
    [(None, {}, 1), (0, {}, 1), (300, {}, 60), (300, {"longest_wait": math.inf}, 300)],
)
def test_an_error_may_say_how_long_to_wait(asked, options, waited):
    assert seconds_to_get_past(UnavailableError("busy", asked), **options) == pytest.approx(waited)


def test_only_the_named_errors_are_retried_and_only_while_waits_remain():
    doubt = InDoubtError("perhaps")
    assert seconds_to_get_past(doubt, doubt, errors=(InDoubtError,)) == pytest.approx(3)
    with pytest.raises(InDoubtError):
        seconds_to_get_past(doubt)
    with pytest.raises(InDoubtError):
        seconds_to_get_past(doubt, doubt, doubt, errors=(InDoubtError,))
