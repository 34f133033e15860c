"""Student's t distribution, by its finite series for whole degrees of freedom."""

import math
from functools import cache


def two_sided_p(t: float, freedom: int) -> float:
    return _beyond(math.atan(abs(t) / math.sqrt(freedom)), freedom)


@cache
def critical_t(p: float, freedom: int) -> float:
    """The t whose two-sided p-value is `p`."""
    low, high = 0.0, math.pi / 2
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if _beyond(middle, freedom) > p else (low, middle)
    return math.tan(low) * math.sqrt(freedom)


def _beyond(angle: float, freedom: int) -> float:
    """The chance that |t| exceeds √freedom · tan(angle)."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    within = math.sin(angle) * series
    return max(0.0, 1 - ((angle + within) * 2 / math.pi if odd else within))
