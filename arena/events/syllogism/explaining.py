"""A question and its key in plain words, for a judge who has never seen Non-Axiomatic Logic.

Each result below is computed by `logic`. Only the formulas that lead to it are written out here.
"""

from collections.abc import Iterator

from arena.events.interface import Explanation
from arena.events.syllogism import logic
from arena.events.syllogism.deal import Question, SyllogismDeal, item_of, premise_terms
from arena.log.entries import Mark
from arena.reading.truth import Statement, Truth

NOTATION = (
    "(--> a b) means “a is a kind of b”. The names may be made up. In (stv f c), the frequency f "
    "is how often that holds, and the confidence c is how much evidence there is, from 0 to 1."
)
_RULES = {
    "deduction": "deduction (if x is a kind of y, and y of z, then x is a kind of z)",
    "chain": "deduction, twice (if x is a kind of y, and y of z, then x is a kind of z)",
    "conditional": "deduction, also called modus ponens (a general rule is applied to one case)",
    "abduction": "abduction (two kinds of the same thing may be kinds of each other)",
    "induction": "induction (what holds for one example may hold in general)",
    "revision": "revision (two pieces of evidence for one statement are pooled)",
}


def explain(deal: SyllogismDeal, mark: Mark) -> Explanation:
    questions = {item_of(n): one for n, one in enumerate(deal.questions[mark.agent])}
    return explain_question(questions[mark.item], mark.part)


def explain_question(question: Question, part: str) -> Explanation:
    stated = zip(_premises(question), question.values, strict=True)
    premises = (
        f"{n}. {words}: f{n} = {number(truth.f)}, c{n} = {number(truth.c)}."
        for n, (words, truth) in enumerate(stated, 1)
    )
    key, truth = question.key.statement, question.key.truths[0]
    lines = [
        f"{in_words(key)}, with f = {number(truth.f)} and c = {number(truth.c)}.",
        f"The rule is {_RULES[question.rule]}.",
        *_working(question),
    ]
    if question.others and part != "trace":
        others = "; ".join(
            f"{in_words(one.statement)} ({f_and_c(one.truths[0])})" for one in question.others
        )
        lines.append(f"Valid too, but not what was asked: {others}.")
    asked = "What follows from these"
    if question.names_its_conclusion:
        asked = f"How far does {in_words(key)} follow from these"
    asked += ", and with which f and c? The agent was to name the rule and show its working."
    return Explanation(task="\n".join((NOTATION, "", *premises, asked)), key="\n".join(lines))


def in_words(statement: Statement) -> str:
    link = "is like" if statement.copula == "<->" else "is a kind of"
    return f"“{statement.subject} {link} {statement.predicate}”"


def number(value: float) -> str:
    return f"{round(value, 4):g}"


def f_and_c(truth: Truth) -> str:
    return f"f = {number(truth.f)}, c = {number(truth.c)}"


def product(*factors: float) -> str:
    return " × ".join(map(number, factors))


def deduction_worked(a: Truth, b: Truth) -> str:
    """The figures alone, for a step whose formula has been given."""
    result = logic.deduction(a, b)
    return (
        f"f = {product(a.f, b.f)} = {number(result.f)}\n"
        f"c = {product(a.f, b.f, a.c, b.c)} = {number(result.c)}"
    )


def _premises(question: Question) -> list[str]:
    terms = question.terms
    premises = [in_words(Statement(*pair)) for pair in premise_terms(question.rule, terms)]
    if question.rule == "conditional":
        premises[0] = (
            f"“If anything (written $1) is a kind of {terms[1]}, "
            f"then (written ==>) it is a kind of {terms[2]}”"
        )
    return premises


def _working(question: Question) -> Iterator[str]:
    (a, b), result = question.values[:2], question.key.truths[0]
    if question.rule == "revision":
        w1, w2 = logic.weight(a), logic.weight(b)
        for n, truth, weight in ((1, a, w1), (2, b, w2)):
            figures = f"{number(truth.c)} / {number(1 - truth.c)}"
            yield f"Weight w{n} = c{n} / (1 − c{n}) = {figures} = {number(weight)}"
        yield f"w = w1 + w2 = {number(w1 + w2)}"
        figures = f"({product(w1, a.f)} + {product(w2, b.f)}) / {number(w1 + w2)}"
        yield f"f = (w1 × f1 + w2 × f2) / w = {figures} = {number(result.f)}"
        yield _confidence(w1 + w2)
        if logic.confidence(w1 + w2) > logic.MAX_REVISED_CONFIDENCE:
            yield f"Revision never goes above c = {number(result.c)}."
    elif question.names_its_conclusion:
        kept, other, f = (2, 1, a.f) if question.rule == "abduction" else (1, 2, b.f)
        yield f"f = f{kept} = {number(result.f)}"
        yield f"Weight w = f{other} × c1 × c2 = {product(f, a.c, b.c)} = {number(f * a.c * b.c)}"
        yield _confidence(f * a.c * b.c)
    else:
        first = logic.deduction(a, b)
        yield f"f = f1 × f2 = {product(a.f, b.f)} = {number(first.f)}"
        yield f"c = f1 × f2 × c1 × c2 = {product(a.f, b.f, a.c, b.c)} = {number(first.c)}"
        if question.rule == "chain":
            third = question.values[2]
            later = logic.deduction(b, third)
            yield f"Then the same with that result and premise 3:\n{deduction_worked(first, third)}"
            yield (
                f"It is also right to begin with premises 2 and 3 ({f_and_c(later)}), "
                f"which ends in c = {number(logic.deduction(a, later).c)}."
            )


def _confidence(weight: float) -> str:
    figures = f"{number(weight)} / {number(weight + 1)}"
    return f"c = w / (w + 1) = {figures} = {number(logic.confidence(weight))}"
