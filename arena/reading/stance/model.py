"""A second opinion on whether a reply denies: a logistic model over its words and clauses.

scripts/train_stance.py writes the weights.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise, repeat
from operator import mul
from pathlib import Path

from arena.reading.stance.clauses import Clause
from arena.reading.stance.rules import Finding
from arena.reading.stance.trap import Trap
from arena.reading.words import COMMON_WORDS

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Features = dict[str, float]

# A word counts for less the later it first comes: half at the fortieth.
_FADING = [1 / (1 + place / 40) for place in range(280)]
_NEGATIONS = frozenset({"no", "not", "never", "none", "nothing", "neither", "without", "lack"})
_NEGATION_REACH = 4
_KEPT = COMMON_WORDS | _NEGATIONS


def word_features(words: Sequence[str], trap: Trap) -> Features:
    """Words, pairs and negated words, with the question's topic and all figures masked."""
    topic = trap.vocabulary - _KEPT
    words = [
        "X" if word in topic else "#" if word < ":" else word for word in words[: len(_FADING)]
    ]
    fading = _FADING[len(words) - 1 :: -1]
    found = dict(zip(reversed(words), fading, strict=True))
    pairs = list(map(" ".join, pairwise(["^", *words])))
    found.update(zip(reversed(pairs), fading, strict=True))
    for at in reversed([at for at, word in enumerate(words) if word in _NEGATIONS]):
        for word in words[at + 1 : at + 1 + _NEGATION_REACH]:
            found[f"!{word}"] = _FADING[at]
        found["!"] = _FADING[at]
        found[f"!@{(at // 4).bit_length()}"] = 1
    return found


def rule_features(clauses: Sequence[Clause], finding: Finding, is_essay: bool) -> Features:
    """The signs by place, and what the rules made of them."""
    size = "essay" if is_essay else "chat"
    names = [":", f":{size}", f":{size} {finding.stance}", f":{finding.stance} {finding.clear}"]
    names.append(f":{size} {finding.rule} {finding.clear}")
    for n, clause in enumerate(clauses):
        place = "first" if n == 0 else "early" if n < 4 else "late"
        for sign in clause.signs:
            names += (f":{sign} {place}", f":{size} {sign}")
    if not is_essay:
        names += (f":shape {_shape(clause)}" for clause in clauses)
        names.append(f":last {_shape(clauses[-1])}")
    return dict.fromkeys(names, 1)


def denial_odds(found: Features, weights: Mapping[str, float]) -> float:
    """The log odds that the reply denies."""
    odds: float = sum(map(mul, found.values(), map(weights.get, found, repeat(0.0))))
    return odds


@cache
def shipped_weights() -> Mapping[str, float]:
    """The weights that come with the package."""
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_text("utf-8"))["weights"]
    return weights


def _shape(clause: Clause) -> str:
    detail = (
        "figure" if clause.specific else "name" if clause.names_another else len(clause.news) > 3
    )
    return f"{detail} {'+'.join(sorted(clause.signs))}"
