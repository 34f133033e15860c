"""What an event provides, and what the referee gives it to play with.

An `Event` validates its `Section` of a pack and, with a `Dealer`, turns it into a deal that holds
every question and key. Its `play` method is a script that puts `Prompt`s to a `Room`, or to one
`Seat` in it. Its `marks` method reads the transcript, and `tally` adds the marks up.

A script uses no clock, chance or I/O of its own. Every step has a name that is unique for an agent
within the event. After a crash the script starts again, and a finished step returns its logged
outcome by that name.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, Protocol, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, JsonValue, model_validator

from arena.log.entries import Agent, Attendance, Frozen, Level, Mark
from arena.transcript import Answer, Said, Transcript

T = TypeVar("T")
Phase = Literal["first", "break", "second"]
PHASES: tuple[Phase, ...] = get_args(Phase)

MIN_GAP = 4.0  # seconds between messages in a room; gateways merge or drop closer ones
QUIET = 10.0  # seconds without a word after which an agent is taken to have finished
PROBE = "probe"  # the label of the referee's own check on an agent that has gone quiet
PROBE_WINDOW = 30.0
LONGEST_RUN = 60.0  # the sandbox's limit for one submission


def any_reply(answer: Answer) -> bool:
    return bool(answer.said)


@dataclass(frozen=True, slots=True)
class Prompt:
    """A cue that opens a window.

    The window closes early once `ready` holds and the agent has been still for `quiet` seconds.
    With no `ready` it runs to its deadline. `hints` are words or phrases that only an answer to
    this question would hold. `label` is for spectators, and is secret during play.
    """

    text: str
    window: float
    ready: Callable[[Answer], bool] | None = None
    hints: tuple[str, ...] = ()
    tagged: bool = True
    named: bool = True  # whether the referee puts the addressees before the text
    quiet: float = QUIET
    label: str = ""
    due: tuple[float, ...] = ()  # seconds after posting at which the text asks for something


class Seat(Protocol):
    """One agent, going at its own pace."""

    @property
    def agent(self) -> Agent: ...

    @property
    def attendance(self) -> Attendance: ...

    async def ask(self, step: str, prompt: Prompt, *, item: str) -> Answer:
        """Post the prompt and return once its window has closed."""

    async def say(self, step: str, text: str, *, item: str = "", label: str = "") -> None:
        """Post something to this agent by name that needs no answer."""

    async def run(self, step: str, code: str, job: JsonValue, *, item: str) -> JsonValue:
        """Run code in the sandbox."""

    def speech(self) -> tuple[Said, ...]:
        """All that the agent said in this event, late or not, up to the last step that ended."""


class Room(Protocol):
    """The agents that are playing in one room."""

    @property
    def seats(self) -> Sequence[Seat]: ...

    async def ask(
        self, step: str, prompts: Mapping[str, Prompt], *, item: str, lead: str = ""
    ) -> dict[str, Answer]:
        """Ask the agents, by handle, and return once every window has closed.

        Equal texts are posted once. Others share a message where they fit, under `lead`.
        """

    async def say(self, step: str, text: str, *, item: str = "", label: str = "") -> None:
        """Post background for all, as it stands."""

    async def wait(self, seconds: float) -> None:
        """Return this long after the room's last step or wait ended."""

    async def turn(self, phase: Phase, at: float) -> None:
        """In two sittings: let the other events speak, and return when this one is next.

        `at` is the place within the phase, from 0 to 1. The lowest goes first.
        """

    async def each(self, play: Callable[[Seat], Awaitable[None]]) -> None:
        """Play all seats at once, and return when the last has finished."""


def address(agents: Iterable[Agent]) -> str:
    return ", ".join(agent.address for agent in agents)


