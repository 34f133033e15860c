"""Train the stance reader's linear models and write their weights.

Usage: python scripts/training/train_stance.py FOLDER

FOLDER holds the real replies, stance.jsonl and stance_extra.jsonl. The model-written ones are in
data/stance_training. Each reply becomes the features that the reader itself would see, and logistic
regression fits one weight to each. This needs scipy, from the `dev` extra.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labelled_replies import Row, real_stances, written_traps
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from arena.reading.stance import WEIGHTS_FILE, Features, Models, analyse

CREDIT = (
    "Trained on replies from petergpt/bullshit-benchmark (MIT) and "
    "Mzcassim/LLM-geometric-hallucination (MIT), model-labelled by those projects' judge panels, "
    "and on model-written, model-labelled replies."
)
# A feature must serve several questions, or the model would learn their topics.
MIN_QUESTIONS = 3
DENIAL_PENALTY = 1.5
DOUBT_PENALTY = 0.7
RULE_SCALE = 0.6
MIN_WEIGHT = 0.035
CHAT, ESSAY, UNUSUAL_ESSAY = SORTS = ("chat", "essay", "unusual essay")


class Example(NamedTuple):
    features: Features
    label: str
    question: str
    sort: str


def examples_of(rows: Iterable[Row]) -> list[Example]:
    examples = []
    for row in rows:
        if analysis := analyse(row["reply"], row["question"]):
            is_lifelike = "set" not in row or row["set"].endswith("_essays")
            essay = ESSAY if is_lifelike else UNUSUAL_ESSAY
            sort = essay if analysis.is_essay else CHAT
            examples.append(Example(analysis.features, row["label"], row["question"], sort))
    return examples


def train(examples: Sequence[Example]) -> Models:
    """Each denial weight is a shared part plus one for the sort of reply.

    Some essays were written to be awkward, and in them a disclaimer leads to an invention far more
    often than in real ones. As a sort of their own they teach the shared part their words, while
    that habit stays in a part that is not shipped.
    """
    denies = _fit(examples, "deny", DENIAL_PENALTY, SORTS)
    inventions = [example for example in examples if example.label != "deny"]
    doubts = _fit(inventions, "hedge", DOUBT_PENALTY, ())
    return Models(denies[CHAT], denies[ESSAY], doubts[""])


def _fit(
    examples: Sequence[Example], label: str, penalty: float, sorts: Sequence[str]
) -> dict[str, dict[str, float]]:
    """Weights for the log odds of the label, by sort. The shared ones have no sort's name."""
    scales = _scales(examples, label)
    table = _table(examples, scales)
    members = [np.array([[example.sort == sort] for example in examples]) for sort in sorts]
    tables = hstack([table, *(table * member for member in members)], format="csr")
    tables.eliminate_zeros()
    side = np.array([1 if example.label == label else -1 for example in examples])
    shared, *own = _regression(tables, side, penalty).reshape(-1, len(scales))
    totals = {"": shared} | {sort: shared + part for sort, part in zip(sorts, own, strict=True)}
    return {sort: _unscaled(weights, scales) for sort, weights in totals.items()}


def _scales(examples: Sequence[Example], label: str) -> dict[str, float]:
    """A feature that comes mostly with one label is scaled up, so the penalty shrinks it less."""
    questions = defaultdict(set)
    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for example in examples:
        counts[example.label == label].update(example.features.keys())
        for name in example.features:
            questions[name].add(example.question)
    sizes = Counter(example.label == label for example in examples)

    def scale(name: str) -> float:
        one, other = (counts[side][name] / sizes[side] + 1 / len(examples) for side in counts)
        lopsided: float = abs(log(one / other)) ** 0.5
        return RULE_SCALE * max(lopsided, 1) if name.startswith(":") else lopsided

    names = sorted(name for name, asked in questions.items() if len(asked) >= MIN_QUESTIONS)
    return {name: scale(name) for name in names}


def _table(examples: Sequence[Example], scales: dict[str, float]) -> csr_array:
    column = {name: n for n, name in enumerate(scales)}
    cells = [
        (value * scales[name], n, column[name])
        for n, example in enumerate(examples)
        for name, value in example.features.items()
        if name in column
    ]
    values, rows, columns = zip(*cells, strict=True)
    return csr_array((values, (rows, columns)), shape=(len(examples), len(column)))


def _regression(table: csr_array, side: np.ndarray, penalty: float) -> np.ndarray:
    """Logistic regression with an L2 penalty, in which both labels have the same total weight."""
    share = 1 / (1 + side * side.mean())

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margin = side * (table @ weights)
        slope = penalty * weights - table.T @ (share * side * expit(-margin))
        return share @ np.logaddexp(0, -margin) + penalty * weights @ weights / 2, slope

    start = np.zeros(table.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-7).x)


def _unscaled(weights: np.ndarray, scales: dict[str, float]) -> dict[str, float]:
    pairs = ((name, float(w) * scales[name]) for name, w in zip(scales, weights, strict=True))
    return {name: round(weight, 2) for name, weight in pairs if abs(weight) > MIN_WEIGHT}


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    rows = real_stances(Path(sys.argv[1])) + written_traps("stance_training/*")
    models = train(examples_of(rows))
    content = {"credit": CREDIT, "weights": models._asdict()}
    WEIGHTS_FILE.write_text(json.dumps(content, separators=(",", ":")) + "\n", "utf-8")
    print(f"{sum(map(len, models))} weights written to {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
