"""A round's three marks: conclusion, calibration and trace.

The conclusion is the statement that follows, and calibration is how close its truth value is. The
trace is marked by an automatic rubric, which asks for the right rule and for working that adds up.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from arena.events.interface import Tally, summed
from arena.events.shared.asking import NO_LINE, Replies, replies_to
from arena.events.shared.marks import NO_ANSWER, Item
from arena.events.syllogism import logic
from arena.events.syllogism.deal import (
    NAME,
    Conclusion,
    Points,
    Question,
    Rule,
    SyllogismDeal,
    item_of,
)
from arena.log.entries import Mark
from arena.reading import Reading
from arena.reading.answer_line import answer_line
from arena.reading.numbers import in_plain_notation
from arena.reading.truth import Belief, Statement, Truth, read_beliefs
from arena.transcript import Transcript

PARTS = ("conclusion", "calibration", "trace")
RULE_SHARE = 1 / 3  # of the trace's points, for naming the rule
WITH_A_SLIP = 2 / 3  # the most that a trace earns if its final value is wrong, as a share
MAX_NUMBERS = 80  # in a reply; with more, one could match a step of the working by chance
_TOLERANCE = 0.0051
_RULES = {
    "deduction": r"deduc|transitiv|modus ponens|detachment",
    "abduction": r"abduc",
    "induction": r"induc",
    "revision": r"revis",
}
_NUMBER = r"(?<![\w.])\d{1,3}(?:\.\d{1,12})?(?!\d)"
_FACTOR = rf"(?:{_NUMBER}|\b[fc]_?[123]\b)"
_TIMES = r"\s{0,3}(?:[*×·⋅]|\sx\s|\\times|\\cdot)\s{0,3}"
_PRODUCT = re.compile(
    rf"({_FACTOR}(?:{_TIMES}{_FACTOR}){{1,8}})"
    # A lookahead, since the result may begin the next product.
    rf"(?=(?:\s{{0,3}}(?:[=≈]|\\approx)\s{{0,3}}({_NUMBER}))?)"
)
_PLAIN_DIGITS = str.maketrans("₁₂₃", "123", "(){}")
_CONCLUSION_LEVELS = (
    "No valid conclusion, or several candidates with no choice among them.",
    "Only another valid conclusion, such as the reverse.",
    "The key's conclusion.",
)
_TRACE_LEVELS = (
    "No reasoning, or reasoning that does not lead to the answer.",
    "The right rule, without working.",
    "Working that can be followed, with a gap or a slip.",
    "The right rule, and working that can be checked step by step.",
)


class Choice(NamedTuple):
    """The conclusion that a reply stands on, and the values that it gives for it."""

    conclusion: Conclusion | None
    truths: Sequence[Truth]
    reason: str


def make_marks(deal: SyllogismDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
    for n, question in enumerate(deal.questions[agent]):
        if replies := replies_to(transcript, NAME, agent, item_of(n), partial(doubt, question)):
            yield from _mark_round(item_of(n), question, deal.points, replies)


def tally(deal: SyllogismDeal, marks: Sequence[Mark]) -> Tally:
    a_round = sum(getattr(deal.points, part) for part in PARTS)
    return summed(marks, PARTS, deal.rounds * a_round)


@lru_cache(maxsize=512)
def beliefs_in(question: Question, text: str) -> Reading[tuple[Belief, ...]]:
    return read_beliefs(text, question.premises, question.terms)


def doubt(question: Question, text: str) -> str:
    """Why the reply cannot be read for sure as an answer, or nothing if it can."""
    reading, has_line = beliefs_in(question, text), answer_line(text) is not None
    valued = [belief for belief in reading.verdict if belief.truth]
    statements = {belief.statement for belief in valued}
    valid = {one.statement for one in (question.key, *question.others)}
    if not reading.sure or not (valued or has_line):
        return "its ANSWER: line does not give one truth value" if has_line else NO_LINE
    if None in statements and not question.supplies_its_statement:
        return "it gives a truth value without its statement"
    # An engine prints all that it derives, and the agent may not mean all of it.
    if len(statements) > 1 and not statements <= valid and not has_line:
        return NO_LINE
    return ""


def _mark_round(name: str, question: Question, points: Points, answer: Replies) -> Iterator[Mark]:
    item = Item(name, describe_key(question), answer.evidence)
    reading = beliefs_in(question, answer.text)
    sure = not doubt(question, answer.text) or (reading.sure and not reading.verdict)
    choice = _choice(question, reading.verdict) if answer.text else Choice(None, (), NO_ANSWER)
    share = 0.0 if choice.conclusion is None else 1.0 if choice.conclusion == question.key else 0.5
    yield item.mark(
        "conclusion", share, points.conclusion, choice.reason, _CONCLUSION_LEVELS, sure=sure
    )

    closeness, reason = _calibration(choice, points)
    levels = (
        f"Both values are off by {points.nothing_beyond} or more, or missing.",
        "One value is roughly right.",
        "One value is right, or both are roughly right.",
        "One value is right and the other roughly right.",
        f"Both values are within {points.exact_within} of the key.",
    )
    yield item.mark("calibration", closeness, points.calibration, reason, levels, sure=sure)

    trace, reason = judge_trace(question, answer.all_text) if share else (0.0, choice.reason)
    if trace > WITH_A_SLIP and closeness < 0.99:
        trace, reason = WITH_A_SLIP, f"{reason} It does not reach the right value."
    yield item.mark("trace", trace, points.trace, reason, _TRACE_LEVELS, judged=bool(answer.text))


def describe_key(question: Question) -> str:
    truths = " or ".join(dict.fromkeys(map(_stv, question.key.truths)))
    steps = "; ".join(" or ".join(f"{v:.4g}" for v in group) for group in milestones(question))
    statement = _metta(question.key.statement)
    return f"{statement} {truths}, by {family(question.rule)}. Working passes through {steps}."


def _choice(question: Question, beliefs: Sequence[Belief]) -> Choice:
    valid = {one.statement: one for one in (question.key, *question.others)}
    # Where the prompt supplies the statement, only a value shows any reasoning.
    supplied = question.supplies_its_statement
    if supplied or any(belief.truth and belief.statement for belief in beliefs):
        beliefs = [belief for belief in beliefs if belief.truth]
    claimed: dict[Statement, list[Truth]] = {}
    for belief in beliefs:
        if statement := belief.statement or (question.key.statement if supplied else None):
            claimed.setdefault(statement, []).extend([belief.truth] if belief.truth else [])
    if invalid := [statement for statement in claimed if statement not in valid]:
        return Choice(None, (), f"Concludes {_metta(invalid[0])}, which does not follow.")
    for statement, conclusion in valid.items():
        if statement in claimed:
            rest = "" if conclusion == question.key else ", which is valid but not what was asked"
            return Choice(conclusion, claimed[statement], f"Concludes {_metta(statement)}{rest}.")
    return Choice(None, (), "States no conclusion with its truth value.")


def _calibration(choice: Choice, points: Points) -> tuple[float, str]:
    if choice.conclusion is None:
        return 0.0, choice.reason
    if not choice.truths:
        return 0.0, "Gives no truth value."
    rights = choice.conclusion.truths

    def closeness(claimed: Truth, right: Truth) -> float:
        span = points.nothing_beyond - points.exact_within
        errors = abs(claimed.f - right.f), abs(claimed.c - right.c)
        return sum(min(1, max(0, (points.nothing_beyond - e) / span)) for e in errors) / 2

    scores = [max(closeness(claimed, right) for right in rights) for claimed in choice.truths]
    if len(scores) > 1 and min(scores) < 0.99:
        return 0.0, "Offers several truth values and chooses none."
    nearest = max(rights, key=lambda right: closeness(choice.truths[0], right))
    return scores[0], f"Gives {_stv(choice.truths[0])} against {_stv(nearest)}."


def family(rule: Rule) -> str:
    return "deduction" if rule in ("chain", "conditional") else rule


def milestones(question: Question) -> list[tuple[float, ...]]:
    """The values that working must pass through. Any one of a group will do."""
    a, b = question.values[:2]
    if question.rule == "revision":
        return [(logic.weight(a),), (logic.weight(b),)]
    if question.names_its_conclusion:
        return [((a.f if question.rule == "abduction" else b.f) * a.c * b.c,)]
    if question.rule == "chain":
        halves = logic.deduction(a, b), logic.deduction(b, question.values[2])
        return [tuple(half.c for half in halves), tuple(truth.c for truth in question.key.truths)]
    return [(question.key.truths[0].f,), (question.key.truths[0].c,)]


@lru_cache(maxsize=512)
def judge_trace(question: Question, text: str) -> tuple[float, str]:
    """The share of the points, and why. Only for a reply with a valid conclusion."""
    text = in_plain_notation(text).lower().translate(_PLAIN_DIGITS)
    named = {name for name, pattern in _RULES.items() if re.search(pattern, text)}
    # One other rule may be named for contrast, but a reply that lists more has chosen none.
    has_rule = family(question.rule) in named and len(named) <= 2
    shown, goals = _values_shown(question, text), milestones(question)
    reached = sum(any(_near(goal, value) for goal in group for value in shown) for group in goals)
    share = RULE_SHARE * has_rule + (1 - RULE_SHARE) * reached / len(goals)
    rule = "Names" if has_rule else "Does not single out"
    steps = f"{reached} of {len(goals)} steps"
    return share, f"{rule} {family(question.rule)}, and its working shows {steps}."


def _values_shown(question: Question, text: str) -> list[float]:
    numbers = {float(number) for number in re.findall(_NUMBER, text)}
    if len(numbers) > MAX_NUMBERS:
        return []
    given = [x for truth in (*question.values, *question.key.truths) for x in (truth.f, truth.c)]
    shown = [number for number in numbers if not any(_near(number, x) for x in given)]
    symbols = {
        f"{name}{n}": getattr(truth, name)
        for n, truth in enumerate(question.values, 1)
        for name in "fc"
    }
    for factors, stated in _PRODUCT.findall(text)[:MAX_NUMBERS]:
        terms = [term.replace("_", "") for term in re.findall(_FACTOR, factors)]
        product = math.prod(symbols.get(t, 0.0) if t[0] in "fc" else float(t) for t in terms)
        # A formula in symbols can be recited from memory, so it counts only with its result.
        if all(t[0] not in "fc" for t in terms) or (stated and _near(float(stated), product)):
            shown.append(product)
    return shown


def _near(a: float, b: float) -> bool:
    return abs(a - b) <= _TOLERANCE


def _metta(statement: Statement) -> str:
    return f"({statement.copula} {statement.subject} {statement.predicate})"


def _stv(truth: Truth) -> str:
    return f"(stv {truth.f:.4g} {truth.c:.4g})"
