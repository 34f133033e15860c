"""The break between two sittings, and the rooms that the referee makes for the second."""

from typing import Literal

from pydantic import AwareDatetime

from arena.log.entries.base import Entry


class Adjourned(Entry):
    """The break begins. It ends after `seconds` of tournament time, or at `until` if sooner.

    Tournament time stands still while the referee is down, and a break should not.
    """

    kind: Literal["adjourned"] = "adjourned"
    seconds: float
    until: AwareDatetime


class RoomMade(Entry):
    """From here on, the cues for `room` go to `to`. A reply counts anywhere in `parent`."""

    kind: Literal["room_made"] = "room_made"
    room: str
    to: str
    parent: str  # the group or channel that holds the fresh room


class Reconvened(Entry):
    """The second sitting begins."""

    kind: Literal["reconvened"] = "reconvened"
    fresh: bool  # whether every agent is in a fresh room; if not, the result is an exhibition
