"""Fits the ranker's weights by AdaGrad on the chance of the labelled value."""

import random
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from math import inf, sqrt

from arena.reading.truth.belief import Truth, same, terms_of
from arena.reading.truth.features import Scene
from arena.reading.truth.premises import given_belief
from arena.reading.truth.ranker import Candidate, Weights, candidates, is_close
from arena.reading.truth.reply import parse
from arena.reading.truth.verdict import by_rules

from .composing import Example

_EPOCHS = 6
_AVERAGED = 4
_RATE = 0.12
# What the rules found is strong evidence; a single word nearby is weak, and easy to overfit.
_RATES = {"pair": 0.4, "setting": 0.25, "none": 0.2, "lead words": 0.05, "tail words": 0.05}
_DECAY = 0.003
_SMALLEST = 0.02
_SHORTLIST = 12


def fitted(examples: Iterable[Example]) -> Weights:
    scenes = [(_scene(example), example.label) for example in examples]
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    squares: dict[tuple[str, str], float] = defaultdict(lambda: 0.3)
    chance = random.Random(0)
    mean: dict[tuple[str, str], float] = defaultdict(float)
    for epoch in range(_EPOCHS):
        chance.shuffle(scenes)
        for scene, label in scenes:
            found = candidates(scene, weights, _SHORTLIST, margin=inf)
            for (table, name), slope in _gradient(scene, found, label).items():
                squares[table, name] += slope**2
                step = (slope - _DECAY * weights[table][name]) / sqrt(squares[table, name])
                weights[table][name] += step * _RATES.get(table, _RATE)
        for table, name in squares if epoch >= _EPOCHS - _AVERAGED else ():
            mean[table, name] += weights[table][name] / _AVERAGED
    kept: dict[str, dict[str, float]] = {table: {} for table in sorted(weights)}
    for (table, name), weight in sorted(mean.items()):
        if abs(weight) >= _SMALLEST:
            kept[table][name] = round(weight, 2)
    return kept


def _scene(example: Example) -> Scene:
    asked = given_belief(example.ask).statement
    read, is_asked = parse(example.reply, example.premises, terms_of(asked)), partial(same, asked)
    return Scene(read, by_rules(read, is_asked), is_asked)


def _gradient(
    scene: Scene, found: list[Candidate], label: Truth | None
) -> dict[tuple[str, str], float]:
    """A value may stand in several places, and the label does not say which one is meant."""
    right = sum(one.chance for one in found if is_close(one.truth, label))
    slopes: dict[tuple[str, str], float] = defaultdict(float)
    for one in found if 0 < right < 0.998 else ():
        slope = one.chance * (is_close(one.truth, label) / right - 1)
        if abs(slope) < 0.001:
            continue
        named = scene.whole
        if one.figures:
            f, c = one.figures
            named = [("f", f.form), ("c", c.form), *f.setting, *c.setting, *scene.pair(f, c)]
        for table, names in named:
            for name in names:
                slopes[table, name] += slope
    return slopes
