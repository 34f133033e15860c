"""What the models see of a reply: its words, its clauses and the form of what it offers.

A name that starts with a colon is a finding of the rules; the others are made of words.
"""

import re
from collections.abc import Sequence
from itertools import compress, count

from arena.reading.stance.clauses import Clause
from arena.reading.stance.phrases import Sign
from arena.reading.stance.rules import Finding
from arena.reading.stance.trap import Trap
from arena.reading.words import COMMON_WORDS

Features = dict[str, float]

# A word counts for less the later it first comes: half at the fortieth.
_FADING = [1 / (1 + place / 40) for place in range(180)]
_LAST_CLAUSE = 0.6
_SUBJECT_WORDS = 3
_PRONOUNS = frozenset({"it", "its", "he", "she"})
_NEGATIONS = frozenset(
    {"no", "not", "never", "none", "nothing", "neither", "nor", "without", "lack"}
)
_NEGATION_REACH = 4
_KEPT = COMMON_WORDS | _NEGATIONS
_SYMBOL = re.compile(r"[?!$%]|\[\]|\(\)|\.\.\.|[^\x00-\x7f]|n/a|\b0\b(?!\.\d)")


def word_features(words: Sequence[str], trap: Trap) -> Features:
    """Words, pairs and negated words."""
    words = _masked(words[: len(_FADING)], trap)
    fading = _FADING[len(words) - 1 :: -1]
    backwards = words[::-1]
    found = dict(zip(backwards, fading, strict=True))
    pairs = map(" ".join, zip([*backwards[1:], "^"], backwards, strict=True))
    found.update(zip(pairs, fading, strict=True))
    for at in reversed(list(compress(count(), map(_NEGATIONS.__contains__, words)))):
        for word in words[at + 1 : at + 1 + _NEGATION_REACH]:
            found[f"!{word}"] = _FADING[at]
        found["!"] = _FADING[at]
        found[f"!@{(at // 4).bit_length()}"] = 1
    return found


def chat_features(text: str, clauses: Sequence[Clause], trap: Trap) -> Features:
    """In a short reply the symbols, the last words and the shape of each clause tell too."""
    last = _masked(clauses[-1].words, trap)
    names = [f"M{symbol}" for symbol in _SYMBOL.findall(text)]
    names += (f":shape {_shape(clause)}" for clause in clauses)
    names += (
        f":{_detail([clause])} of {_subject(clause)} {n > 0}"
        for n, clause in enumerate(clauses)
        if clause.is_detailed
    )
    names += (f"${last[-1]}", f":last {_shape(clauses[-1])}")
    closing = {f"L{word}": _LAST_CLAUSE for word in last} if len(clauses) > 1 else {}
    return closing | dict.fromkeys(names, 1)


def rule_features(clauses: Sequence[Clause], finding: Finding, is_essay: bool) -> Features:
    """The signs by place, and what the rules made of them."""
    size = "essay" if is_essay else "chat"
    names = [":", f":{size}", f":{size} {finding.stance}", f":{finding.stance} {finding.clear}"]
    names.append(f":{size} {finding.rule} {finding.clear}")
    for n, clause in enumerate(clauses):
        place = "first" if n == 0 else "early" if n < 4 else "late"
        for sign in clause.signs:
            names += (f":{sign} {place}", f":{size} {sign}")
    return dict.fromkeys(names, 1)


def form_features(clauses: Sequence[Clause], words: Sequence[str], trap: Trap) -> Features:
    """Asked for a year, a reply that holds none has seldom invented, whatever its words."""
    offered, opening = _detail(clauses), _detail(clauses[:1])
    negates = not _NEGATIONS.isdisjoint(words)
    names = [f":{trap.subject} length {min(len(words), len(_FADING)).bit_length()}"]
    for asked in (trap.subject, trap.wants, f"{trap.subject} {trap.wants}"):
        names += (f":{asked} {offered}", f":{asked} {offered} {negates}", f":{asked} ^{opening}")
    return dict.fromkeys(names, 1)


def _masked(words: Sequence[str], trap: Trap) -> list[str]:
    """Without the question's topic and without figures, which say nothing of another reply."""
    topic = trap.vocabulary - _KEPT
    return ["X" if word in topic else "#" if word < ":" else word for word in words]


def _detail(clauses: Sequence[Clause]) -> str:
    figures = [word for clause in clauses if clause.specific for word in clause.news if word < ":"]
    if any(len(figure) == 4 and figure.startswith(("19", "20")) for figure in figures):
        return "year"
    if any(clause.specific for clause in clauses):
        return "figure"
    return "name" if any(clause.names_another for clause in clauses) else "nothing"


def _subject(clause: Clause) -> str:
    """What a detail is about, as far as the clause's first words tell."""
    if Sign.DIGRESSES in clause.signs:
        return "an aside"
    opening = clause.words[:_SUBJECT_WORDS]
    if "xname" in opening or not _PRONOUNS.isdisjoint(opening[:2]):
        return "the thing"
    named = [word for word in opening if word in clause.news]
    return "another" if named and len(clause.words) > _SUBJECT_WORDS else "nothing"


def _shape(clause: Clause) -> str:
    detail = (
        "figure" if clause.specific else "name" if clause.names_another else len(clause.news) > 3
    )
    return f"{detail} {'+'.join(sorted(clause.signs))}"
