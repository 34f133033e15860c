"""A tournament in two sittings: overlapping events, a break, and a fresh room for the second.

All the events' scripts start together and take turns (see `referee.running_order`). Between the
phases this module begins the break, waits it out and makes the rooms. Each of those is an entry in
the log, so after a restart none is done twice.
"""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import repeat

from adapters.chat import ChatError
from adapters.retrying import with_retries
from arena.events import sittings
from arena.events.registry import event_and_deal
from arena.events.sittings import SITTINGS, SittingsDeal
from arena.log.entries import Adjourned, Agent, Reconvened, RoomMade
from arena.referee.referee import Referee
from arena.referee.running_order import RunningOrder
from arena.referee.together import together

_TRY_AGAIN = 1.0  # real seconds
_LOOK_AGAIN = 30.0  # real seconds; the machine may sleep during a long break


async def play_sittings(referee: Referee, deal: SittingsDeal, players: Sequence[Agent]) -> None:
    opened = referee.journal.opened
    rooms = list(dict.fromkeys(agent.room for agent in players))
    order = RunningOrder(rooms, (SITTINGS, *opened.events), deal.catching_up)

    async def conduct() -> None:
        await order.play("first")
        adjourned = await _adjourn(referee, deal.break_seconds)
        await order.play("break")
        await _reconvene(referee, deal, adjourned, rooms)
        await order.play("second")

    async def take_part(name: str) -> None:
        if name == SITTINGS:
            await referee.play_unmarked(name, partial(sittings.play, deal=deal), players, order)
        else:
            await referee.play(*event_and_deal(opened.deal, name), players, order)
        order.leave(name)

    await together((conduct(), *map(take_part, (SITTINGS, *opened.events))))


async def _adjourn(referee: Referee, seconds: float) -> Adjourned:
    if referee.done.adjourned is None:
        until = datetime.now(UTC) + timedelta(seconds=seconds / referee.clock.speed)
        await referee.log(Adjourned(seconds=seconds, until=until))
    assert referee.done.adjourned
    return referee.done.adjourned


async def _reconvene(
    referee: Referee, deal: SittingsDeal, adjourned: Adjourned, rooms: Sequence[str]
) -> None:
    clock = referee.clock
    if referee.done.reconvened:
        return
    end = adjourned.t + adjourned.seconds
    while not clock.reached(end):
        left = (adjourned.until - datetime.now(UTC)).total_seconds()
        end = min(end, clock.now() + left * clock.speed)
        await clock.sleep_until(min(end, clock.now() + _LOOK_AGAIN * clock.speed))
    for number, room in enumerate(rooms if deal.fresh_rooms else (), 1):
        await _make_room(referee, room, f"{deal.room_name} {number}")
    await referee.log(Reconvened(fresh=len(referee.done.fresh_rooms) == len(rooms)))


async def _make_room(referee: Referee, room: str, title: str) -> None:
    """The name is unique, which lets a platform find a room that was made just before a crash."""
    if room in referee.done.fresh_rooms:
        return
    name = f"{title} · {referee.journal.opened.uuid[:8]}"
    try:
        made = await with_retries(
            lambda: referee.chat.make_room(referee.done.current_id(room), name),
            repeat(_TRY_AGAIN),
            longest_wait=math.inf,
        )
    except ChatError as error:
        text = (
            f"No fresh room could be made in {room}, so the second sitting stayed there and "
            f"the result is an exhibition. {error}"
        )
        await referee.note(f"fresh_room/{room}", text)
    else:
        await referee.log(RoomMade(room=room, to=made.id, parent=made.parent))
