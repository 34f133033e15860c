"""The longest that a tournament can take, pauses and outages apart.

Before the roll call this must allow for the slowest agents that the pack admits. Afterwards it
goes by the times that were measured, and is much closer.
"""

from collections import Counter
from collections.abc import Mapping

from arena.events import roll_call, sittings
from arena.events.registry import event_and_deal
from arena.events.sittings import SITTINGS, SittingsDeal
from arena.events.timing import Timing
from arena.log.entries import Attendance, Opened

LONGEST_SETTLING = 30.0  # the wait for stray replies before each event
_ANNOUNCEMENTS = 3  # at most this many messages stand between two events
_CHARACTERS_IN_A_MESSAGE = 1500  # what a long text fills of the smallest platform's limit
_EVER = 86400.0  # a latency that brings every window to its limit


def lengths(opened: Opened, attendance: Mapping[str, Attendance]) -> dict[str, float]:
    """Tournament seconds for the roll call and each event, without the break between sittings."""
    call = roll_call.RollCallDeal.model_validate(opened.deal[roll_call.ROLL_CALL])
    ((fullest, crowd),) = Counter(agent.room for agent in opened.agents).most_common(1)
    slowest = Timing(crowd, _EVER, call.longest_window)
    timing = slowest
    if attendance:
        latency = max(one.latency for one in attendance.values())
        timing = Timing(crowd, latency, max(one.window for one in attendance.values()))
    between = Timing().say(_ANNOUNCEMENTS)
    found = {roll_call.ROLL_CALL: between + roll_call.length(call, slowest)}
    agents = [agent for agent in opened.agents if agent.room == fullest]
    for name in opened.events:
        event, deal = event_and_deal(opened.deal, name)
        long_texts = timing.say(event.characters(deal, agents) / _CHARACTERS_IN_A_MESSAGE)
        found[name] = LONGEST_SETTLING + between + long_texts + event.length(deal, timing)
    if SITTINGS in opened.deal:
        found[SITTINGS] = sittings.length(
            SittingsDeal.model_validate(opened.deal[SITTINGS]), timing
        )
    return found
