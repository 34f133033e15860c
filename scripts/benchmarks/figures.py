"""How the benchmarks of the site print a set of timings."""

import statistics
from collections.abc import Sequence


def spread(seconds: Sequence[float]) -> str:
    p99 = statistics.quantiles(seconds, n=100, method="inclusive")[98]
    figures = {"median": statistics.median(seconds), "p99": p99, "worst": max(seconds)}
    return ", ".join(f"{name} {1000 * value:.1f} ms" for name, value in figures.items())
