"""The gap between two sides over the tournaments that both played, and what it shows.

A gap gets a paired t test. Gaps that are looked at together form a family, whose p-values are
corrected by Holm's method, so that looking at many does not produce false findings. For a gap
that is still open, the family is tested again as if more tournaments had gone the same way, which
tells how many more it would take.

Student's t distribution is computed by its finite series for whole degrees of freedom.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Literal, NamedTuple

from arena.log.entries import Frozen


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


RISK = 0.05  # of a false finding, in a whole family of gaps
FEWEST = 3  # tournaments; two say almost nothing of the noise
NEGLIGIBLE = 0.025  # of the points on offer
TINY = 1e-9
MORE = (
    1,
    2,
    3,
    4,
    5,
    6,
    8,
    10,
    15,
    20,
    30,
    50,
)  # further tournaments that are tried

Series = Mapping[int, float]  # points by tournament
Finding = Literal["ahead", "behind", "level", "too_few", "never_met"]


class Side(NamedTuple):
    name: str
    points: Series


class Gap(Frozen):
    """`first` minus `second`. The finding is corrected for the family, and the interval is not."""

    first: str
    second: str
    tournaments: int
    mean: float | None = None
    interval: tuple[float, float] | None = None
    p: float | None = None
    holm_p: float | None = None
    finding: Finding = "too_few"
    # About how many more tournaments would settle it, if its size and noise stayed as they are.
    more: int | None = None

    @property
    def is_clear(self) -> bool:
        return self.finding in ("ahead", "behind")


def less(first: Series, second: Series) -> dict[int, float]:
    return {number: first[number] - second[number] for number in first if number in second}


def gaps(pairs: Sequence[tuple[Side, Side]], out_of: float) -> tuple[Gap, ...]:
    """One family of comparisons, corrected together."""
    family = _corrected([gap(first, second) for first, second in pairs], out_of)
    unsettled = {
        n for n, one in enumerate(family) if one.finding == "too_few" and one.p is not None
    }
    for more in MORE:
        if not unsettled:
            break
        later = _corrected([_after(more, one) for one in family], out_of)
        for n in [n for n in unsettled if later[n].finding != "too_few"]:
            family[n] = family[n].model_copy(update={"more": more})
            unsettled.remove(n)
    return tuple(family)


def gap(first: Side, second: Side) -> Gap:
    differences = list(less(first.points, second.points).values())
    count = len(differences)
    bare = Gap(first=first.name, second=second.name, tournaments=count)
    if not count:
        return bare.model_copy(update={"finding": "never_met"})
    mean = fmean(differences)
    if count < FEWEST:
        return bare.model_copy(update={"mean": mean})
    error = math.sqrt(sum((d - mean) ** 2 for d in differences) / (count - 1) / count)
    return _tested(bare, mean, error, count)


def _tested(one: Gap, mean: float, error: float, count: int) -> Gap:
    """`error` is the standard error of the mean."""
    if error < TINY:
        # With no noise t is infinite and would claim certainty. The sign test does not.
        p = 1.0 if abs(mean) < TINY else 0.5 ** (count - 1)
        return one.model_copy(update={"mean": mean, "p": p})
    reach = critical_t(RISK, count - 1) * error
    p = two_sided_p(mean / error, count - 1)
    return one.model_copy(update={"mean": mean, "interval": (mean - reach, mean + reach), "p": p})


def _after(more: int, one: Gap) -> Gap:
    """The gap after more tournaments with the same mean and standard deviation."""
    if one.p is None or one.mean is None:
        return one
    played = one.tournaments
    error = (one.interval[1] - one.mean) / critical_t(RISK, played - 1) if one.interval else 0.0
    return _tested(one, one.mean, error * math.sqrt(played / (played + more)), played + more)


def _corrected(family: Sequence[Gap], out_of: float) -> list[Gap]:
    corrected = iter(holm([one.p for one in family if one.p is not None]))
    return [one if one.p is None else _found(one, next(corrected), out_of) for one in family]


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's step-down correction, in the order given."""
    corrected, highest = [1.0] * len(ps), 0.0
    for step, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        highest = max(highest, (len(ps) - step) * ps[index])
        corrected[index] = min(1.0, highest)
    return corrected


def _found(one: Gap, holm_p: float, out_of: float) -> Gap:
    mean, finding = one.mean or 0.0, "too_few"
    widest = max(map(abs, one.interval)) if one.interval else abs(mean)
    if holm_p < RISK:
        finding = "ahead" if mean > 0 else "behind"
    elif widest < (NEGLIGIBLE * out_of if one.interval else TINY):
        finding = "level"
    return one.model_copy(update={"holm_p": holm_p, "finding": finding})
