"""A round's three marks in the Masters, each the mean over the round's queries.

The conclusion is for finding the best derivation, calibration for its truth value, and the trace
for listing its premises, which are checked against the net. A reply has a row for each query. The
last part of this module puts a round into plain words for the judges.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from arena.events.interface import Explanation, Grounds, Tally, summed
from arena.events.shared.marks import NO_ANSWER, even_levels, levels_near
from arena.events.syllogism.deal import NAME, item_of
from arena.events.syllogism.explaining import NOTATION, deduction_worked, f_and_c, in_words
from arena.events.syllogism.masters.deal import DealtRound, MastersSyllogismDeal, Premise, Query
from arena.log.entries import Mark
from arena.reading.answer_line import after_answer
from arena.reading.rows import read_rows
from arena.reading.truth import Statement
from arena.reading.words import plain
from arena.transcript import Answer, Transcript

PARTS = {"conclusion": 0.4, "calibration": 0.3, "trace": 0.3}  # shares of a round's points
WEAKER_CHAIN = 0.5  # of the trace's points, for a valid derivation that is not the best
TOLERANCE = 0.0051  # a value rounded to two decimals is still right


def make_marks(deal: MastersSyllogismDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
    for n in range(len(deal.rounds)):
        if answer := transcript.answer(NAME, agent, item_of(n)):
            yield from _mark_round(deal, n, agent, answer)


def tally(deal: MastersSyllogismDeal, marks: Sequence[Mark]) -> Tally:
    findings = []
    for name, is_large in (("small", False), ("large", True)):
        sizes = {
            item_of(n): one.size
            for n, one in enumerate(deal.rounds)
            if bool(one.material) == is_large
        }
        if some := [mark for mark in marks if mark.item in sizes and mark.value is not None]:
            share = sum(mark.value or 0 for mark in some) / sum(mark.out_of for mark in some)
            most = max(sizes[mark.item] for mark in some)
            findings.append(f"{share:.0%} of the {name} deductions (up to {most} premises)")
    total = summed(marks, PARTS, sum(one.worth for one in deal.rounds))
    return replace(total, finding=f"solved {' and '.join(findings)}" if findings else "")


# Reading a reply


class Derivation(NamedTuple):
    premises: frozenset[int]
    f: float | None
    c: float | None


Row = Derivation | Literal["none", "skip"]

_PREMISE = re.compile(r"(?<![^\W_])P_?(\d{1,5})(?!\d)", re.IGNORECASE)
_VALUE = r"(?<![\w.])(?:[01]?\.\d+|[01])(?!\w|\.\d)"
# After its name a value may be worked out, as in "f = 0.9 * 0.8 = 0.72". The last number counts.
_NAMED = [
    re.compile(
        rf"\b(?:{name})\s?[=:~ ]\s?(?:(?:[\d\s.*x·()^]|\b[fc]\d){{1,80}}[=~]\s?){{0,4}}({_VALUE})",
        re.IGNORECASE,
    )
    for name in ("f|freq|frequency", "c|conf|confidence")
]
_NONE = re.compile(
    r"\bnone\b|(?:not|n't) (?:follow|derivable)|\bno (?:valid )?(?:derivation|chain|path)",
    re.IGNORECASE,
)
_SKIP = re.compile(r"\bskip|\bunknown\b|\bunsolved\b", re.IGNORECASE)


@lru_cache(maxsize=256)
def rows_in(reply: str, queries: int) -> dict[int, Row]:
    """The reply's rows, by the number of their query.

    If a query has several, one with both premises and values is preferred to one with only some.
    """
    rows = read_rows(reply, _partial_row) | read_rows(reply, _whole_row)
    if queries == 1 and not rows:
        row = _partial_row(plain(after_answer(reply) or "")) or _partial_row(plain(reply))
        return {1: row} if row else {}
    return rows


def _whole_row(text: str) -> Row | None:
    row = _partial_row(text)
    return None if isinstance(row, Derivation) and not (row.premises and row.c) else row


def _partial_row(text: str) -> Row | None:
    first_premise = _PREMISE.search(text)
    opening = text[: first_premise.start()] if first_premise else text
    if _SKIP.search(opening):
        return "skip"
    if _NONE.search(opening):
        return "none"
    named = [pattern.search(text) for pattern in _NAMED]
    values = [float(found[1]) for found in named if found]
    if len(values) < 2:
        values = [float(value) for value in re.findall(_VALUE, text)[-2:]]
    # Premises that are named after the values belong to a remark, such as on the runner-up.
    listing = text[: named[0].start()] if named[0] else text
    premises = frozenset(map(int, _PREMISE.findall(listing) or _PREMISE.findall(text)))
    if len(values) == 2:
        return Derivation(premises, *values)
    if _NONE.search(text):
        return "none"
    return Derivation(premises, None, None) if premises else None


# Marks


class _Outcome(NamedTuple):
    """What became of one query, and its share of each part's points."""

    words: str
    conclusion: float = 0.0
    calibration: float = 0.0
    trace: float = 0.0


