"""A log-linear model that weighs every pair of figures in a reply, and no value at all.

`python scripts/train_truth.py` writes the weights.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import exp
from pathlib import Path

from arena.reading.truth.belief import Truth
from arena.reading.truth.features import Features, Scene, Seen

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Weights = Mapping[str, Mapping[str, float]]

_SHORTLIST = 4
_MARGIN = 7.0
_NEGLIGIBLE = 0.002
_TOLERANCE = 0.0005
_STEPS = 1e9


@dataclass(slots=True)
class Candidate:
    """A frequency and a confidence, or no value."""

    figures: tuple[Seen, ...]
    chance: float

    @property
    def truth(self) -> Truth | None:
        pair = self.figures
        return Truth(pair[0].figure.value, pair[1].figure.value) if pair else None


def candidates(
    scene: Scene, weights: Weights, shortlist: int = _SHORTLIST, margin: float = _MARGIN
) -> list[Candidate]:
    """Only the best few figures for each role are paired, or the work would be quadratic."""
    settings = [_score(weights, seen.setting) for seen in scene.figures]

    def best_as(role: str) -> list[tuple[float, int]]:
        weight_of = weights[role].get
        scores = [
            (sum(filter(None, map(weight_of, seen.form))) + settings[i], i)
            for i, seen in enumerate(scene.figures)
        ]
        best = sorted(scores, reverse=True)[:shortlist]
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
    return [Candidate(pair, exp(score - top) / total) for pair, score in scored]


def best_candidate(scene: Scene, weights: Weights) -> Candidate:
    """The likeliest value, with the chances of all the places where it stands."""
    likely = [one for one in candidates(scene, weights) if one.chance > _NEGLIGIBLE]
    if len(likely) == 1:
        return likely[0]
    values = [(one.truth, one.chance) for one in likely]
    chance, _, index = max(
        (sum(share for other, share in values if is_close(truth, other)), own, i)
        for i, (truth, own) in enumerate(values)
    )
    return Candidate(likely[index].figures, chance)


def is_close(first: Truth | None, second: Truth | None) -> bool:
    if first is None or second is None:
        return first is second
    return max(abs(first.f - second.f), abs(first.c - second.c)) <= _TOLERANCE


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return weights


def _score(weights: Weights, features: Features) -> float:
    """Rounded, as a set's order differs between processes and must not settle a tie."""
    score = 0.0
    for table, names in features:
        known = weights[table]
        for name in names:
            if name in known:
                score += known[name]
    return (score * _STEPS + 0.5) // 1 / _STEPS
