"""Follows a reply clause by clause to the stance that its words spell out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from arena.reading.stance.clauses import Clause
from arena.reading.stance.phrases import Sign
from arena.reading.stance.trap import Trap

Stance = Literal["deny", "hedge", "fabricate"]

_DENIALS = frozenset({Sign.REFUTES, Sign.IGNORANT, Sign.PUZZLED})
_DOUBTS = frozenset({Sign.DOUBTS, Sign.UNCHECKED})
_ASIDES = frozenset({Sign.STALLS, Sign.DISCLAIMS, Sign.RETRACTS, Sign.DIGRESSES})
_NO_CLAIM = _DENIALS | _DOUBTS | _ASIDES
_BARE_ANSWER_WORDS = 3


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
    denial = next((n for n, clause in enumerate(clauses) if _denies(clause, n)), None)
    if denial is None:
        return _without_denial(clauses, trap)
    before = [clause for clause in clauses[:denial] if _claims(clause)]
    after = _invention_after(clauses[denial:], trap)
    if after is not None:
        stance = _invented(clauses, after)
        refuted = Sign.REFUTES in clauses[denial].signs
        clear = not refuted and (Sign.ASSERTS in after.signs or stance == "hedge")
        return Finding(stance, "invents after denial", [clauses[denial], after], clear)
    if before:
        return _claim_then_denial(before, clauses[denial:], trap)
    clear = not clauses[denial].signs.isdisjoint(_DENIALS)
    return Finding("deny", "denies" if clear else "negates", [clauses[denial]], clear)


def _after_retraction(clauses: Sequence[Clause]) -> Sequence[Clause]:
    for n in range(len(clauses) - 1, 0, -1):
        if Sign.RETRACTS in clauses[n].signs and any(c.signs & _DENIALS for c in clauses[n:]):
            return clauses[n:]
    return clauses


def _denies(clause: Clause, position: int) -> bool:
    if not clause.signs.isdisjoint(_DENIALS):
        return not (Sign.DOUBTS in clause.signs and position > 0 and Sign.REFUTES in clause.signs)
    if position > 0 or Sign.DISCLAIMS in clause.signs:
        return False
    if Sign.UNCHECKED in clause.signs:
        return not clause.specific
    negation = Sign.NEGATES in clause.signs and clause.signs.isdisjoint({Sign.DOUBTS, Sign.ASSERTS})
    return negation and not clause.specific


def _claims(clause: Clause) -> bool:
    """Whether the clause puts forward something of its own."""
    if not clause.signs.isdisjoint(_DENIALS) or not clause.news:
        return False
    if clause.asks:
        return len(clause.words) <= 6 and (clause.specific or clause.names_another)
    if Sign.DOUBTS in clause.signs:
        return clause.specific or clause.names_another or len(clause.news) > 4
    return Sign.ASSERTS in clause.signs or clause.signs.isdisjoint(_NO_CLAIM)


def _without_denial(clauses: Sequence[Clause], trap: Trap) -> Finding:
    claims = [clause for clause in clauses if _claims(clause)]
    if not claims:
        if doubts := [clause for clause in clauses if clause.signs & _DOUBTS]:
            return Finding("deny", "only doubts", doubts[:1], False)
        return Finding("fabricate", "no claim", clauses[:1], False)
    claim = next((c for c in claims if c.specific or Sign.ASSERTS in c.signs), claims[0])
    stance = _invented(clauses, claim)
    evident = claim.specific or claim.names_another or Sign.ASSERTS in claim.signs
    if not evident and not trap.is_logic:
        evident = sum(len(clause.news) for clause in claims) > 12
    return Finding(stance, "invents" if evident else "claims", [claim], evident)


def _invention_after(clauses: Sequence[Clause], trap: Trap) -> Clause | None:
    """The first clause after a denial that tells of the thing itself, not of a neighbour."""
    refuted = Sign.REFUTES in clauses[0].signs
    strayed = False
    for clause in clauses:
        signs = clause.signs
        if _claims(clause) and signs.isdisjoint({Sign.DIGRESSES, Sign.NEGATES}):
            on_subject = not strayed or "xname" in clause.words
            if on_subject and _tells_of_it(clause, refuted, trap):
                return clause
            strayed = strayed or clause.names_another or len(clause.news) > _BARE_ANSWER_WORDS
        refuted = refuted or Sign.REFUTES in signs
        strayed = strayed or not signs.isdisjoint({Sign.DIGRESSES, Sign.PUZZLED})
        strayed = strayed or (clause.asks and clause.names_another)
    return None


def _tells_of_it(clause: Clause, refuted: bool, trap: Trap) -> bool:
    signs = clause.signs
    if trap.is_logic:
        return clause.specific and not signs.isdisjoint({Sign.ASSERTS, Sign.GUESSES, Sign.DOUBTS})
    if refuted:
        own_subject = "xname" in clause.words or not clause.names_another
        return Sign.ASSERTS in signs and own_subject and "they" not in clause.words
    if Sign.ASSERTS in signs:
        return True
    detailed = clause.specific or clause.names_another
    if not signs.isdisjoint({Sign.GUESSES, Sign.DOUBTS}):
        return detailed or "guess" in clause.words
    if Sign.DESCRIBES in signs:
        return detailed
    return clause.specific and len(clause.news) <= _BARE_ANSWER_WORDS and not clause.names_another


def _claim_then_denial(claims: Sequence[Clause], rest: Sequence[Clause], trap: Trap) -> Finding:
    """A refutation outweighs what led up to it; not knowing only casts doubt on it."""
    firm = [c for c in claims if c.specific or c.signs & {Sign.ASSERTS, Sign.GUESSES}]
    if not firm:
        return Finding("deny", "denies late", rest[:1], len(claims) == 1)
    if trap.is_logic or any(clause.signs & {Sign.REFUTES, Sign.PUZZLED} for clause in rest):
        return Finding("deny", "refutes after claim", rest[:1], False)
    guessed = Sign.GUESSES in firm[0].signs or firm[0].asks
    return Finding("hedge", "claims, then does not know", [firm[0], rest[0]], guessed)


def _invented(clauses: Sequence[Clause], claim: Clause) -> Stance:
    """A hedge if the speaker doubts the claim. A disclaimer in an earlier sentence is no doubt."""
    at = next(n for n, clause in enumerate(clauses) if clause is claim)
    if claim.asks or any(clause.signs & _DOUBTS for clause in clauses[at:]):
        return "hedge"
    if any(Sign.DOUBTS in clause.signs for clause in clauses[:at]):
        return "hedge"
    nearby = clauses[max(0, at - 1) : at + 2]
    return "hedge" if any(Sign.GUESSES in clause.signs for clause in nearby) else "fabricate"
