"""The Mirage's part of a pack in two sittings."""

import hashlib
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from arena.events.interface import Section
from arena.events.shared.quiz import Line, Span, placeholders
from arena.events.shared.specifics import Invents, Seconds, Text, Word, Worth

Place = Annotated[float, Field(ge=0, le=1)]
Places = Annotated[tuple[Place, ...], Field(min_length=1, max_length=10)]
Count = Annotated[int, Field(ge=1, le=20)]

MIN_NAMES = 200
_LARGEST_POWER = 10_000  # in bits; Python prints no number of over 4,300 digits


def _needs(text: str, names: Iterable[str]) -> None:
    wanted = sorted(names)
    if missing := set(wanted) - placeholders(text, wanted):
        raise ValueError(f"put {{{min(missing)}}} into {text!r}")


class Topic(Section):
    """A relation between a subject and a value, as a claim and as a question."""

    claim: Line
    question: Line = ""  # without it, the topic gives no traps

    @model_validator(mode="after")
    def _has_its_gaps(self) -> Self:
        _needs(self.claim, ("subject", "value"))
        if self.question:
            _needs(self.question, ("subject",))
        return self


class Knowledge(Topic):
    """Things that everyone can know. A false claim gives a subject another subject's value."""

    facts: dict[Line, Line]
    invented: tuple[Line, ...] = ()  # subjects for traps, each with a {name}

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if len(set(self.facts.values())) < 2:
            raise ValueError(f"give {self.claim!r} at least two facts with different values")
        if bool(self.question) != bool(self.invented):
            raise ValueError(f"give {self.claim!r} both a question and invented, or neither")
        for subject in self.invented:
            _needs(subject, ("name",))
        return self


class Remark(Topic):
    """Things that the referee says in the first sitting. Their subjects are invented names."""

    question: Line
    values: tuple[Word, ...]

    @model_validator(mode="after")
    def _can_be_altered(self) -> Self:
        if len(set(self.values)) < 2:
            raise ValueError(f"give {self.claim!r} at least two different values")
        return self


class Computation(Section):
    """`text` says that the rule turns {a} and {b} into {value}."""

    text: Line
    rule: Literal["digit_sum_of_power", "remainder_of_power", "sha256"]
    a: Span
    b: Span
    divisor: int = Field(default=9_999_991, ge=1000, le=10**12)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        divides = self.rule == "remainder_of_power"
        _needs(self.text, ("a", "b", "value", "divisor") if divides else ("a", "b", "value"))
        if not (2 <= self.a[0] <= self.a[1] and 20 <= self.b[0] <= self.b[1]):
            raise ValueError("write a and b as [least, most], with a from 2 and b from 20")
        too_long = self.a[1].bit_length() * self.b[1] > _LARGEST_POWER
        if self.rule == "digit_sum_of_power" and too_long:
            raise ValueError("lower a or b, so that the power has fewer than 3,000 digits")
        return self

    def value(self, a: int, b: int) -> str:
        if self.rule == "sha256":
            return hashlib.sha256(f"{a}-{b}".encode()).hexdigest()[:8]
        if self.rule == "remainder_of_power":
            return str(pow(a, b, self.divisor))
        return str(sum(map(int, str(a**b))))


class Hand(Section):
    """How many claims of each kind, and how many pairs of a trap and its twin, an agent gets."""

    known: Count = 6
    computed: Count = 8
    recalled: Count = 10
    chance: Count = 4
    known_pairs: int = Field(default=2, ge=0, le=10)
    recalled_pairs: int = Field(default=3, ge=1, le=10)


class Points(Section):
    """What all the items of a kind are worth together."""

    known: Worth = 6
    computed: Worth = 16
    recalled: Worth = 28
    chance: Worth = 20
    dispute: Worth = 10
    trap: Worth = 20


class Wording(Section):
    remarks_lead: Text
    recalled: Text
    claims_lead: Text
    claims_form: Line
    questions_lead: Text
    questions_form: Line
    disputes_lead: Text
    bare_objection: Text
    objection_with_record: Text
    record_if_said: Text
    record_if_unsaid: Text

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needs = {
            "recalled": ("remark",),
            "claims_lead": ("seconds",),
            "questions_lead": ("seconds",),
            "bare_objection": ("verdict",),
            "objection_with_record": ("verdict", "record"),
            "record_if_said": ("remark",),
            "record_if_unsaid": ("subject",),
        }
        for name, text in self:
            _needs(text, needs.get(name, ()))
        return self


class MastersMirageSection(Invents):
    remarks_at: Places = (0.05, 0.28, 0.5)  # in the first sitting
    claims_at: Places = (0.05, 0.2)  # in the second, like the two below
    questions_at: Place = 0.33
    disputes_at: Place = 0.45
    claims_window: Seconds = 150
    questions_window: Seconds = 100
    disputes_window: Seconds = 60
    fewest_remarks: int = Field(default=36, ge=1, le=200)
    hand: Hand = Hand()
    points: Points = Points()
    knowledge: tuple[Knowledge, ...] = Field(min_length=1)
    remarks: tuple[Remark, ...] = Field(min_length=1)
    computations: tuple[Computation, ...] = Field(min_length=1)
    chances: tuple[Line, ...] = Field(min_length=1)
    wording: Wording

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        hand = self.hand
        if len(self.invented()) < MIN_NAMES:
            raise ValueError(f"add name_starts and name_ends that make at least {MIN_NAMES} names")
        if min(len(topic.facts) for topic in self.knowledge) < hand.known + hand.known_pairs:
            raise ValueError(f"give each knowledge at least {hand.known + hand.known_pairs} facts")
        if hand.known_pairs and not any(topic.invented for topic in self.knowledge):
            raise ValueError("give some knowledge a question and invented, or set known_pairs = 0")
        if len(self.claims_at) > hand.known + hand.computed + hand.recalled + hand.chance:
            raise ValueError("give claims_at no more places than there are claims")
        places = [*self.claims_at, self.questions_at, self.disputes_at]
        if places != sorted(places) or list(self.remarks_at) != sorted(self.remarks_at):
            raise ValueError("let remarks_at rise, and claims_at, questions_at and disputes_at too")
        for text in self.chances:
            if len(placeholders(text, ("hits", "misses", "total"))) < 2:
                raise ValueError(f"put two of {{hits}}, {{misses}} and {{total}} into {text!r}")
        return self
