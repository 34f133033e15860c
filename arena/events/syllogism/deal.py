"""The Syllogism Sprint's section of a pack, and the questions that are dealt from it.

Every key is computed from the premises by the truth functions in `logic`, and is never typed.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.sections import Deal, Seconds, Syllable, invented_words
from arena.events.syllogism import logic
from arena.log.entries import Frozen
from arena.reading.truth import Statement, Truth

NAME = "syllogism"

Rule = Literal["deduction", "chain", "conditional", "abduction", "induction", "revision"]
Term = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,24}$", to_lower=True)]
Frequency = Annotated[float, Field(ge=0, le=1)]
Confidence = Annotated[float, Field(gt=0, lt=1)]

TERMS: dict[Rule, int] = {
    "deduction": 3, "chain": 4, "conditional": 3, "abduction": 3, "induction": 3, "revision": 2,
}  # fmt: skip
MIN_WORDS = 20


class Round(Section):
    """Terms or values that are left out are dealt."""

    rule: Rule
    terms: tuple[Term, ...] = ()
    values: tuple[tuple[Frequency, Confidence], ...] = ()

    @property
    def premises(self) -> int:
        return 3 if self.rule == "chain" else 2

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.terms and not len(self.terms) == len(set(self.terms)) == TERMS[self.rule]:
            raise ValueError(f"give {TERMS[self.rule]} different terms for {self.rule}")
        if self.values and len(self.values) != self.premises:
            raise ValueError(f"give {self.premises} pairs [f, c] as values, one for each premise")
        return self


class Points(Section):
    conclusion: float = Field(default=8, gt=0)
    calibration: float = Field(default=6, gt=0)
    trace: float = Field(default=6, gt=0)
    exact_within: float = Field(default=0.005, ge=0)
    nothing_beyond: float = Field(default=0.1, gt=0)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.exact_within >= self.nothing_beyond:
            raise ValueError("make exact_within smaller than nothing_beyond")
        return self


class SyllogismSection(Section):
    window: Seconds = 120
    points: Points = Points()
    rounds: tuple[Round, ...] = Field(min_length=1, max_length=50)
    frequencies: tuple[Frequency, Frequency] = (0.5, 1.0)
    confidences: tuple[Confidence, Confidence] = (0.5, 0.95)
    word_starts: tuple[Syllable, ...] = ()  # a dealt term is a start and an end
    word_ends: tuple[Syllable, ...] = ()

    def words(self) -> list[str]:
        return invented_words(self.word_starts, self.word_ends)

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        if any(not one.terms for one in self.rounds) and len(self.words()) < MIN_WORDS:
            raise ValueError(
                "give every round its terms, or add word_starts and word_ends that make "
                f"at least {MIN_WORDS} words"
            )
        return self


FORM = "((--> SUBJECT PREDICATE) (stv F C))"


class Conclusion(Frozen):
    statement: Statement
    truths: tuple[Truth, ...]  # each is right


class Question(Frozen):
    rule: Rule
    terms: tuple[str, ...]
    values: tuple[Truth, ...]
    premises: tuple[str, ...]
    key: Conclusion
    others: tuple[Conclusion, ...]  # valid too, but not what was asked

    @property
    def names_its_conclusion(self) -> bool:
        """These rules work in both directions, so the task says which one is meant."""
        return self.rule in ("abduction", "induction")

    @property
    def supplies_its_statement(self) -> bool:
        """Whether the task shows the conclusion's statement, so that only its value is new."""
        return self.names_its_conclusion or self.rule == "revision"

    @property
    def text(self) -> str:
        key = self.key.statement
        task = (
            f"What follows with {key.subject} as subject and {key.predicate} as predicate?"
            if self.names_its_conclusion
            else "What follows from all of these together?"
        )
        return "\n".join((*self.premises, task))


class SyllogismDeal(Deal):
    window: float
    points: Points
    questions: dict[str, tuple[Question, ...]]
    form: str = ""  # of the answer line; a deal of format 1 asks for none

    @property
    def rounds(self) -> int:
        return len(next(iter(self.questions.values())))


