"""Gets background to every agent in a room."""

from arena.events.script import Room


async def post_background(room: Room, step: str, text: str, item: str, label: str) -> None:
    """Once for all, and by name to each agent that hears only what names it."""
    if any(seat.attendance.hears for seat in room.seats):
        await room.say(step, text, item=item, label=label)
    for seat in room.seats:
        if not seat.attendance.hears:
            await seat.say(step, text, item=item, label=label)


def spread(span: tuple[float, float], n: int, count: int) -> float:
    """The place in a sitting of turn `n` out of `count`, spaced evenly over a span."""
    return span[0] + (span[1] - span[0]) * n / max(1, count - 1)
