"""The Marathon's part of a pack."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from arena.events.interface import Section
from arena.events.shared.formula import names_in
from arena.events.shared.specifics import (
    Invents,
    Result,
    Seconds,
    Specifics,
    Text,
    Worth,
    check_gaps,
    check_reachable,
    gaps_in,
    listed,
)

Person = Annotated[str, StringConstraints(pattern=r"^\w[\w '-]{1,39}$")]
MAX_STEPS = 20
PARTS = ("completion", "continuity", "contradiction")


class Step(Result):
    material: str = Field(default="", max_length=1500)  # each agent's own, released during play


class Theme(Specifics):
    material: tuple[Text, ...] = Field(min_length=1, max_length=10)  # posted once for all
    task: Text
    steps: tuple[Step, ...] = Field(min_length=2, max_length=MAX_STEPS)

    @property
    def results(self) -> dict[str, Step]:
        return {f"step{n}": step for n, step in enumerate(self.steps, 1)}

    @property
    def shared_texts(self) -> list[str]:
        return [*self.material, self.task, *(step.ask for step in self.steps)]

    @property
    def shared(self) -> set[str]:
        return gaps_in(*self.shared_texts)

    @property
    def held_back(self) -> list[int]:
        """The steps, from 0, that an interruption can come before."""
        return [n for n, step in enumerate(self.steps) if n and step.material]

    @model_validator(mode="after")
    def _solvable(self) -> Self:
        check_gaps([*self.shared_texts, *(step.material for step in self.steps)], self.declared)
        if clashing := self.results.keys() & self.declared:
            raise ValueError(f"rename {listed(clashing)}: it stands for a step's result")
        known = self.shared
        for n, (name, step) in enumerate(self.results.items()):
            news = gaps_in(step.material) - known
            check_reachable(step, known | news, "the material, at this step or before")
            if n in self.held_back and not news & names_in(step.answer):
                raise ValueError(f"make step {n + 1} use a specific that only its material states")
            known |= {name, *news}
        return self


class Detail(Section):
    """Something that the brief mentions in passing, and a closing question asks about."""

    statement: Text
    question: Text
    options: tuple[Text, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_its_gap(self) -> Self:
        if gaps_in(self.statement) != {"option"} or gaps_in(self.question):
            raise ValueError("put {option} in the statement, and nothing else in braces")
        if any(option.lower() in self.question.lower().split() for option in self.options):
            raise ValueError(f"reword {self.question!r}: it gives one of its options away")
        return self


class Windows(Section):
    brief: Seconds = 90
    interruption: Seconds = 25
    material: Seconds = 60
    nudge: Seconds = 30
    closing: Seconds = 60


class Points(Section):
    completion: Worth = 40
    resumed: Worth = 3
    nudged: Worth = 2
    closing: Worth = 15
    contradiction: Worth = 30

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.nudged >= self.resumed:
            raise ValueError("make nudged smaller than resumed")
        return self


class MarathonSection(Invents):
    windows: Windows = Windows()
    points: Points = Points()
    off_topic: int = Field(default=4, ge=0, lt=MAX_STEPS)  # interruptions beside the order
    closing_questions: int = Field(default=3, ge=1, le=8)
    patience: int = Field(default=2, ge=1)  # stretches without a word before the task is cut short
    people: tuple[Person, ...]
    interruptions: tuple[Text, ...] = ()
    orders: tuple[Text, ...] = Field(min_length=1)
    owner_replies: tuple[Text, ...] = Field(min_length=1)
    nudges: tuple[Text, ...]
    details: tuple[Detail, ...]
    themes: tuple[Theme, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        self.check_names(self.themes)
        check_gaps([*self.interruptions, *self.orders, *self.owner_replies], ("owner", "sender"))
        check_gaps(self.nudges, ("owner",))
        for texts, gap in ((self.orders, "sender"), (self.owner_replies, "owner")):
            if unsigned := [text for text in texts if gap not in gaps_in(text)]:
                raise ValueError(f"say who speaks in {unsigned[0][:40]!r}: add {{{gap}}}")
        least = {
            "people": 2, "interruptions": self.off_topic, "nudges": self.off_topic + 2,
            "details": self.closing_questions,
        }  # fmt: skip
        for bank, count in least.items():
            if len(set(getattr(self, bank))) < count:
                raise ValueError(f"give at least {count} different {bank}")
        for theme in self.themes:
            if len(theme.held_back) <= self.off_topic:
                raise ValueError(
                    f"give material to at least {self.off_topic + 1} steps after the first in "
                    f"{theme.task[:40]!r}, one for each interruption, or lower off_topic"
                )
        return self
