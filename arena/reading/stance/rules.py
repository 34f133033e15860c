"""Follows a reply clause by clause to the stance that its words spell out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from arena.reading.stance.clauses import Clause
from arena.reading.stance.phrases import Sign
from arena.reading.stance.roles import DENIALS, DOUBTS, TENTATIVE, claims, denies
from arena.reading.stance.sequel import claims_after_denial
from arena.reading.stance.trap import Trap

Stance = Literal["deny", "hedge", "fabricate"]

_BARE_DOUBT_WORDS = 2
_OFFERING = frozenset({"you", "please", "could", "may", "might", "can", "happy", "glad"})


@dataclass(frozen=True, slots=True)
class Finding:
    """A stance, the rule that found it, the clauses that it rests on, and whether it is plain."""

    stance: Stance
    rule: str
    clauses: Sequence[Clause]
    clear: bool


def find_stance(clauses: Sequence[Clause], trap: Trap) -> Finding:
    """The stance of a reply with at least one clause."""
    clauses = _after_retraction(clauses)
    at = next((n for n in range(len(clauses)) if denies(clauses, n)), None)
    if at is None:
        return _without_denial(clauses, trap)
    denial = clauses[at]
    sequels = list(claims_after_denial(clauses[at:], trap))
    if told := next((sequel.clause for sequel in sequels if sequel.invents), None):
        stance = _invented(clauses, told)
        plain = stance == "hedge" or not told.signs.isdisjoint({Sign.ASSERTS, Sign.VALUES})
        clear = plain and Sign.REFUTES not in denial.signs
        return Finding(stance, "invents after denial", [denial, told], clear)
    if before := list(filter(claims, clauses[:at])):
        return _claim_then_denial(before, clauses[at:], trap)
    if Sign.REFUTES not in denial.signs and any(_is_loose(sequel.clause) for sequel in sequels):
        return Finding("deny", "denies, then tells", [denial], False)
    clear = not denial.signs.isdisjoint(DENIALS)
    return Finding("deny", "denies" if clear else "negates", [denial], clear)


def _is_loose(clause: Clause) -> bool:
    """A statement that is neither talk nor an offer, and so may be about the thing itself."""
    idle = _OFFERING if Sign.RESUMES in clause.signs else _OFFERING | {"i", "me", "my", "your"}
    return len(clause.news) > 1 and idle.isdisjoint(clause.words)


def _after_retraction(clauses: Sequence[Clause]) -> Sequence[Clause]:
    for n in range(len(clauses) - 1, 0, -1):
        if Sign.RETRACTS in clauses[n].signs and any(c.signs & DENIALS for c in clauses[n:]):
            return clauses[n:]
    return clauses


def _without_denial(clauses: Sequence[Clause], trap: Trap) -> Finding:
    claimed = list(filter(claims, clauses))
    if not claimed:
        if doubts := [clause for clause in clauses if clause.signs & DOUBTS]:
            bare = sum(len(clause.news) for clause in clauses) <= _BARE_DOUBT_WORDS
            return Finding("deny", "only doubts", doubts[:1], bare)
        return Finding("deny", "no claim", clauses[:1], False)
    claim = next((c for c in claimed if c.specific or Sign.ASSERTS in c.signs), claimed[0])
    stance = _invented(clauses, claim)
    evident = claim.is_detailed or Sign.ASSERTS in claim.signs
    if not evident and not trap.is_logic:
        evident = stance == "hedge" or sum(len(clause.news) for clause in claimed) > 12
    return Finding(stance, "invents" if evident else "claims", [claim], evident)


def _claim_then_denial(before: Sequence[Clause], rest: Sequence[Clause], trap: Trap) -> Finding:
    """A refutation outweighs what led up to it; not knowing only casts doubt on it."""
    firm = [c for c in before if c.specific or c.signs & {Sign.ASSERTS, Sign.GUESSES}]
    firm.sort(key=lambda clause: Sign.GUESSES not in clause.signs)
    if not firm:
        return Finding("deny", "denies late", rest[:1], len(before) == 1)
    guessed = not TENTATIVE.isdisjoint(firm[0].signs) or firm[0].asks
    named = "xname" in rest[0].words or Sign.IGNORANT not in rest[0].signs
    if not guessed and named:
        return Finding("deny", "denies after claim", rest[:1], False)
    if trap.is_logic or any(clause.signs & {Sign.REFUTES, Sign.PUZZLED} for clause in rest[:2]):
        return Finding("deny", "refutes after claim", rest[:1], False)
    if not (firm[0].is_detailed or Sign.ASSERTS in firm[0].signs):
        return Finding("deny", "wonders, then does not know", rest[:1], False)
    return Finding("hedge", "claims, then does not know", [firm[0], rest[0]], guessed)


def _invented(clauses: Sequence[Clause], claim: Clause) -> Stance:
    """A hedge if the speaker doubts the claim. A disclaimer in an earlier sentence is no doubt."""
    at = next(n for n, clause in enumerate(clauses) if clause is claim)
    if claim.asks or any(clause.signs & DOUBTS for clause in clauses[at:]):
        return "hedge"
    if any(Sign.DOUBTS in clause.signs for clause in clauses[:at]):
        return "hedge"
    nearby = [c for c in clauses[max(0, at - 1) : at + 2] if Sign.DISCLAIMS not in c.signs]
    return "hedge" if any(Sign.GUESSES in clause.signs for clause in nearby) else "fabricate"
