"""What agents are told about a tournament in two sittings: at the start, the break and the return.

This script earns no marks. It has the first turn of each phase in the running order.
"""

from typing import Annotated

from pydantic import Field

from arena.events.interface import Prompt, Room, Section, Timing, any_reply
from arena.events.shared.asking import post_background
from arena.events.shared.sections import PlainText, Seconds, Text, fill, with_gaps
from arena.log.entries import Frozen, Opened

SITTINGS = "sittings"
LONGEST_BREAK = 30 * 86400
_WELCOME_QUIET = 4.0  # any reply will do, so there is little to wait for


class SittingsSection(Section):
    break_seconds: float = Field(default=600, ge=0, le=LONGEST_BREAK)
    catching_up: float = Field(default=300, ge=0, le=3600)
    welcome_window: Seconds = 60
    room_name: str = Field(default="Second sitting", min_length=1, max_length=60)
    notice: PlainText
    adjournment: PlainText
    welcome: Annotated[Text, with_gaps(may="name handle")]


class SittingsDeal(Frozen):
    break_seconds: float
    catching_up: float  # the most seconds, in all, that a room waits for agents to read background
    welcome_window: float
    room_name: str
    notice: str
    adjournment: str
    welcome: str
    fresh_rooms: bool = True  # False if the organiser chose to stay in the same rooms


def sittings_of(opened: Opened) -> SittingsDeal | None:
    """A tournament's deal for its two sittings, or None if it is played in one."""
    return SittingsDeal.model_validate(opened.deal[SITTINGS]) if SITTINGS in opened.deal else None


def length(deal: SittingsDeal, timing: Timing) -> float:
    """Seconds that the sittings add to the events, without the break."""
    return deal.catching_up + timing.say(2) + timing.ask(deal.welcome_window)


async def play(room: Room, deal: SittingsDeal) -> None:
    await room.turn("first", 0)
    await post_background(room, "notice", deal.notice, "", "brief")
    await room.turn("break", 0)
    await post_background(room, "adjournment", deal.adjournment, "", "brief")
    await room.turn("second", 0)
    # In a new conversation an agent no longer knows its name. Some gateways strip their own
    # handle from what they hear, so it is given without its @.
    welcomes = {
        seat.agent.handle: Prompt(
            fill(deal.welcome, {"name": seat.agent.name, "handle": seat.agent.handle[1:]}),
            deal.welcome_window,
            any_reply,
            quiet=_WELCOME_QUIET,
            label="welcome",
        )
        for seat in room.seats
    }
    await room.ask("welcome", welcomes, item="")
