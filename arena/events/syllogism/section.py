"""The Syllogism Sprint's part of a pack."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from arena.events.interface import Section
from arena.events.shared.specifics import Seconds, Syllable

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
        return sorted({start + end for start in self.word_starts for end in self.word_ends})

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        if any(not one.terms for one in self.rounds) and len(self.words()) < MIN_WORDS:
            raise ValueError(
                "give every round its terms, or add word_starts and word_ends that make "
                f"at least {MIN_WORDS} words"
            )
        return self
