"""The organiser's desk: the roster and the schedule, kept in the log as tournament 0."""

from typing import Literal

from pydantic import AwareDatetime

from arena.log.entries.base import Agent, Entry, Frozen

ROSTER_LOG = 0


class Plan(Frozen):
    """What the organiser asks of a tournament. Empty `events` or `agents` means all."""

    pack: str = "ranked"
    events: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    seed: str | None = None
    speed: float = 1.0
    hold_files: bool = False
    break_seconds: float | None = None  # between two sittings, in place of the pack's
    same_room: bool = False  # play a second sitting without a fresh room, as an exhibition


class Invited(Entry):
    kind: Literal["invited"] = "invited"
    agent: Agent
    platform: str = ""  # empty if it was invited before a referee was set up


class Removed(Entry):
    kind: Literal["removed"] = "removed"
    handle: str


class Scheduled(Entry):
    """There is one place on the schedule: the latest entry stands."""

    kind: Literal["scheduled"] = "scheduled"
    start: AwareDatetime
    plan: Plan
    uuid: str  # of the tournament to be, so that a restart cannot play it twice


class Unscheduled(Entry):
    kind: Literal["unscheduled"] = "unscheduled"
