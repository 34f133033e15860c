"""Train the stance reader's linear model and write its weights.

Usage: python scripts/train_stance.py FOLDER

FOLDER holds stance.jsonl and stance_extra.jsonl. Needs scipy, from the `dev` extra.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from pathlib import Path

import numpy as np
from labelled_replies import Row, real_stances, written_traps
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from arena.reading.stance.model import WEIGHTS_FILE, Features
from arena.reading.stance.study import study

CREDIT = (
    "Trained on replies from petergpt/bullshit-benchmark (MIT) and "
    "Mzcassim/LLM-geometric-hallucination (MIT), model-labelled by those projects' judge panels, "
    "and on model-written, model-labelled chat replies."
)
# A feature must serve several questions, or the model would learn their topics.
MIN_QUESTIONS = 3
PENALTY = 1.2
RULE_SCALE = 0.4
MIN_WEIGHT = 0.01

Example = tuple[Features, bool]


def train(rows: Sequence[Row]) -> dict[str, float]:
    """Weights for the log odds that a reply denies."""
    examples: list[Example] = []
    questions = defaultdict(set)
    for row in rows:
        if studied := study(row["reply"], row["question"]):
            examples.append((studied.features, row["label"] == "deny"))
            for name in studied.features:
                questions[name].add(row["question"])
    names = sorted(name for name, asked in questions.items() if len(asked) >= MIN_QUESTIONS)
    scales = _scales(names, examples)
    weights = zip(scales, _fit(examples, scales), strict=True)
    scaled = {name: round(float(weight) * scales[name], 2) for name, weight in weights}
    return {name: weight for name, weight in scaled.items() if abs(weight) > MIN_WEIGHT}


def _scales(names: Sequence[str], examples: Sequence[Example]) -> dict[str, float]:
    """The penalty spares a feature the more, the more lopsided its counts are."""
    sizes = Counter(denies for _, denies in examples)
    counts = Counter((name, denies) for found, denies in examples for name in found)

    def scale(name: str) -> float:
        deny, other = (
            counts[name, side] / sizes[side] + 1 / len(examples) for side in (True, False)
        )
        lopsided = abs(log(deny / other)) ** 0.7
        return RULE_SCALE * max(lopsided, 1) if name.startswith(":") else lopsided

    return {name: scale(name) for name in names}


def _fit(examples: Sequence[Example], scales: dict[str, float]) -> list[float]:
    """Logistic regression with an L2 penalty, in which both sides weigh the same."""
    column = {name: n for n, name in enumerate(scales)}
    cells = [
        (value * scales[name], n, column[name])
        for n, (found, _) in enumerate(examples)
        for name, value in found.items()
        if name in column
    ]
    values, rows, columns = zip(*cells, strict=True)
    table = csr_array((values, (rows, columns)), shape=(len(examples), len(column)))
    side = np.array([1 if denies else -1 for _, denies in examples])
    share = 1 / (1 + side * side.mean())

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margin = side * (table @ weights)
        slope = PENALTY * weights - table.T @ (share * side * expit(-margin))
        return share @ np.logaddexp(0, -margin) + PENALTY * weights @ weights / 2, slope

    return list(minimize(loss, np.zeros(len(column)), jac=True, method="L-BFGS-B").x)


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    weights = train(real_stances(Path(sys.argv[1])) + written_traps("stance_training/*"))
    WEIGHTS_FILE.write_text(json.dumps({"credit": CREDIT, "weights": weights}) + "\n", "utf-8")
    print(f"{len(weights)} weights written to {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