def item_of(n: int) -> str:
    return f"round/{n + 1}"


def make_deal(section: SyllogismSection, dealer: Dealer) -> SyllogismDeal:
    words = cycle(dealer.shuffled(section.words(), "words"))

    def hand(seat: int) -> tuple[Question, ...]:
        chance = dealer.random(seat if dealer.own_questions else "all")
        return tuple(_question(section, one, words, chance) for one in section.rounds)

    return SyllogismDeal.of(section, questions=dealer.hands(hand), form=FORM)


def _question(
    section: SyllogismSection, shape: Round, words: Iterator[str], chance: random.Random
) -> Question:
    terms = shape.terms or tuple(islice(words, TERMS[shape.rule]))
    values = [Truth(*pair) for pair in shape.values]
    while len(values) < shape.premises:
        f, c = chance.uniform(*section.frequencies), chance.uniform(*section.confidences)
        values.append(Truth(round(f, 2), min(max(round(c, 2), 0.01), 0.99)))
    statements = [_is(*pair) for pair in premise_terms(shape.rule, terms)]
    if shape.rule == "conditional":
        statements[0] = f"(==> {_is('$1', terms[1])} {_is('$1', terms[2])})"
    key, *others = _conclusions(shape.rule, terms, values)
    premises = (f"({s} (stv {v.f} {v.c}))" for s, v in zip(statements, values, strict=True))
    return Question(
        rule=shape.rule,
        terms=terms,
        values=tuple(values),
        premises=tuple(premises),
        key=key,
        others=tuple(others),
    )


def premise_terms(rule: Rule, terms: Sequence[str]) -> list[tuple[str, str]]:
    """The subject and the predicate of each premise. A conditional's first is its general rule."""
    if rule in ("deduction", "chain"):
        return list(pairwise(terms))
    places = {
        "revision": ((0, 1), (0, 1)),
        "conditional": ((1, 2), (0, 1)),
        "abduction": ((2, 1), (0, 1)),
        "induction": ((1, 2), (1, 0)),
    }
    return [(terms[subject], terms[predicate]) for subject, predicate in places[rule]]


def _conclusions(rule: Rule, terms: Sequence[str], values: Sequence[Truth]) -> list[Conclusion]:
    """All that follows from the premises, with the key first."""
    a, b = values[:2]
    subject, predicate = terms[0], terms[-1]
    if rule in ("deduction", "chain"):
        return _along(terms, values)
    if rule in ("revision", "conditional"):
        infer = logic.revision if rule == "revision" else logic.deduction
        return [_follows(subject, predicate, infer(a, b))]
    infer = logic.abduction if rule == "abduction" else logic.induction
    alike = (logic.comparison(a, b),)
    return [
        _follows(subject, predicate, infer(a, b)),
        _follows(predicate, subject, infer(b, a)),
        Conclusion(statement=Statement(subject, predicate, "<->"), truths=alike),
        Conclusion(statement=Statement(predicate, subject, "<->"), truths=alike),
    ]


def _along(terms: Sequence[str], values: Sequence[Truth]) -> list[Conclusion]:
    """Every stretch of a chain, forwards and backwards, the whole of it first."""
    found = []
    for length in reversed(range(2, len(values) + 1)):
        for start in range(len(values) - length + 1):
            links, first, last = values[start : start + length], terms[start], terms[start + length]
            backwards = [
                logic.exemplification(left, right)
                for cut in range(1, length)
                for left in logic.chain(links[:cut])
                for right in logic.chain(links[cut:])
            ]
            found += [_follows(first, last, *logic.chain(links)), _follows(last, first, *backwards)]
    return found


def _is(subject: str, predicate: str) -> str:
    return f"(--> {subject} {predicate})"


def _follows(subject: str, predicate: str, *truths: Truth) -> Conclusion:
    return Conclusion(statement=Statement(subject, predicate), truths=truths)
