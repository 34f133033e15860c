"""A log-linear model that weighs every pair of figures in a reply, and no value at all.

`python -m arena.reading.truth.training` writes the weights.
"""

import json
from collections.abc import Mapping
from functools import cache
from heapq import nlargest
from math import exp
from pathlib import Path
from typing import NamedTuple

from arena.reading.truth.belief import Truth
from arena.reading.truth.features import Features, Scene, Seen

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Weights = Mapping[str, Mapping[str, float]]

_SHORTLIST = 4
_MARGIN = 7.0
_NEGLIGIBLE = 0.002
_TOLERANCE = 0.0005


class Candidate(NamedTuple):
    """A frequency and a confidence, or no value."""

    truth: Truth | None
    figures: tuple[Seen, ...]
    chance: float


def candidates(
    scene: Scene, weights: Weights, shortlist: int = _SHORTLIST, margin: float = _MARGIN
) -> list[Candidate]:
    """Only the best few figures for each role are paired, which keeps the work linear."""
    settings = [_score(weights, seen.setting) for seen in scene.figures]

    def best_as(role: str) -> list[tuple[float, int]]:
        forms = (_score(weights, [(role, seen.form)]) for seen in scene.figures)
        best = nlargest(shortlist, ((form + settings[i], i) for i, form in enumerate(forms)))
        return [(score, i) for score, i in best if score > best[0][0] - margin]

    scored: list[tuple[tuple[Seen, ...], float]] = [((), _score(weights, scene.whole))]
    confidences = best_as("c")
    for f_score, i in best_as("f"):
        for c_score, j in confidences:
            if i != j:
                pair = scene.figures[i], scene.figures[j]
                scored.append((pair, f_score + c_score + _score(weights, scene.pair(*pair))))
    top = max(score for _, score in scored)
    total = sum(exp(score - top) for _, score in scored)
    return [Candidate(_truth(pair), pair, exp(score - top) / total) for pair, score in scored]


def best_candidate(scene: Scene, weights: Weights) -> Candidate:
    """The likeliest value, with the chances of all the places where it stands."""
    likely = [one for one in candidates(scene, weights) if one.chance > _NEGLIGIBLE]
    chance, _, index = max(
        (sum(other.chance for other in likely if is_close(one.truth, other.truth)), one.chance, i)
        for i, one in enumerate(likely)
    )
    return likely[index]._replace(chance=chance)


def is_close(first: Truth | None, second: Truth | None) -> bool:
    if first is None or second is None:
        return first is second
    return max(abs(first.f - second.f), abs(first.c - second.c)) <= _TOLERANCE


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights


def _truth(pair: tuple[Seen, ...]) -> Truth | None:
    return Truth(pair[0].figure.value, pair[1].figure.value) if pair else None


def _score(weights: Weights, features: Features) -> float:
    score = 0.0
    for table, names in features:
        weight_of = weights[table].get
        for name in names:
            score += weight_of(name, 0.0)
    return score
