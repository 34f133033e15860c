"""A second opinion on whether a reply denies: a logistic model over its opening.

scripts/train_stance.py writes the weights.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, islice, pairwise
from pathlib import Path

from arena.reading.stance.clauses import Clause
from arena.reading.stance.rules import Finding
from arena.reading.stance.trap import Trap
from arena.reading.words import COMMON_WORDS

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

_OPENING_WORDS = 70
_KEPT = COMMON_WORDS | {"not", "no"}


def features(clauses: Sequence[Clause], trap: Trap, finding: Finding, is_essay: bool) -> set[str]:
    """Words and word pairs with the question's topic masked, signs by place, and the finding."""
    topic = trap.vocabulary - _KEPT
    opening = islice(chain.from_iterable(clause.words for clause in clauses), _OPENING_WORDS)
    words = ["xtopic" if word in topic else "#" if word[0].isdigit() else word for word in opening]
    size = "essay" if is_essay else "chat"
    found = {*words, *map(" ".join, pairwise(["^", *words]))}
    found.update(f"^^ {word}" for word in words[:12])
    for n, clause in enumerate(clauses):
        place = "first" if n == 0 else "early" if n < 4 else "late"
        for sign in clause.signs:
            found.update((f":{sign}", f":{sign} {place}"))
    found.update((":", f":{size}", f":{size} {finding.stance}"))
    found.add(f":{size} {finding.rule} {'clear' if finding.clear else 'unclear'}")
    return found


def denial_odds(found: set[str], weights: Mapping[str, float]) -> float:
    """The log odds that the reply denies."""
    return round(sum(map(weights.__getitem__, weights.keys() & found)), 6)


@cache
def shipped_weights() -> Mapping[str, float]:
    """The weights that come with the package."""
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text("utf-8"))["weights"]
    return weights
