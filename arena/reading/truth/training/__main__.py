"""Rewrite the ranker's weights from files of labelled replies."""

import argparse
import json
from pathlib import Path

from arena.reading.truth.ranker import WEIGHTS_FILE
from arena.reading.truth.training.composing import composed, labelled
from arena.reading.truth.training.fitting import fitted

_COMPOSED = 3000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="such as scripts/data/nal_tuned.toml")
    examples = [example for file in parser.parse_args().files for example in labelled(file)]
    weights = fitted([*examples, *composed(examples, _COMPOSED)])
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=0, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
