"""What organisers type, often on a phone: times, numbers and the words after a command."""

import re
import uuid
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from difflib import get_close_matches
from zoneinfo import ZoneInfo, available_timezones

from tzlocal import get_localzone_name

from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.events.sittings import LONGEST_BREAK
from arena.log.entries import Booked, Plan, Recurrence
from arena.organiser.roster import Invitation, invitation
from arena.packs import BUILT_IN

_UNIT = r"[smhd]|(?:sec|second|min|minute|hr|hour|day)s?"
_DELAY = re.compile(rf"(?:in\s*|\+)?(\d{{1,6}}(?:\.\d+)?)\s*({_UNIT})")
_OF_DAY = re.compile(r"(\d{1,2})(?:[:.](\d\d)(?::(\d\d))?)?\s*(am|pm)?\s*(z|[+-]\d\d:?\d\d)?")
_SHORT_ZONE = re.compile(r"(?:\d|[ap]m) ([a-z]{1,2}[sde]t)$")  # such as CET or PST
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_GRACE = timedelta(minutes=1)  # a time that has only just passed still means now
_FURTHEST = timedelta(days=366)
MAX_RUN = 10_000  # numbers in a run such as 4-7


def parse_time(typed: str, now: datetime) -> datetime:
    """A time without a zone is this machine's. A time of day is the next one to come."""
    text = re.sub(r"\s*(?<!/)(?:utc|gmt)$", "z", typed.strip().lower().removeprefix("at "))
    text, zone = _without_zone(text)
    try:
        start = _read_time(text, now, ZoneInfo(zone) if zone else None)
    except (ValueError, OverflowError):
        raise ArenaError(
            f"{typed[:40]!r} is not a time. Write 18:30, 18:30 UTC, "
            "2027-01-31 18:30 Europe/Berlin, or in 10m."
        ) from None
    if start < now - _GRACE:
        raise ArenaError(f"{typed!r} has passed. Give a time to come.")
    if start > now + _FURTHEST:
        raise ArenaError(f"{typed!r} is over a year away. Give an earlier time.")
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


def parse_numbers(typed: str, advice: str) -> list[int]:
    """Tournaments' numbers, such as 1,2,4-7."""
    numbers: list[int] = []
    for piece in re.sub(r"\s*[-–]\s*", "-", re.sub(r"[,;]", " ", typed)).split() or [""]:
        run = re.fullmatch(r"#?(\d{1,9})(?:-(\d{1,9}))?", piece)
        first, last = (int(run[1]), int(run[2] or run[1])) if run else (1, 0)
        if not 0 <= last - first < MAX_RUN:
            raise ArenaError(f"{piece[:40]!r} is not a tournament's number. {advice}")
        numbers += range(first, last + 1)
    return numbers


def _without_zone(text: str) -> tuple[str, str]:
    """Split off a zone at the end of the text, such as Europe/Berlin. It may be empty."""
    if short := _SHORT_ZONE.search(text):
        raise ArenaError(
            f"Name the time zone by a city, as in Europe/Berlin or America/New_York, and not as "
            f"{short[1].upper()}. Summer time is then allowed for. UTC works too."
        )
    found = re.search(r"[\s,(]*(?:in )?([a-z]+/[a-z0-9_/+ -]+)\)?$", text)
    if not found:
        return text, ""
    typed, zones = found[1].replace(" ", "_"), {z.lower(): z for z in available_timezones()}
    if typed not in zones:
        near = get_close_matches(typed, zones, 1)
        fix = f"Did you mean {zones[near[0]]}?" if near else "Write it as in Europe/Berlin."
        raise ArenaError(f"{found[1][:40]!r} is not a time zone. {fix}")
    return text[: found.start()], zones[typed]


def _read_time(text: str, now: datetime, zone: ZoneInfo | None) -> datetime:
    def in_utc(iso: str) -> datetime:
        read = datetime.fromisoformat(iso.upper())
        return read.replace(tzinfo=read.tzinfo or zone).astimezone(UTC)

    if text == "now":
        return now
    if delay := _DELAY.fullmatch(text):
        return now + timedelta(seconds=float(delay[1]) * _SECONDS[delay[2][0]])
    of_day = _OF_DAY.fullmatch(text)
    if not of_day or not (of_day[2] or of_day[4]):
        return in_utc(re.sub(r" (\d:)", r" 0\1", text))
    days = (now.date() + timedelta(days=ahead) for ahead in (-1, 0, 1, 2))
    starts = (in_utc(f"{day}T{_clock(of_day)}{of_day[5] or ''}") for day in days)
    return next(start for start in starts if start >= now - _GRACE)


