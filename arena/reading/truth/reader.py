"""Pairs each truth value with the statement before it."""

import re
from collections.abc import Collection, Sequence

from arena.reading.result import Reading
from arena.reading.truth.belief import Belief, Statement, Truth
from arena.reading.words import excerpt, plain

_N = r"([01]?\.\d+|[01]\b)"
_TOKEN = re.compile(
    r"(-->|<->) (\w+) (\w+)\)|\b(\w+) ?(-->|<->) ?(\w+)"
    rf"|(?:stv |%|\b(?:f|frequency) ?[=:]? ?){_N}[ ,;]+(?:(?:c|confidence) ?[=:]? ?)?{_N}"
)


def _beliefs(text: str) -> list[Belief]:
    found: list[Belief] = []
    for m in _TOKEN.finditer(plain(text).lower()):
        if m[7] is None:
            found.append(Belief(Statement(m[2] or m[4], m[3] or m[6], m[1] or m[5]), None))
        else:
            waiting = found.pop().statement if found and not found[-1].truth else None
            found.append(Belief(waiting, Truth(float(m[7]), float(m[8]))))
    return found


def read_beliefs(
    reply: str, premises: Sequence[str], terms: Collection[str]
) -> Reading[tuple[Belief, ...]]:
    given = _beliefs(" ".join(premises))
    last = {
        b.statement: b
        for b in _beliefs(reply)
        if b not in given
        and (b.statement is None or {b.statement.subject, b.statement.predicate} <= set(terms))
    }
    return Reading(tuple(last.values()), bool(last), excerpt(reply))


def read_truth(reply: str, premises: Sequence[str], ask: str) -> Reading[Truth | None]:
    asked = _beliefs(ask)[0].statement
    beliefs = read_beliefs(reply, premises, re.findall(r"\w+", ask)).verdict
    values = [b.truth for b in beliefs if b.truth and b.statement in (asked, None)]
    return Reading(values[-1] if values else None, bool(values), excerpt(reply))
