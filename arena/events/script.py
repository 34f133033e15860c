"""What a script may await. It uses no clock, chance or I/O of its own.

Every step has a name that is unique for an agent within the event. After a crash the script
starts again, and a finished step returns its logged outcome by that name.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, get_args

from pydantic import JsonValue

from arena.log.entries import Agent, Attendance
from arena.transcript import Answer, Said

Phase = Literal["first", "break", "second"]
PHASES: tuple[Phase, ...] = get_args(Phase)

MIN_GAP = 4.0  # seconds between messages in a room; gateways merge or drop closer ones
QUIET = 10.0
PROBE = "probe"  # the label of the referee's own check on an agent that has gone quiet
PROBE_WINDOW = 30.0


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