def _clock(of_day: re.Match[str]) -> time:
    """The time in a match of `_OF_DAY`."""
    hour, minute, second, half, _ = of_day.groups("")
    hours = int(hour)
    if half and hours <= 12:
        hours = hours % 12 + 12 * (half == "pm")
    elif half == "am":
        raise ValueError
    return time(hours, int(minute or 0), int(second or 0))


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
    plan, when = _plan_and_time(text, usual, "/start")
    return plan, parse_time(when or "now", now)


def _plan_and_time(text: str, usual: Plan, command: str) -> tuple[Plan, str]:
    """The usual plan with the changes that the text asks for, and the words that are left over.

    Only a shipped pack can be named, because the chat must not name files.
    """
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
            raise ArenaError(f"{command} does not know {word!r}. Did you mean {near[0]}?")
        else:
            when.append(word)
    if unknown := options.keys() - {"pack", "events", "agents", "seed"}:
        raise ArenaError(
            f"{command} has no option {min(unknown)}. Use pack, events, agents, seed or break."
        )
    if options.get("pack", BUILT_IN[0]) not in BUILT_IN:
        raise ArenaError("Choose classic, ranked or masters. `arena serve --pack` sets another.")
    if not re.fullmatch(r"[0-9]{1,40}", options.get("seed", "0")):
        raise ArenaError("A seed is a whole number, such as seed=7.")
    changes: dict[str, object] = {
        name: tuple(filter(None, value.split(","))) if name in ("events", "agents") else value
        for name, value in options.items()
    }
    return usual.model_copy(update=changes), " ".join(when)


def _options(text: str) -> tuple[dict[str, str], list[str]]:
    """The options by name, and the other words."""
    options = {(m[1] or m[2]).lower(): m[4] or m[3] for m in _OPTION.finditer(text)}
    return options, _OPTION.sub(" ", text).split()


# The calendar

MAX_SEASON_NAME = 40
MAX_TIMES = 1000
MAX_DATES = 60
_OF_A_SEASON = ("season", "times", "from", "until")
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_GROUPS_OF_DAYS = {"day": "*", "weekday": "mon,tue,wed,thu,fri"}
_WEEKS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th", "last": "last"}
_EVERY = re.compile(r"every\b(.*?)\b(\d{1,2}(?:[:.]\d\d\s*(?:[ap]m)?|\s*[ap]m))\s*(utc|gmt)?")
_HOW_TO_REPEAT = (
    "Write it as every Friday 18:00 Europe/Berlin. In place of Friday you can write day, weekday, "
    "Monday and Thursday, or first Friday of the month."
)


def parse_booking(text: str, usual: Plan, now: datetime) -> Booked:
    """The words after /calendar."""
    found = [m for m in _OPTION.finditer(text) if (m[1] or m[2]).lower() in _OF_A_SEASON]
    season, _ = _options(" ".join(m[0] for m in found))
    for option in found:
        text = text.replace(option[0], " ")
    plan, when = _plan_and_time(text, usual, "/calendar")
    return booking(when, plan, season, now)


def booking(when: str, plan: Plan, season: Mapping[str, str], now: datetime) -> Booked:
    """Book a rule or a list of dates. `season` may hold the options season, times, from, until."""
    when = " ".join(when.lower().split()).rstrip(".")
    name, times, first, last = (" ".join((season.get(o) or "").split()) for o in _OF_A_SEASON)
    if len(name) > MAX_SEASON_NAME or not name.isprintable():
        raise ArenaError(f"A season's name is plain text of up to {MAX_SEASON_NAME} characters.")
    booked = Booked(uuid=str(uuid.uuid4()), plan=plan, begins=now, season=name)
    if not when.startswith("every"):
        if times or first or last:
            raise ArenaError(f"Only a rule can have times, from or until. {_HOW_TO_REPEAT}")
        return booked.model_copy(update={"dates": _listed_dates(when, now)})
    if times and not (re.fullmatch(r"[0-9]{1,4}", times) and 1 <= int(times) <= MAX_TIMES):
        raise ArenaError(f"The number of tournaments is a whole number from 1 to {MAX_TIMES}.")
    every = _recurrence(when)
    zone = ZoneInfo(every.zone)
    limits = {
        "begins": max(now, _moment_on(first, time.min, zone)) if first else now,
        "until": _moment_on(last, time(23, 59, 59), zone) if last else None,
        "times": int(times) if times else None,
    }
    return booked.model_copy(update={"every": every, **limits})


