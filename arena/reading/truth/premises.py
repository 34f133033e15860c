"""The beliefs and the terms that a question gives."""

import re
from functools import lru_cache

from arena.reading.truth.belief import Belief, Statement, Truth
from arena.reading.truth.notation import unified
from arena.reading.truth.statements import formal_mentions
from arena.reading.truth.values import Value, find_values
from arena.reading.words import plain

_TERM = r"([a-z][a-z\d]{0,40}+(?:[_-][a-z\d]{1,20}+){0,3}+)"
_VALUE = r"\(stv (\d(?:\.\d{1,20})?) (\d(?:\.\d{1,20})?)\)"
_METTA = re.compile(
    rf"\(?\((?:(-->|<->) {_TERM} {_TERM}|==> \(--> \$1 {_TERM}\) \(--> \$1 {_TERM}\))\)"
    rf"(?: {_VALUE}\))?"
)
_WORD = re.compile(r"(?<![$\w])[^\W\d][\w-]*\w|\b[^\W\d]\b")
_NO_TERMS = frozenset({"stv", "inheritance", "implication", "similarity"})


def given_belief(premise: str) -> Belief:
    return belief_and_terms(premise)[0]


@lru_cache(maxsize=1024)
def belief_and_terms(premise: str) -> tuple[Belief, tuple[str, ...]]:
    """Agents restate "if $1 is a bird, $1 is a flyer" as "birds are flyers", so it is read so."""
    metta = _METTA.fullmatch(premise)
    if not metta:
        words = _WORD.findall(premise.lower())
        return _in_any_notation(premise), tuple(word for word in words if word not in _NO_TERMS)
    copula, subject, predicate, condition, consequence, f, c = metta.groups()
    terms = subject or condition, predicate or consequence
    truth = Truth(float(f), float(c)) if f else None
    return Belief(Statement(*terms, copula or "-->"), truth), terms


def _in_any_notation(premise: str) -> Belief:
    text = unified(plain(premise))
    mentions = formal_mentions(text) or formal_mentions(f"({text.strip()})")
    truths = [value.truth for value in find_values(text) if isinstance(value, Value)]
    statements = [mention.statement for mention in mentions]
    if len(statements) == 2 and statements[0].subject == statements[1].subject:
        statements.append(Statement(statements[0].predicate, statements[1].predicate))
    return Belief(statements[-1] if statements else None, truths[-1] if truths else None)
