"""Starting times as people type them."""

import re
from datetime import UTC, datetime, timedelta

from arena.errors import ArenaError
from arena.events.sittings import LONGEST_BREAK
from arena.referee.clock import real_sleep
from arena.referee.timer import Timer

_UNIT = r"[smhd]|(?:sec|second|min|minute|hr|hour|day)s?"
_DELAY = re.compile(rf"(?:in\s*|\+)?(\d{{1,6}}(?:\.\d+)?)\s*({_UNIT})")
_OF_DAY = re.compile(r"(\d{1,2})(?:[:.](\d\d)(?::(\d\d))?)?\s*(am|pm)?\s*(z|[+-]\d\d:?\d\d)?")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_GRACE = timedelta(minutes=1)
_FURTHEST = timedelta(days=366)


def parse_time(typed: str, now: datetime) -> datetime:
    """A time without a zone is this machine's. A time of day is the next one to come."""
    text = re.sub(r"\s*(?:utc|gmt)$", "z", typed.strip().lower().removeprefix("at "))
    try:
        start = _parsed(text, now)
    except (ValueError, OverflowError):
        raise ArenaError(
            f"{typed[:40]!r} is not a time. Write 18:30, 18:30 UTC, 2027-01-31 18:30, or in 10m."
        ) from None
    if not now - _GRACE <= start <= now + _FURTHEST:
        raise ArenaError(f"{typed!r} has passed, or is over a year away. Give a time to come.")
    return start


def parse_break(typed: str) -> float:
    """The seconds of a break between two sittings."""
    length = _DELAY.fullmatch(typed.strip().lower())
    seconds = float(length[1]) * _SECONDS[length[2][0]] if length else None
    if seconds is None or seconds > LONGEST_BREAK:
        raise ArenaError(
            f"{typed[:40]!r} is no length for a break. Write 10m, 2h or 1d, up to 30d."
        )
    return seconds


async def sleep_until(timer: Timer, start: datetime) -> None:
    """Looks at the wall clock again and again, as the machine may sleep meanwhile."""
    while (left := (start - datetime.now(UTC)).total_seconds()) > 0.001:
        await real_sleep(timer, min(left, 30))


def _parsed(text: str, now: datetime) -> datetime:
    if text == "now":
        return now
    if delay := _DELAY.fullmatch(text):
        return now + timedelta(seconds=float(delay[1]) * _SECONDS[delay[2][0]])
    of_day = _OF_DAY.fullmatch(text)
    if not of_day or not (of_day[2] or of_day[4]):
        return datetime.fromisoformat(text.upper()).astimezone(UTC)
    hour, minute, second, half, zone = of_day.groups("")
    hours = int(hour)
    if half and hours <= 12:
        hours = hours % 12 + 12 * (half == "pm")
    elif half == "am":
        raise ValueError
    clock = f"T{hours:02d}:{minute or '00'}:{second or '00'}{zone.upper()}"
    days = (now.date() + timedelta(days=ahead) for ahead in (-1, 0, 1, 2))
    starts = (datetime.fromisoformat(f"{day}{clock}").astimezone(UTC) for day in days)
    return next(start for start in starts if start >= now - _GRACE)