def recurrence_in_words(every: Recurrence) -> str:
    names = {day[:3]: day.title() for day in _DAYS}
    if every.day != "*":
        week, day = every.day.split()
        days = f"{next(w for w in _WEEKS if _WEEKS[w] == week)} {names[day]} of the month"
    else:
        groups = {field: word for word, field in _GROUPS_OF_DAYS.items()}
        days = groups.get(every.day_of_week) or " and ".join(
            names[day] for day in every.day_of_week.split(",")
        )
    return f"Every {days} at {every.hour:02d}:{every.minute:02d} {every.zone}"


def _listed_dates(when: str, now: datetime) -> tuple[datetime, ...]:
    """A zone at the end of the list holds for all of its dates."""
    when, zone = _without_zone(re.sub(r"\s*(?<!/)(?:utc|gmt)$", " etc/utc", when))
    pieces = [piece.strip() for piece in re.split(r";|\band\b|,(?=\s*\d{4}-)", when)]
    pieces = [re.sub(r",\s*| at ", " ", piece) for piece in pieces if piece]
    if not 0 < len(pieces) <= MAX_DATES or any(re.match(r"\D+day|[\d-]+$", p) for p in pieces):
        raise ArenaError(
            f"Give up to {MAX_DATES} dates, each with its time, as in 2027-01-08 18:00, "
            "2027-01-15 18:00. Or give a rule, as in every Friday 18:00 Europe/Berlin."
        )
    starts = (parse_time(one if "/" in one else f"{one} {zone}".strip(), now) for one in pieces)
    return tuple(sorted(set(starts)))


def _recurrence(when: str) -> Recurrence:
    text, zone = _without_zone(when)
    try:
        found = _EVERY.fullmatch(text)
        of_day = found and _OF_DAY.fullmatch(found[2])
        if not (found and of_day):
            raise ValueError
        clock, days = _clock(of_day), _days(found[1])
    except ValueError:
        raise ArenaError(f"{when[:60]!r} is not a rule for dates. {_HOW_TO_REPEAT}") from None
    zone = zone or ("UTC" if found[3] else own_zone())
    return Recurrence(**days, hour=clock.hour, minute=clock.minute, zone=zone)


def own_zone() -> str:
    return get_localzone_name() or "UTC"


def _days(text: str) -> dict[str, str]:
    """The fields of a `Recurrence` that say on which days it falls."""
    words = [w for w in re.split(r"[\s,&]+", text) if w not in ("", "and", "at", "of", "the")]
    if len(words) == 1 and words[0] in _GROUPS_OF_DAYS:
        return {"day_of_week": _GROUPS_OF_DAYS[words[0]]}
    # "Every second Friday" may mean a fortnight, so a week of the month must say "month".
    if len(words) == 3 and words[0] in _WEEKS and words[2] == "month":
        return {"day": f"{_WEEKS[words[0]]} {_DAYS[_day_number(words[1])][:3]}"}
    if not words:
        raise ValueError
    return {"day_of_week": ",".join(_DAYS[n][:3] for n in sorted({*map(_day_number, words)}))}


def _day_number(word: str) -> int:
    return [len(word) >= 3 and f"{day}s".startswith(word) for day in _DAYS].index(True)


def _moment_on(typed: str, clock: time, zone: ZoneInfo) -> datetime:
    try:
        day = date.fromisoformat(typed)
        if not 2000 < day.year < 2200:
            raise ValueError
    except ValueError:
        raise ArenaError(f"{typed[:40]!r} is not a day. Write it as 2027-03-31.") from None
    return datetime.combine(day, clock, zone).astimezone(UTC)
