"""The gap between two sides over the tournaments that both played, and what it shows."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from arena.log.entries import Frozen
from arena.scoring.season.student import critical_t, two_sided_p

RISK = 0.05  # of a false finding, in a whole family of gaps
FEWEST = 3  # tournaments; two say almost nothing of the noise
NEGLIGIBLE = 0.025  # of the points on offer
TINY = 1e-9

Series = Mapping[int, float]  # points by tournament
Finding = Literal["ahead", "behind", "level", "too_few", "never_met"]


class Side(NamedTuple):
    name: str
    points: Series


class Gap(Frozen):
    """`first` less `second`. The interval stands alone; the finding allows for the family."""

    first: str
    second: str
    tournaments: int
    mean: float | None = None
    interval: tuple[float, float] | None = None
    p: float | None = None
    holm_p: float | None = None
    finding: Finding = "too_few"

    @property
    def is_clear(self) -> bool:
        return self.finding in ("ahead", "behind")


def less(first: Series, second: Series) -> dict[int, float]:
    return {number: first[number] - second[number] for number in first if number in second}


def gaps(pairs: Sequence[tuple[Side, Side]], out_of: float) -> tuple[Gap, ...]:
    """One family of comparisons, corrected together."""
    family = [gap(first, second) for first, second in pairs]
    corrected = iter(holm([one.p for one in family if one.p is not None]))
    return tuple(one if one.p is None else _found(one, next(corrected), out_of) for one in family)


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
    if error < TINY:
        # With no noise t is infinite and would claim certainty. The sign test does not.
        p = 1.0 if abs(mean) < TINY else 0.5 ** (count - 1)
        return bare.model_copy(update={"mean": mean, "p": p})
    reach = critical_t(RISK, count - 1) * error
    p = two_sided_p(mean / error, count - 1)
    return bare.model_copy(update={"mean": mean, "interval": (mean - reach, mean + reach), "p": p})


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
