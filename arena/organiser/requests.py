"""What organisers type, often on a phone: times, lengths, and the words after a chat command."""

import re
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches

from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.events.sittings import LONGEST_BREAK
from arena.log.entries import Plan
from arena.organiser.roster import Invitation, invitation
from arena.packs import BUILT_IN
from arena.referee.clock import Timer, real_sleep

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


# name=value, --name value, or with the dash that a phone makes of two hyphens
_OPTION = re.compile(
    r"""(?:(?:--|—|–)([a-z]+)[ =]+|\b([a-z]+) ?= ?)(?:["“]([^"”]*)["”]|(\S+))""", re.IGNORECASE
)
_SWITCHES = {"hold": "hold_files", "same-room": "same_room"}


def parse_invitation(text: str) -> Invitation:
    text, fresh = re.subn(r"(?<=\s)(?:--|—|–)?fresh(?!\S)", "", text, flags=re.IGNORECASE)
    options, words = _options(text)
    if not words:
        raise ArenaError("Write it as /invite @handle [name=N] [kind=K] [room=R] [fresh].")
    named = {"name": " ".join(words[1:])} if words[1:] else {}
    return invitation({"handle": words[0], "fresh": bool(fresh) or None, **named, **options})


def parse_start(text: str, usual: Plan, now: datetime) -> tuple[Plan, datetime]:
    """Only the shipped packs and the host's own can be chosen: a chat must not name files."""
    options, words = _options(re.sub(r",\s+", ",", text.lower()))
    when = [options.pop("at")] if "at" in options else []
    if "break" in options:
        usual = usual.model_copy(update={"break_seconds": parse_break(options.pop("break"))})
    for word in words:
        if word in BUILT_IN:
            options["pack"] = word
        elif EVENTS.keys() >= set(word.split(",")):
            options["events"] = f"{options.get('events', '')},{word}"
        elif word in _SWITCHES:
            usual = usual.model_copy(update={_SWITCHES[word]: True})
        elif near := get_close_matches(word, [*BUILT_IN, *EVENTS, *_SWITCHES], 1, 0.75):
            raise ArenaError(f"/start does not know {word!r}. Did you mean {near[0]}?")
        else:
            when.append(word)
    if unknown := options.keys() - {"pack", "events", "agents", "seed"}:
        raise ArenaError(
            f"/start has no option {min(unknown)}. Use pack, events, agents, seed or break."
        )
    if options.get("pack", BUILT_IN[0]) not in BUILT_IN:
        raise ArenaError("Choose classic, ranked or masters. `arena serve --pack` sets another.")
    if not re.fullmatch(r"[0-9]{1,40}", options.get("seed", "0")):
        raise ArenaError("A seed is a whole number, such as seed=7.")
    changes: dict[str, object] = {
        name: tuple(filter(None, value.split(","))) if name in ("events", "agents") else value
        for name, value in options.items()
    }
    return usual.model_copy(update=changes), parse_time(" ".join(when) or "now", now)


def _options(text: str) -> tuple[dict[str, str], list[str]]:
    options = {(m[1] or m[2]).lower(): m[4] or m[3] for m in _OPTION.finditer(text)}
    return options, _OPTION.sub(" ", text).split()
