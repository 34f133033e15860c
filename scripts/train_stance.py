"""Train the stance reader's linear model and write its weights.

Usage: python scripts/train_stance.py FOLDER   (needs scikit-learn; see docs/reading.md)
"""

import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from labelled_replies import Row, public_rows, written_traps
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from arena.reading.stance import study
from arena.reading.stance.model import WEIGHTS_FILE

CREDIT = (
    "Trained on replies from petergpt/bullshit-benchmark (MIT) and "
    "Mzcassim/LLM-geometric-hallucination (MIT), model-labelled by those projects' judge panels, "
    "and on model-written, model-labelled chat replies."
)
# A word must serve several questions, or the model would learn their topics.
MIN_QUESTIONS = 4
# The rules' features are scaled up, so that the penalty on large weights spares them.
RULE_SCALE = 2.0
INVERSE_PENALTY = 0.3
MIN_WEIGHT = 0.02


def real_rows(folder: Path) -> list[Row]:
    """Denials and fabrications. The sources' hedge, playing along, is not the games' hedge."""
    rows = public_rows(folder, "stance", "stance_extra")
    return [row for row in rows if row["label"] != "hedge"]


def train(rows: Sequence[Row]) -> dict[str, float]:
    """Weights for the log odds that a reply denies."""
    studied = [(row, found) for row in rows if (found := study(row["reply"], row["question"]))]
    questions = defaultdict(set)
    for row, found in studied:
        for feature in found.features:
            questions[feature].add(row["question"])
    scales = {
        feature: RULE_SCALE if feature.startswith(":") else 1.0
        for feature, asked in questions.items()
        if len(asked) >= MIN_QUESTIONS
    }
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(
        {name: scales[name] for name in found.features if name in scales} for _, found in studied
    )
    model = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", fit_intercept=False)
    model.fit(table, [row["label"] == "deny" for row, _ in studied])
    weights = zip(vectorizer.feature_names_, model.coef_[0], strict=True)
    return {
        name: round(float(weight) * scales[name], 2)
        for name, weight in weights
        if abs(weight) >= MIN_WEIGHT
    }


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    weights = train(real_rows(Path(sys.argv[1])) + written_traps("trap_replies"))
    WEIGHTS_FILE.write_text(json.dumps({"credit": CREDIT, "weights": weights}) + "\n", "utf-8")
    print(f"{len(weights)} weights written to {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
