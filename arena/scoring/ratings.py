"""Ratings from tournaments in which not everybody played. docs/league.md explains the method.

A score is taken to be the agent's strength, plus how easy the tournament was, plus luck. A plain
mean would reward an agent for turning up on easy days, and a mean of places for meeting weak
rivals. So strengths and easiness are fitted together by least squares, and tournaments are
compared through the agents that played in both. Where no agent links two tournaments, they are
taken to be equally easy.

The strengths are eliminated from the equations, which leaves one unknown for each tournament.
Callers pass a few dozen tournaments at most, so plain Python solves that in milliseconds.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from arena.scoring.season.paired import critical_t

# Each tournament is fitted as if this many more agents had found it of ordinary difficulty.
ORDINARY_WEIGHT = 0.25
# An agent's own spread is blended with everyone's, which counts as this many tournaments.
POOLED_WEIGHT = 4

Matrix = list[list[float]]


class Rating(NamedTuple):
    value: float  # the score to expect in the average one of these tournaments
    margin: float | None  # half of the 95% interval; None until there is a spread to measure
    played: int

    @property
    def interval(self) -> tuple[float, float]:
        return self.value - (self.margin or 0), self.value + (self.margin or 0)


def ratings(tournaments: Sequence[Mapping[str, float]]) -> dict[str, Rating]:
    """Each tournament gives its players' scores."""
    scores: dict[str, dict[int, float]] = defaultdict(dict)  # by agent and tournament's index
    for index, tournament in enumerate(tournaments):
        for agent, score in tournament.items():
            scores[agent][index] = score
    count = len(tournaments)
    easiness, inverse = _easiness(list(scores.values()), count)
    adjusted = {a: [s - easiness[i] for i, s in own.items()] for a, own in scores.items()}
    strengths = {agent: fmean(own) for agent, own in adjusted.items()}
    squares = {a: sum((s - strengths[a]) ** 2 for s in own) for a, own in adjusted.items()}
    repeats = sum(len(own) - 1 for own in scores.values())
    freedom = repeats - sum(1 - ORDINARY_WEIGHT * inverse[i][i] for i in range(count))

    def margin(agent: str) -> float | None:
        if freedom < 1:
            return None
        own = scores[agent]
        own_freedom, borrowed = (len(own) - 1) * freedom / repeats, min(POOLED_WEIGHT, freedom)
        pooled = sum(squares.values()) / freedom
        variance = (squares[agent] + borrowed * pooled) / (own_freedom + borrowed)
        # The margin is wider for an agent that missed tournaments, since the easiness of those that
        # it played is uncertain too.
        weights = [(index in own) / len(own) - 1 / count for index in range(count)]
        doubt = _dot(weights, [_dot(row, weights) for row in inverse])
        t = critical_t(0.05, int(min(own_freedom + borrowed, freedom)))
        return t * math.sqrt(variance * (1 / len(own) + doubt))

    return {
        agent: Rating(strength + fmean(easiness), margin(agent), len(scores[agent]))
        for agent, strength in strengths.items()
    }


def _easiness(scores: Sequence[Mapping[int, float]], count: int) -> tuple[list[float], Matrix]:
    """Points by which each tournament was easier than usual, and the inverse of the equations."""
    equations = [[ORDINARY_WEIGHT * (i == j) for j in range(count)] for i in range(count)]
    surpluses = [0.0] * count
    for own in scores:
        mean = fmean(own.values())
        for index, score in own.items():
            surpluses[index] += score - mean
            equations[index][index] += 1
            for other in own:
                equations[index][other] -= 1 / len(own)
    inverse = _inverse(equations)
    return [_dot(row, surpluses) for row in inverse], inverse


def _inverse(matrix: Matrix) -> Matrix:
    """Gauss-Jordan elimination. The matrix is positive definite, so no pivot is zero."""
    size = len(matrix)
    rows = [[*row, *(float(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for column in range(size):
        pivot = [value / rows[column][column] for value in rows[column]]
        rows = [[a - row[column] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[column] = pivot
    return [row[size:] for row in rows]


def _dot(first: Sequence[float], second: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(first, second, strict=True))