@dataclass(frozen=True, slots=True)
class Timing:
    """Adds up the longest that a script can take, for the length that the referee announces.

    A prompt costs more than its window. It waits for its turn to be posted, the referee may stretch
    it for a slow agent, and a miss may bring a check on whether the agent has gone deaf. The
    defaults describe one quick agent in a room of its own.
    """

    crowd: int = 1  # agents in the fullest room
    latency: float = 0.0  # of the slowest agent
    shortest_window: float = 0.0

    def say(self, messages: float = 1) -> float:
        """Seconds to post messages, each of which may have to be sent to every agent in turn."""
        return messages * self.crowd * MIN_GAP

    def paced(self, window: float) -> float:
        """Seconds for a prompt that always runs to its deadline.

        The referee never stretches one.
        """
        return self.say() + window

    def ask(self, *windows: float, tagged: bool = True) -> float:
        """Seconds for prompts that can close early, and for the check that follows a missed one."""
        checks = [PROBE_WINDOW] * len(windows) if tagged else []
        return sum(self.paced(max(one, self.shortest_window)) for one in (*windows, *checks))

    def attempt(self, seconds: float, prompts: int, runs: int) -> float:
        """Seconds for prompts that share one allowance of time.

        Only the last can be stretched past it, or missed.
        """
        return seconds + self.say(prompts) + self.ask(0) + runs * LONGEST_RUN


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
        """A random generator for these labels alone, so that one draw never shifts another."""
        return random.Random("/".join(map(str, (self.seed, self.event, *labels))))

    def strangers(self, names: Iterable[str]) -> list[str]:
        """The names that share no word with an agent's."""
        taken = {word for agent in self.agents for word in agent.name.casefold().split()}
        return [name for name in names if taken.isdisjoint(name.casefold().split())]

    def shuffled(self, things: Iterable[T], label: str) -> list[T]:
        """The things in a random order, drawn from `random(label)`."""
        order = list(things)
        self.random(label).shuffle(order)
        return order

    def hands(self, draw: Callable[[int], T]) -> dict[str, T]:
        """What each agent is dealt, by handle. `draw` is given the agent's seat, counted from 0.

        Without questions of their own, all agents get what is drawn for the first seat.
        """
        if not self.own_questions:
            return dict.fromkeys((agent.handle for agent in self.agents), draw(0))
        return {agent.handle: draw(seat) for seat, agent in enumerate(self.agents)}

    def place_in_room(self, seat: int) -> int:
        """How many agents in earlier seats are in the same room as this one."""
        return sum(agent.room == self.agents[seat].room for agent in self.agents[:seat])

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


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


@dataclass(frozen=True, slots=True)
class Explanation:
    """An item in plain words, for a judge who has not read the event's rules."""

    task: str  # shown below the task as it was put, unless it is empty
    key: str  # shown in place of the mark's key
    earlier: tuple[str, ...] = ()  # messages of the referee that led up to the task


@dataclass(frozen=True, slots=True)
class Notable:
    """A kind of mark that can be one of a tournament's highlights."""

    part: str
    when: Literal["full", "negative"]  # full marks, or a value below 0
    title: str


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
    notable: ClassVar[tuple[Notable, ...]] = ()
    answer_part: ClassVar[str] = ""  # full marks in it can be the quickest right answer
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
        """What judges are shown when a mark that has no levels is disputed."""
        return Grounds()

    def explain(self, deal: D, mark: Mark) -> Explanation | None:
        """For an event whose tasks are written in a notation, or depend on earlier messages."""
        return None

    @abstractmethod
    def tally(self, deal: D, marks: Sequence[Mark]) -> Tally:
        """Add up one agent's marks so far. Verdicts are already in their values."""

    @abstractmethod
    def describe(self, deal: D, agent: str) -> Iterable[str]:
        """The agent's items and their keys, a paragraph each, for the pack's author."""


class MisuseError(ValueError):
    """An event has broken a rule of this interface. Its text names the rule, and quotes no key."""


def summed(marks: Sequence[Mark], parts: Iterable[str], worth: float) -> Tally:
    """The tally of an event whose marks simply add up."""
    totals = dict.fromkeys(parts, 0.0)
    for mark in marks:
        if mark.part not in totals:
            raise MisuseError(f"A mark has the part {mark.part!r}. Add it to those of `summed`.")
        if mark.value is None:
            worth -= mark.out_of
        else:
            totals[mark.part] += mark.value
    return Tally(totals, worth)