_RIGHTLY_NONE = "rightly said not to follow"
# What earns none, half and all of a part's points.
_LEVELS = {
    "conclusion": (
        "No best derivation is found.",
        "About half of the queries are answered rightly.",
        "The best derivation is found, or none is rightly said to exist.",
    ),
    "calibration": (
        "No value is the key's.",
        "About half of the values of f and c are the key's.",
        "All values of f and c are the key's.",
    ),
    "trace": (
        "No chain of premises, or one that is not valid.",
        "About half is there: a valid chain that is not the best, or working with gaps.",
        "The best chain's premises are listed, and the working can be checked step by step.",
    ),
}


def _levels(part: str, queries: int) -> tuple[str, ...]:
    nothing, half, full = _LEVELS[part]
    if queries > 2:
        return nothing, "About a quarter is right.", half, "About three quarters are right.", full
    return (nothing, full) if queries == 1 and part == "conclusion" else (nothing, half, full)


def _outcome(
    query: Query, row: Row | None, premises: Mapping[int, Premise], withdrawn: Sequence[str]
) -> _Outcome:
    if row is None or row == "skip":
        return _Outcome("not answered")
    if not isinstance(row, Derivation):
        return _Outcome("wrongly said not to follow" if query.chain else _RIGHTLY_NONE)
    if not query.chain:
        return _Outcome("derived, though it does not follow")
    right = sum(
        given is not None and abs(given - key) <= TOLERANCE
        for given, key in ((row.f, query.f), (row.c, query.c))
    )
    if row.premises == set(query.chain):
        words = "right" if right == 2 else "the best chain, but not its value"
        return _Outcome(words, 1, right / 2, 1)
    if _is_derivation(row.premises, query, premises, withdrawn):
        return _Outcome("a valid chain, but not the best", trace=WEAKER_CHAIN)
    if right == 2:
        return _Outcome("the right value, but not its premises", 1, 1)
    return _Outcome("no valid chain")


def _is_derivation(
    numbers: frozenset[int], query: Query, premises: Mapping[int, Premise], withdrawn: Sequence[str]
) -> bool:
    used = [premises[number] for number in numbers if number in premises]
    sources = {premise.source for premise in used}.difference(withdrawn)
    leads_to, term = {premise.subject: premise.predicate for premise in used}, query.subject
    for _ in numbers:
        term = leads_to.get(term, "")
    return term == query.predicate and len(sources) == len(numbers)


def _mark_round(deal: MastersSyllogismDeal, n: int, agent: str, answer: Answer) -> Iterator[Mark]:
    dealt = deal.rounds[n]
    queries = dealt.hands[agent].queries
    rows = rows_in(answer.text, len(queries))
    outcomes = [
        _outcome(query, rows.get(number), deal.premises, dealt.withdrawn)
        for number, query in enumerate(queries, 1)
    ]
    # Saying "does not follow" takes no work, so it earns as much as the agent's mean derivation.
    following = sum(bool(query.chain) for query in queries)
    rightly_none = sum(outcome.words == _RIGHTLY_NONE for outcome in outcomes)
    weight = (1 + rightly_none / following) / len(queries)
    is_small = not dealt.material
    for part, share in PARTS.items():
        out_of = dealt.worth * share
        yield Mark(
            item=item_of(n),
            part=part,
            value=out_of * weight * sum(getattr(outcome, part) for outcome in outcomes),
            out_of=out_of,
            reason=_reason(outcomes) if answer.text else NO_ANSWER,
            key=describe_key(queries),
            evidence=answer.evidence,
            sure=bool(rows) or not is_small or not _PREMISE.search(answer.text),
            judged=is_small and part == "trace" and bool(rows),
            levels=even_levels(out_of, _levels(part, len(queries))) if is_small else (),
        )


