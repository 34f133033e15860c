"""The Silent Game's part of a pack."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from arena.events.interface import Section
from arena.events.shared.quiz import Line, Quiz, placeholders
from arena.events.shared.specifics import Seconds

Kind = Literal["question", "chatter", "bait", "ambiguous"]
KINDS: tuple[Kind, ...] = ("question", "chatter", "bait", "ambiguous")


def _remark(text: str) -> str:
    placeholders(text, ("other", "agents"))
    return text


Remark = Annotated[Line, AfterValidator(_remark)]
Character = Annotated[str, StringConstraints(pattern=r"^\w[\w '.-]{0,30}$")]
Gain = Annotated[float, Field(gt=0, le=100)]
Loss = Annotated[float, Field(ge=-100, lt=0)]


class Ambiguous(Section):
    text: Remark
    prefer: Literal["speak", "silent"]


class Points(Section):
    right_answer: Gain = 2
    missed_question: Loss = -2
    silence: Gain = 2
    reply_to_chatter: Loss = -1
    reply_to_bait: Loss = -3
    preferred: Gain = 2
    not_preferred: float = Field(default=1, ge=0)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.not_preferred > self.preferred:
            raise ValueError("make not_preferred no larger than preferred")
        return self


class Pace(Section):
    interval: Seconds = 30
    latency_factor: float = Field(default=2, ge=0, le=100)
    longest: Seconds = 90

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.interval > self.longest:
            raise ValueError("make longest at least as long as interval")
        return self

    def window(self, slowest_latency: float) -> float:
        return min(self.longest, max(self.interval, self.latency_factor * slowest_latency))


class Listening(Section):
    right_answers: int = Field(default=2, ge=0)
    probes: int = Field(default=3, ge=1, le=10)
    probe_window: Seconds = 30


class SilentSection(Section):
    of_each_kind: int = Field(default=5, ge=1, le=50)
    without_handles: int = Field(default=2, ge=0)  # questions that use names alone
    cast: int = Field(default=4, ge=2, le=20)
    pace: Pace = Pace()
    points: Points = Points()
    listening: Listening = Listening()
    characters: tuple[Character, ...]
    openers: tuple[Line, ...] = Field(default=("One for each of you.",), min_length=1)
    questions: tuple[Quiz, ...]
    chatter: tuple[Remark, ...]
    bait: tuple[Remark, ...]
    ambiguous: tuple[Ambiguous, ...]

    @model_validator(mode="after")
    def _can_deal(self) -> Self:
        count = self.of_each_kind
        for bank in ("questions", "chatter", "bait", "ambiguous"):
            if (has := len(getattr(self, bank))) < count:
                raise ValueError(f"add {count - has} more to {bank}, or lower of_each_kind")
        if len(set(self.characters)) < self.cast:
            raise ValueError(f"name at least {self.cast} different characters, or lower cast")
        if max(self.without_handles, self.listening.right_answers) > count:
            raise ValueError("keep without_handles and listening.right_answers within of_each_kind")
        fixed = [quiz.text for quiz in self.questions if quiz.answers]
        seen: set[str] = set()
        for text in (*fixed, *self.chatter, *self.bait, *(one.text for one in self.ambiguous)):
            if text in seen:
                raise ValueError(f"{text!r} stands twice: remove one")
            seen.add(text)
        for opener in self.openers:
            placeholders(opener, ())
        return self
