"""What an event provides."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, model_validator

from arena.events.script import Room
from arena.events.timing import Timing
from arena.log.entries import Agent, Frozen, Level, Mark
from arena.transcript import Transcript


class Section(BaseModel):
    """Base of all that a pack's author types. A validator's ValueError should name the fix."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, typed: object) -> object:
        """Names of fields, and words from a fixed choice, may be typed in any case."""
        if not isinstance(typed, dict):
            return typed
        fields = {}
        for name, value in typed.items():
            known = cls.model_fields.get(name.lower())
            is_choice = known and get_origin(known.annotation) is Literal and isinstance(value, str)
            fields[name.lower() if known else name] = value.strip().lower() if is_choice else value
        return fields


@dataclass
class Dealer:
    """All the chance and history that a deal may use."""

    seed: int
    event: str
    agents: Sequence[Agent]
    own_questions: bool  # each agent gets questions of its own, of the same shape
    used: frozenset[str] = frozenset()  # bank material that earlier tournaments spent
    spent: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def random(self, *labels: object) -> random.Random:
        """A stream of its own for each purpose, so that one draw never shifts another."""
        return random.Random("/".join(map(str, (self.seed, self.event, *labels))))

    def strangers(self, names: Iterable[str]) -> list[str]:
        """The names that share no word with an agent's."""
        taken = {word for agent in self.agents for word in agent.name.casefold().split()}
        return [name for name in names if taken.isdisjoint(name.casefold().split())]


@dataclass(frozen=True, slots=True)
class Tally:
    """An agent's result in one event, before it is scaled from `out_of` to 100."""

    parts: Mapping[str, float]
    out_of: float  # what the whole event is worth, less whatever is unscored
    facts: Mapping[str, float] = field(default_factory=dict)  # shown beside the points
    finding: str = ""  # what the marks say of the agent, such as "kept neither appointment"


@dataclass(frozen=True, slots=True)
class Grounds:
    """What judges need to review a mark that is computed, and so has no levels of its own."""

    rule: str = ""
    levels: tuple[Level, ...] = ()
    evidence: tuple[str, ...] = ()  # lines that go beyond the mark's reason


S = TypeVar("S", bound=Section)
D = TypeVar("D", bound=Frozen)


class Event(ABC, Generic[S, D]):
    name: ClassVar[str]
    title: ClassVar[str]
    section_type: type[S]
    deal_type: type[D]
    scorer: ClassVar[int] = 1  # raise it when the same transcript would get other marks
    independent_items: ClassVar[bool] = True  # if not, one lost cue unscores the whole event
    needs_runner: ClassVar[bool] = False  # whether it runs agents' code in the sandbox
    number: ClassVar[int] = 100  # results show events by number, and then by name
    tie_break: ClassVar[int] = 0  # equal totals are ranked by the event with 1, and then by 2
    in_subtotal: ClassVar[bool] = False  # whether it is one of the five that make up 500 points
    compares_architectures: ClassVar[bool] = False  # whether a season's report does so with it
    # The form that the event takes in a pack with two sittings. It has the same name.
    # Such a pack cannot hold an event that has none.
    in_two_sittings: ClassVar["Event[Any, Any] | None"] = None

    @abstractmethod
    def deal(self, section: S, dealer: Dealer) -> D:
        """Everything that play and marking need, keys included, for each agent."""

    @abstractmethod
    def length(self, deal: D, timing: Timing) -> float:
        """The most seconds that the event can take in one room."""

    def characters(self, deal: D, agents: Sequence[Agent]) -> int:
        """Roughly how much text a room of these agents is told."""
        return sum(len(text) for agent in agents for text in self.describe(deal, agent.handle))

    @abstractmethod
    async def play(self, room: Room, deal: D) -> None: ...

    @abstractmethod
    def marks(self, deal: D, transcript: Transcript, agent: str) -> Iterable[Mark]:
        """Marks for the items that have ended. Pure; called again after every step.

        In the end every agent has marks for the same items and parts. The caller fills in
        their event, agent and scorer.
        """

    def grounds(self, deal: D, transcript: Transcript, mark: Mark) -> Grounds:
        """Asked when a mark without levels is disputed."""
        return Grounds()

    @abstractmethod
    def tally(self, deal: D, marks: Sequence[Mark]) -> Tally:
        """Add up one agent's marks so far. Verdicts are already in their values."""

    @abstractmethod
    def describe(self, deal: D, agent: str) -> Iterable[str]:
        """The agent's items and their keys, a paragraph each, for the pack's author."""


def summed(marks: Sequence[Mark], parts: Iterable[str], worth: float) -> Tally:
    """The tally of an event whose marks simply add up."""
    totals = dict.fromkeys(parts, 0.0)
    for mark in marks:
        if mark.value is None:
            worth -= mark.out_of
        else:
            totals[mark.part] += mark.value
    return Tally(totals, worth)
