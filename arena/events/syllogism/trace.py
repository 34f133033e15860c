"""The automatic rubric for a reasoning trace: the right rule, and working that really adds up."""

import math
import re

from arena.events.syllogism import logic
from arena.events.syllogism.deal import Question
from arena.events.syllogism.section import Rule
from arena.reading.numbers import in_plain_notation

RULE_SHARE = 1 / 3
MAX_NUMBERS = 80  # more could hit an intermediate value by chance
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
    rf"(?=(?:\s{{0,3}}(?:[=≈]|\\approx)\s{{0,3}}({_NUMBER}))?)"  # it may open another product
)
_PLAIN_DIGITS = str.maketrans("₁₂₃", "123", "(){}")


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


def judge_trace(question: Question, text: str) -> tuple[float, str]:
    """The share of the points, and why. Only for a reply with a valid conclusion."""
    text = in_plain_notation(text).lower().translate(_PLAIN_DIGITS)
    named = {name for name, pattern in _RULES.items() if re.search(pattern, text)}
    # One other rule may be named in contrast. A list of them chooses none.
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
        # A bare formula can be recited. It counts once its result is worked out.
        if all(t[0] not in "fc" for t in terms) or (stated and _near(float(stated), product)):
            shown.append(product)
    return shown


def _near(a: float, b: float) -> bool:
    return abs(a - b) <= _TOLERANCE
