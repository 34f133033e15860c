"""How often the report's intervals and rank ranges hold the truth, on simulated agents.

An agent answers 42 items a tournament, each rightly with a known chance. A tournament is easier
or harder for everyone at once.
"""

import random
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from arena.scoring.season.paired import Side, gaps

ITEMS, OUT_OF = 42, 600
DIFFICULTY = 0.1  # the most by which a tournament moves everyone's chance
FIELDS = {"unequal": (0.8, 0.65, 0.5, 0.5), "equal": (0.6, 0.6, 0.6, 0.6)}


class Rates(NamedTuple):
    covered: list[float]  # for each pair, the share of seasons whose interval held the true gap
    misled: float  # the share of seasons with any clear gap that is not true
    found: float  # the share of seasons in which the widest true gap was clear


def play(strengths: Sequence[float], tournaments: int, chance: random.Random) -> list[Side]:
    shifts = [chance.uniform(-DIFFICULTY, DIFFICULTY) for _ in range(tournaments)]

    def total(strength: float) -> float:
        return OUT_OF * sum(chance.random() < strength for _ in range(ITEMS)) / ITEMS

    return [
        Side(str(seat), {n: total(strength + shift) for n, shift in enumerate(shifts)})
        for seat, strength in enumerate(strengths)
    ]


def measure(strengths: Sequence[float], tournaments: int, seasons: int, seed: int) -> Rates:
    """A gap that is given no interval counts as not covered."""
    chance = random.Random(seed)
    truths = [OUT_OF * (first - second) for first, second in combinations(strengths, 2)]
    covered, misled, found = [0] * len(truths), 0, 0
    for _ in range(seasons):
        family = gaps(list(combinations(play(strengths, tournaments, chance), 2)), OUT_OF)
        wrong = False
        for n, (gap, truth) in enumerate(zip(family, truths, strict=True)):
            covered[n] += bool(gap.interval and gap.interval[0] <= truth <= gap.interval[1])
            wrong |= {"ahead": truth <= 0, "behind": truth >= 0}.get(gap.finding, False)
        misled += wrong
        found += max(truths) > 0 and family[truths.index(max(truths))].finding == "ahead"
    return Rates([count / seasons for count in covered], misled / seasons, found / seasons)
