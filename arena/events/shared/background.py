"""Gets background to every agent in a room."""

from arena.events.script import Room


async def post_background(room: Room, step: str, text: str, item: str, label: str) -> None:
    """Once for all, and by name to each agent that hears only what names it."""
    if any(seat.attendance.hears for seat in room.seats):
        await room.say(step, text, item=item, label=label)
    for seat in room.seats:
        if not seat.attendance.hears:
            await seat.say(step, text, item=item, label=label)
