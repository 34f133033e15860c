"""The gap between two sides over the tournaments that both played, and what it shows.

A gap gets a paired t test. Gaps that are looked at together form a family, whose p-values are
corrected by Holm's method, so that looking at many does not produce false findings. For a gap
that is still open, the family is tested again as if more tournaments had gone the same way, which
tells how many more it would take.

Student's t distribution is computed by its finite series for whole degrees of freedom.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache, partial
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
MORE = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50)  # the numbers of further tournaments to try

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


def differences_of(first: Series, second: Series) -> dict[int, float]:
    return {number: first[number] - second[number] for number in first if number in second}


def gaps(pairs: Sequence[tuple[Side, Side]], out_of: float) -> tuple[Gap, ...]:
    """One family of comparisons, corrected together."""
    family = _corrected([gap(*pair) for pair in pairs], out_of)
    for more in MORE:
        if not any(map(_is_open, family)):
            break
        later = _corrected([gap(*pair, more=more) for pair in pairs], out_of)
        for n, one in enumerate(family):
            if _is_open(one) and not _is_open(later[n]):
                family[n] = one.model_copy(update={"more": more})
    return tuple(family)


def _is_open(one: Gap) -> bool:
    """Whether the gap is unclear, and no number of further tournaments is known to settle it."""
    return one.finding == "too_few" and one.p is not None and one.more is None


def gap(first: Side, second: Side, *, more: int = 0) -> Gap:
    """One gap alone, as it would be after `more` tournaments with the same mean and noise."""
    differences = list(differences_of(first.points, second.points).values())
    played, count = len(differences), len(differences) + more
    this_gap = partial(Gap, first=first.name, second=second.name, tournaments=played)
    if not played:
        return this_gap(finding="never_met")
    mean = fmean(differences)
    if played < FEWEST:
        return this_gap(mean=mean)
    error = math.sqrt(sum((d - mean) ** 2 for d in differences) / (played - 1) / count)
    if error < TINY:
        # With no noise t is infinite and would claim certainty. The sign test does not.
        return this_gap(mean=mean, p=1.0 if abs(mean) < TINY else 0.5 ** (count - 1))
    margin, p = critical_t(RISK, count - 1) * error, two_sided_p(mean / error, count - 1)
    return this_gap(mean=mean, interval=(mean - margin, mean + margin), p=p)


def _corrected(family: Sequence[Gap], out_of: float) -> list[Gap]:
    corrected = iter(holm([one.p for one in family if one.p is not None]))
    return [g if g.p is None else _with_finding(g, next(corrected), out_of) for g in family]


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's step-down correction, in the order given."""
    corrected, highest = [1.0] * len(ps), 0.0
    for step, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        highest = max(highest, (len(ps) - step) * ps[index])
        corrected[index] = min(1.0, highest)
    return corrected


def _with_finding(one: Gap, holm_p: float, out_of: float) -> Gap:
    mean, finding = one.mean or 0.0, "too_few"
    widest = max(map(abs, one.interval)) if one.interval else abs(mean)
    if holm_p < RISK:
        finding = "ahead" if mean > 0 else "behind"
    elif widest < (NEGLIGIBLE * out_of if one.interval else TINY):
        finding = "level"
    return one.model_copy(update={"holm_p": holm_p, "finding": finding})
