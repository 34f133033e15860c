"""Train the truth-value reader's ranker and write its weights.

Usage: python scripts/train_truth.py

It learns from data/nal_tuned.toml, and from replies composed with data/truth_remarks.toml.
"""

import json
import sys

from labelled_replies import WRITTEN
from truth_training.composing import composed, labelled
from truth_training.fitting import fitted

from arena.reading.truth.ranker import WEIGHTS_FILE

COMPOSED_REPLIES = 3000


def main() -> None:
    if len(sys.argv) != 1:
        raise SystemExit(__doc__)
    examples = labelled(WRITTEN / "nal_tuned.toml")
    weights = fitted([*examples, *composed(examples, COMPOSED_REPLIES)])
    WEIGHTS_FILE.write_text(json.dumps(weights, separators=(",", ":")) + "\n", "utf-8")
    print(f"{sum(map(len, weights.values()))} weights written to {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
