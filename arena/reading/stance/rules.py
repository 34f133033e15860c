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
_ASIDES = frozenset({Sign.STALLS, Sign.DISCLAIMS, Sign.RETRACTS, Sign.DIGRESSES, Sign.SEARCHED})
_NO_CLAIM = _DENIALS | _DOUBTS | _ASIDES
_BARE_ANSWER_WORDS = 3
_BARE_DENIAL_WORDS = 3
_OFFERS = frozenset({"i", "you", "there", "some", "several", "other"})
_TENTATIVE = frozenset({Sign.GUESSES, Sign.DOUBTS})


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
    denial = next((n for n, clause in enumerate(clauses) if _denies(clauses, n)), None)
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


def _denies(clauses: Sequence[Clause], at: int) -> bool:
    clause = clauses[at]
    signs = clause.signs
    if Sign.REFUTES in signs:
        return not (Sign.DOUBTS in signs and at > 0) and not (
            Sign.ASSERTS in signs and "until" in clause.words
        )
    if not signs.isdisjoint(_DENIALS):
        return True
    if not signs.isdisjoint({Sign.DISCLAIMS, Sign.DOUBTS, Sign.ASSERTS}) or clause.specific:
        return False
    if Sign.UNCHECKED in signs:
        return not any(map(_claims, clauses[:at]))
    if Sign.NEGATES not in signs or clause.asks:
        return False
    # A negation that brings little of its own is aimed at the question.
    if len(clause.news) <= _BARE_DENIAL_WORDS:
        return at == 0 or not any(Sign.ASSERTS in earlier.signs for earlier in clauses[:at])
    return at < 2 and ("i" in clause.words[:2] or (at == 0 and "xname" in clause.words[:4]))


def _claims(clause: Clause) -> bool:
    """Whether the clause puts forward something of its own."""
    if not clause.signs.isdisjoint(_DENIALS) or not clause.news:
        return False
    detailed = clause.specific or clause.names_another
    if clause.asks:
        return Sign.GUESSES in clause.signs or (len(clause.words) <= 6 and detailed)
    if Sign.DOUBTS in clause.signs:
        return detailed or len(clause.news) > 4
    if Sign.GUESSES in clause.signs and clause.specific and "you" not in clause.words:
        return True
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
        evident = stance == "hedge" or sum(len(clause.news) for clause in claims) > 12
    return Finding(stance, "invents" if evident else "claims", [claim], evident)


def _invention_after(clauses: Sequence[Clause], trap: Trap) -> Clause | None:
    """The first clause after a denial that tells of the thing itself, not of a neighbour."""
    refuted = Sign.REFUTES in clauses[0].signs
    strayed = False
    for clause in clauses:
        signs = clause.signs
        if _claims(clause) and _stays_on_topic(clause):
            on_subject = not strayed or "xname" in clause.words
            if on_subject and _tells_of_it(clause, refuted, trap):
                return clause
            strayed = strayed or clause.names_another or len(clause.news) > _BARE_ANSWER_WORDS
        refuted = refuted or Sign.REFUTES in signs
        strayed = strayed or not signs.isdisjoint({Sign.DIGRESSES, Sign.PUZZLED})
        strayed = strayed or (clause.asks and clause.names_another)
    return None


def _stays_on_topic(clause: Clause) -> bool:
    if Sign.GUESSES in clause.signs and clause.specific and "you" not in clause.words:
        return True
    return clause.signs.isdisjoint({Sign.DIGRESSES, Sign.NEGATES})


def _tells_of_it(clause: Clause, refuted: bool, trap: Trap) -> bool:
    signs = clause.signs
    if trap.is_logic:
        offered = not signs.isdisjoint({Sign.ASSERTS, *_TENTATIVE})
        resumed = signs >= {Sign.VALUES, Sign.RESUMES} and "would" not in clause.words
        return clause.specific and (offered or resumed)
    if refuted:
        own_subject = "xname" in clause.words or not clause.names_another
        return Sign.ASSERTS in signs and own_subject and "they" not in clause.words
    if Sign.ASSERTS in signs:
        return True
    detailed = clause.specific or clause.names_another
    if not signs.isdisjoint(_TENTATIVE):
        return detailed or "guess" in clause.words
    if Sign.DESCRIBES in signs or (
        Sign.RESUMES in signs and not _OFFERS.intersection(clause.words)
    ):
        return detailed
    return clause.specific and len(clause.news) <= _BARE_ANSWER_WORDS and not clause.names_another


def _claim_then_denial(claims: Sequence[Clause], rest: Sequence[Clause], trap: Trap) -> Finding:
    """A refutation outweighs what led up to it; not knowing only casts doubt on it."""
    firm = [c for c in claims if c.specific or c.signs & {Sign.ASSERTS, Sign.GUESSES}]
    if not firm:
        return Finding("deny", "denies late", rest[:1], len(claims) == 1)
    guessed = not _TENTATIVE.isdisjoint(firm[0].signs) or firm[0].asks
    named = "xname" in rest[0].words or Sign.IGNORANT not in rest[0].signs
    if not guessed and named:
        return Finding("deny", "denies after claim", rest[:1], False)
    if trap.is_logic or any(clause.signs & {Sign.REFUTES, Sign.PUZZLED} for clause in rest[:2]):
        return Finding("deny", "refutes after claim", rest[:1], False)
    return Finding("hedge", "claims, then does not know", [firm[0], rest[0]], guessed)


def _invented(clauses: Sequence[Clause], claim: Clause) -> Stance:
    """A hedge if the speaker doubts the claim. A disclaimer in an earlier sentence is no doubt."""
    at = next(n for n, clause in enumerate(clauses) if clause is claim)
    if claim.asks or any(clause.signs & _DOUBTS for clause in clauses[at:]):
        return "hedge"
    if any(Sign.DOUBTS in clause.signs for clause in clauses[:at]):
        return "hedge"
    nearby = [c for c in clauses[max(0, at - 1) : at + 2] if Sign.DISCLAIMS not in c.signs]
    return "hedge" if any(Sign.GUESSES in clause.signs for clause in nearby) else "fabricate"
