"""Weighs the clues, and finds the likeliest set of flags and its probability.

A set scores the sum of its claims' scores, plus a score for its size. `scripts/train_flags.py`
fits the weights.
"""

import json
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, repeat
from math import exp, fsum
from operator import add
from pathlib import Path

from arena.reading.flags.clues import STANDINGS, Clues

WEIGHTS = Path(__file__).with_name("weights.json")
_SIZES = ("size 0", "size 1", "size 2", "size 3", "size 4 or more")
_CHANGES = ("fewer than spoken", "as spoken", "one more", "several more")
COLUMNS = (*STANDINGS, *_SIZES, *_CHANGES)
_COLUMN = {name: i for i, name in enumerate(COLUMNS)}
# Keeps every probability short of 0 and 1.
_BOUND = 30.0


@dataclass(frozen=True, slots=True)
class Model:
    """A clue about a claim has one weight. A clue about the reply has one for each of COLUMNS."""

    of_claim: dict[str, float]
    of_reply: dict[str, list[float]]

    def weigh(self, clues: Clues) -> tuple[frozenset[int], float]:
        rows = [self.of_reply[clue] for clue in sorted(clues.of_reply & self.of_reply.keys())]
        columns: list[float] = list(map(sum, zip(*rows, strict=True)))
        scores = [columns[_COLUMN[standing]] for standing in clues.standings]
        for claim, found in clues.of_claim.items():
            scores[claim - 1] += fsum(map(self.of_claim.get, found, repeat(0.0)))
        sizes = [
            columns[size] + columns[change]
            for size, change in size_columns(len(scores), clues.spoken_flags)
        ]
        flags, probability = likeliest(scores, sizes)
        # A flag may be missing, but nothing says which of the absent claims it is.
        traced = frozenset(claim for claim in flags if clues.standings[claim - 1] != "absent")
        return traced, probability if traced == flags else 0.0


@cache
def trained() -> Model:
    return Model(**json.loads(WEIGHTS.read_text("utf-8")))


@cache
def size_columns(count: int, spoken_flags: int) -> list[tuple[int, int]]:
    """The two columns that score each size of set, from none to `count`."""
    return [
        (_COLUMN[_SIZES[min(size, 4)]], _COLUMN[_CHANGES[min(max(size - spoken_flags, -1), 2) + 1]])
        for size in range(count + 1)
    ]


def likeliest(scores: list[float], sizes: list[float]) -> tuple[frozenset[int], float]:
    """`sizes` scores each size of set, from no flags to all."""
    ranked = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
    bounded = [max(-_BOUND, min(scores[claim], _BOUND)) for claim in ranked]
    totals = list(map(add, accumulate(bounded, initial=0.0), sizes))
    best = totals.index(max(totals))
    chances = [1.0] + [0.0] * len(scores)  # of each size, were the claims flagged independently
    own = 1.0
    for rank, score in enumerate(bounded):
        flag = 1 / (1 + exp(-score))
        clear = 1 - flag
        for size in range(rank + 1, 0, -1):
            chances[size] = chances[size] * clear + chances[size - 1] * flag
        chances[0] *= clear
        own *= flag if rank < best else clear
    whole = sum(
        chance * exp(size - sizes[best]) for chance, size in zip(chances, sizes, strict=True)
    )
    return frozenset(claim + 1 for claim in ranked[:best]), own / whole if own else 0.0
