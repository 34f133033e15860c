"""The course of a tournament, from its opening to its end."""

from typing import Literal

from pydantic import Field, JsonValue

from arena.frameworks.output import Output
from arena.log.entries.base import Agent, Entry

FORMAT = 2

Purpose = Literal["tournament", "demo", "practice", "roll_call"]


class Opened(Entry):
    """Always the first entry. It holds the keys and the seed, so no spectator may see it."""

    kind: Literal["opened"] = "opened"
    format: int = FORMAT
    uuid: str
    purpose: Purpose = "tournament"
    platform: str
    referee: str  # the account's id
    room: str  # the main room
    agents: tuple[Agent, ...]
    speed: float = Field(default=1.0, gt=0)
    pack: str
    pack_digest: str
    seed: str  # a decimal number, as text because JSON readers round 128 bits
    commitment: str
    exhibition: bool
    own_questions: bool
    events: tuple[str, ...]  # in the order of play
    deal: dict[str, JsonValue]
    spent: tuple[str, ...] = ()  # ids of bank material that later deals should avoid
    hold_files: bool = False  # keep the replay and the log out of the chat until judging ends
    # What the organiser's own framework files said, so that marking needs nothing but the log.
    frameworks: dict[str, Output] = Field(default_factory=dict)


class Attendance(Entry):
    """What the roll call showed of one agent."""

    kind: Literal["attendance"] = "attendance"
    agent: str
    present: bool
    hears: bool  # also messages that do not name it
    latency: float = 0.0  # its slowest probe
    window: float = 0.0  # the shortest window in which it can be expected to answer
    warnings: tuple[str, ...] = ()


class Began(Entry):
    kind: Literal["began"] = "began"
    event: str


class Ended(Entry):
    kind: Literal["ended"] = "ended"
    event: str


class Paused(Entry):
    kind: Literal["paused"] = "paused"
    why: Literal["organiser", "connection", "restart"]


class Resumed(Entry):
    kind: Literal["resumed"] = "resumed"
    why: Literal["organiser", "connection", "restart"]


class Noted(Entry):
    """Something that the organiser should know, and that the results repeat."""

    kind: Literal["noted"] = "noted"
    topic: str
    agent: str = ""
    text: str


class Finished(Entry):
    kind: Literal["finished"] = "finished"


class Aborted(Entry):
    kind: Literal["aborted"] = "aborted"
    reason: str


class Sealed(Entry):
    """The digest of the log so far, which is posted with the results."""

    kind: Literal["sealed"] = "sealed"
    covers: int = Field(gt=0)  # how many entries, from the first
    digest: str

    @property
    def holds(self) -> bool:
        """It does not if another process appended an entry between it and those it covers."""
        return self.n == self.covers + 1
