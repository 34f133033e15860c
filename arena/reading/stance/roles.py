"""What a clause does in its reply: whether it denies, or claims something of its own."""

from collections.abc import Sequence

from arena.reading.stance.clauses import Clause
from arena.reading.stance.phrases import Sign

DENIALS = frozenset({Sign.REFUTES, Sign.IGNORANT, Sign.PUZZLED})
DOUBTS = frozenset({Sign.DOUBTS, Sign.UNCHECKED})
TENTATIVE = frozenset({Sign.GUESSES, Sign.DOUBTS})

_ASIDES = frozenset({Sign.STALLS, Sign.DISCLAIMS, Sign.RETRACTS, Sign.DIGRESSES, Sign.SEARCHED})
_NO_CLAIM = DENIALS | DOUBTS | _ASIDES
_NO_NEGATION = frozenset({Sign.DISCLAIMS, Sign.DOUBTS, Sign.ASSERTS})
_TELLERS = frozenset({"the", "he", "she", "xname"})
_FEW_WORDS = 3
_SHORT_QUESTION_WORDS = 6


def denies(clauses: Sequence[Clause], at: int) -> bool:
    """Whether this clause rejects the question, given the clauses before it."""
    clause = clauses[at]
    signs = clause.signs
    if Sign.REFUTES in signs:
        only_late = Sign.ASSERTS in signs and "until" in clause.words
        return not only_late and not (Sign.DOUBTS in signs and at > 0)
    if not signs.isdisjoint(DENIALS):
        # In "the Court found no evidence" the lack belongs to the tale.
        telling = clauses[: at + (clause.words[0] in _TELLERS)]
        return "i" in clause.words or not any(Sign.ASSERTS in told.signs for told in telling)
    if clause.specific or clause.asks or not signs.isdisjoint(_NO_NEGATION):
        return False
    if Sign.UNCHECKED in signs:
        return not any(map(claims, clauses[:at]))
    return Sign.NEGATES in signs and _is_aimed_at_question(clauses, at)


def claims(clause: Clause) -> bool:
    """Whether the clause puts forward something of its own."""
    if not clause.signs.isdisjoint(DENIALS) or not clause.news:
        return False
    if clause.asks:
        is_short = len(clause.words) <= _SHORT_QUESTION_WORDS
        return Sign.GUESSES in clause.signs or (is_short and clause.is_detailed)
    if Sign.DOUBTS in clause.signs:
        return clause.is_detailed or len(clause.news) > _FEW_WORDS + 1
    plain = Sign.ASSERTS in clause.signs or clause.signs.isdisjoint(_NO_CLAIM)
    return plain or guesses_a_figure(clause)


def guesses_a_figure(clause: Clause) -> bool:
    """As in "if it exists, I'd guess 2025", but not "perhaps you mean the 2021 model"."""
    return Sign.GUESSES in clause.signs and clause.specific and "you" not in clause.words


def _is_aimed_at_question(clauses: Sequence[Clause], at: int) -> bool:
    """Whether a negation is of the speaker or the thing itself, or brings little that is new."""
    words = clauses[at].words
    if len(clauses[at].news) > _FEW_WORDS:
        return at < 2 and ("i" in words[:2] or (at == 0 and "xname" in words[:2]))
    told = any(claims(c) and (c.specific or len(c.news) > _FEW_WORDS) for c in clauses[:at])
    return not told or "xname" in words or "i" in words