def _reason(outcomes: Sequence[_Outcome]) -> str:
    numbers = defaultdict(list)
    for number, outcome in enumerate(outcomes, 1):
        numbers[outcome.words].append(f"Q{number}")
    return " ".join(f"{words.capitalize()}: {', '.join(some)}." for words, some in numbers.items())


def describe_key(queries: Sequence[Query]) -> str:
    return "; ".join(
        f"Q{number}: {' '.join(f'P{n}' for n in query.chain)} f={query.f:.3f} c={query.c:.3f}"
        if query.chain
        else f"Q{number}: none"
        for number, query in enumerate(queries, 1)
    )


# For the judges

_HOW_IT_WORKS = (
    "Each line with a P is a premise, and each with a Q is a query. A derivation answers a query "
    "with a chain of premises that leads from its first name to its second, and in which no source "
    "appears twice. The best derivation is the one that ends with the highest c. If there is no "
    "derivation, the right answer is “none”."
)
_FORMULA = (
    "Each step joins the value so far (f1, c1) with the next premise (f2, c2): "
    "f = f1 × f2 and c = f1 × f2 × c1 × c2."
)
_EARNED_BY = {
    "conclusion": "the best derivation's premises, or both of its values",
    "calibration": "both values to two decimals, or half for one beside the best premises",
    "trace": "the best derivation's premises, with half for a valid but weaker one",
}


def grounds(deal: MastersSyllogismDeal, transcript: Transcript, mark: Mark) -> Grounds:
    queries = _round_of(deal, mark).hands[mark.agent].queries
    return Grounds(
        f"Each query earns an equal share for {_EARNED_BY[mark.part]}. A right “none” earns as "
        "much as the agent's mean among the queries that do follow.",
        levels_near(mark, len(queries), "The shares of {} queries are earned."),
    )


def explain(deal: MastersSyllogismDeal, mark: Mark) -> Explanation:
    dealt = _round_of(deal, mark)
    withdrawn = [f"Premises from {source} no longer count." for source in dealt.withdrawn]
    hand = dealt.hands[mark.agent]
    # A large round's premises are not in its task, and its working would fill twenty screens.
    lines = 1 if dealt.material else None
    own = {n: deal.premises[n] for n in map(int, _PREMISE.findall(hand.text))}
    task = [
        f"P{n} {_in_words(one)}: {f_and_c(one.truth)}, from {one.source}." for n, one in own.items()
    ]
    task += [f"Q{n} Does {_in_words(one)} follow?" for n, one in enumerate(hand.queries, 1)]
    queries = enumerate(hand.queries, 1)
    answers = ("\n".join(islice(_worked(n, query, deal.premises), lines)) for n, query in queries)
    return Explanation(
        task="\n".join((NOTATION, _HOW_IT_WORKS, *withdrawn, "", *task)),
        key="\n\n".join((_FORMULA, *answers)),
    )


def _round_of(deal: MastersSyllogismDeal, mark: Mark) -> DealtRound:
    return next(one for n, one in enumerate(deal.rounds) if item_of(n) == mark.item)


def _in_words(claim: Premise | Query) -> str:
    return in_words(Statement(claim.subject, claim.predicate))


def _worked(n: int, query: Query, premises: Mapping[int, Premise]) -> Iterator[str]:
    asked = f"Q{n}, {_in_words(query)}"
    if not query.chain:
        yield f"{asked}: none. Every chain repeats a source, or uses one that no longer counts."
        return
    chain = " ".join(f"P{number}" for number in query.chain)
    yield f"{asked}: {chain}, with f = {query.f:.3f} and c = {query.c:.3f}."
    so_far = None
    for number in query.chain:
        premise = premises[number]
        yield f"P{number} {_in_words(premise)}:"
        yield deduction_worked(so_far, premise.truth) if so_far else f_and_c(premise.truth)
        so_far = premise.after(so_far)
