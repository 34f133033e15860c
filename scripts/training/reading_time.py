"""How long a reader takes, in processor time."""

import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from statistics import median

from labelled_replies import Row

TIMED_REPLIES = 2_000
RUNS = 7


def seconds(read: Callable[[Row], object], rows: Sequence[Row]) -> float:
    start = time.process_time()
    for row in rows:
        read(row)
    return time.process_time() - start


def usual_time(read: Callable[[Row], object], rows: Sequence[Row]) -> str:
    """The median and the range of several runs, since one run can be a quarter off."""
    replies = list(islice(cycle(rows), TIMED_REPLIES))
    times = [seconds(read, replies) for _ in range(RUNS)]
    return f"{median(times):.2f} s ({min(times):.2f} to {max(times):.2f})"
