"""Three logistic models over a reply's features. scripts/train_stance.py writes their weights."""

import json
from collections.abc import Mapping
from functools import cache
from itertools import repeat
from operator import mul
from pathlib import Path
from typing import NamedTuple

from arena.reading.stance.features import Features

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Weights = Mapping[str, float]


class Models(NamedTuple):
    """Whether a short reply denies, whether a long one does, and whether an invention doubts."""

    chat_denies: Weights
    essay_denies: Weights
    doubts: Weights


def log_odds(found: Features, weights: Weights) -> float:
    odds: float = sum(map(mul, found.values(), map(weights.get, found, repeat(0.0))))
    return odds


@cache
def shipped_models() -> Models:
    return Models(**json.loads(WEIGHTS_FILE.read_text("utf-8"))["weights"])
