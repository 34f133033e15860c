"""What the referee did: cues, their delivery, closed windows and runs of code."""

from typing import Literal

from pydantic import JsonValue

from arena.log.entries.base import Entry, Frozen


class Ask(Frozen):
    """One addressee's share of a cue."""

    agent: str
    tag: str = ""
    window: float
    question: str  # without names, tags and the rivals' questions
    hints: tuple[str, ...] = ()  # words or phrases that show a message to be about this question
    due: tuple[float, ...] = ()  # seconds after posting at which the agent is to post something


class Step(Entry):
    event: str  # empty for an announcement
    room: str
    scope: str = ""  # the agent whose seat took the step, or empty for the whole room
    step: str
    item: str = ""


class Cue(Step):
    """One message from the referee, logged before it is sent."""

    kind: Literal["cue"] = "cue"
    piece: int = 0  # a step can take several messages
    text: str
    label: str = ""  # such as "bait"; a secret during play
    asks: tuple[Ask, ...] = ()


class Delivery(Entry):
    """A cue has any number of deliveries in doubt, and then one that is posted or failed."""

    kind: Literal["delivery"] = "delivery"
    cue: int
    outcome: Literal["posted", "failed", "in_doubt"]
    room: str = ""  # where it landed; differs from the cue's after a room has moved
    message: str = ""
    reason: str = ""


class Closed(Entry):
    kind: Literal["closed"] = "closed"
    cue: int
    agent: str
    why: Literal["answered", "deadline", "failed"]


class Ran(Step):
    kind: Literal["ran"] = "ran"
    code: str
    result: JsonValue
