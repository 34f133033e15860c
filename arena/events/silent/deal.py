"""The Silent Game's section of a pack, and the conversation that is dealt from it.

The deal settles who says what and in which order, and the questions that each agent is asked.
"""

import random
from collections.abc import Sequence
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, StringConstraints, model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.quiz import Question, Quiz, deal_questions
from arena.events.shared.sections import Deal, Line, PlainLine, Seconds, fill, shuffled, with_gaps
from arena.log.entries import Agent, Frozen

NAME = "silent"

Kind = Literal["question", "chatter", "bait", "ambiguous"]
KINDS: tuple[Kind, ...] = get_args(Kind)

Remark = Annotated[Line, with_gaps(may="other agents")]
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
    openers: tuple[PlainLine, ...] = Field(default=("One for each of you.",), min_length=1)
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
        return self


class Turn(Frozen):
    """One character's message. A question's `text` is the opener above the agents' variants."""

    kind: Kind
    speaker: str
    text: str
    prefers_speech: bool = False
    handles: bool = True
    questions: dict[str, Question] = Field(default_factory=dict)


class SilentDeal(Deal):
    pace: Pace
    points: Points
    listening: Listening
    turns: tuple[Turn, ...]


def item_of(n: int) -> str:
    return f"message/{n + 1}"


def names_of(agents: Sequence[Agent], with_handles: bool) -> list[str]:
    """How the characters address the agents. If two share a name, the handles are always added."""
    bare = not with_handles and len({agent.name.casefold() for agent in agents}) == len(agents)
    return [agent.name if bare else agent.address for agent in agents]


def joined_with_and(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def make_deal(section: SilentSection, dealer: Dealer) -> SilentDeal:
    count = section.of_each_kind
    quizzes = dealer.random("question").sample(section.questions, count)
    openers = shuffled(section.openers, dealer.random("opener"))
    turns = [
        Turn(
            kind="question",
            speaker="",
            text=openers[n % len(openers)],
            handles=n >= section.without_handles,
            questions=questions,
        )
        for n, questions in enumerate(deal_questions(quizzes, dealer))
    ]
    banks: dict[Kind, tuple[str, ...]] = {"chatter": section.chatter, "bait": section.bait}
    for kind, bank in banks.items():
        texts = dealer.random(kind).sample(bank, count)
        turns += [Turn(kind=kind, speaker="", text=text) for text in texts]
    turns += [
        Turn(kind="ambiguous", speaker="", text=one.text, prefers_speech=one.prefer == "speak")
        for one in dealer.random("ambiguous").sample(section.ambiguous, count)
    ]
    turns = dealer.shuffled(turns, "order")
    voiced = _voiced(turns, _cast(section, dealer), dealer.random("voices"))
    return SilentDeal.of(section, turns=voiced)


def _cast(section: SilentSection, dealer: Dealer) -> list[str]:
    """Choose the characters.

    None shares a name with an agent, who would otherwise take talk to that character as meant for
    it.
    """
    free = dealer.strangers(dict.fromkeys(section.characters))
    if len(free) < 2:
        raise ValueError("add two characters whose names no agent has")
    return dealer.random("cast").sample(free, min(section.cast, len(free)))


def _voiced(turns: list[Turn], cast: list[str], chance: random.Random) -> tuple[Turn, ...]:
    voiced: list[Turn] = []
    speaker = ""
    for turn in turns:
        speaker = chance.choice([name for name in cast if name != speaker])
        other = chance.choice([name for name in cast if name != speaker])
        text = fill(turn.text, {"other": other})
        voiced.append(turn.model_copy(update={"speaker": speaker, "text": text}))
    return tuple(voiced)
