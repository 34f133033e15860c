"""The calendar: which tournaments are to come, and what became of each date.

An organiser *books* a list of dates, or a rule such as every Friday at 18:00, whose dates come from
APScheduler's cron trigger. A booking with a name is a season. `/start in 10m` has one place of its
own beside the bookings, and is played however late the referee gets to it.

There are no jobs in a scheduler, because the log is the only truth. A date is open until the log
*settles* it as started, missed or skipped. The service compares the open dates with the wall clock
every second, so a restart, a sleep or a jump of the clock needs no handling of its own. A date may
start up to `LATEST_START` late, and is missed after that.

A date's tournament has a UUID made from the booking and the date, and the database takes each UUID
once. So no date is played twice, even after a crash between its start and its settling.
"""

import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from heapq import merge
from itertools import islice, takewhile, tee
from pathlib import PurePath
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from apscheduler.triggers.cron import CronTrigger

from arena.errors import ArenaError
from arena.log.entries import Booked, DateSettled, Entry, Plan, Scheduled, Unbooked, Unscheduled
from arena.log.journal import Journal
from arena.organiser.announcements import moment
from arena.organiser.typed_input import recurrence_in_words

LATEST_START = timedelta(hours=2)
MAX_BOOKINGS = 20  # that have dates to come
_LOOK_AHEAD = 60  # dates that are compared, to find two bookings with the same one
_NAMED_DATES = 3  # in a notice


class Date(NamedTuple):
    start: datetime
    plan: Plan
    uuid: str  # of its tournament
    booking: "Booking | None" = None  # None for what `/start` has scheduled

    @property
    def season(self) -> str:
        return self.booking.entry.season if self.booking else ""

    @property
    def words(self) -> str:
        rule = self.booking.entry.every if self.booking else None
        return moment(self.start, ZoneInfo(rule.zone) if rule else None)


@dataclass(eq=False)
class Booking:
    number: int  # by which organisers name it
    entry: Booked
    is_removed: bool = False
    settled: dict[datetime, DateSettled] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._starts = _dates_of(self.entry)

    @property
    def tournaments(self) -> list[int]:
        return [one.tournament for one in self.settled.values() if one.tournament]

    @property
    def left(self) -> int | None:
        """How many tournaments it may still start, if it has such a limit."""
        if self.is_removed:
            return 0
        return self.entry.times and max(0, self.entry.times - len(self.tournaments))

    @property
    def next(self) -> Date | None:
        return next(self.open_dates(), None)

    def open_dates(self) -> Iterator[Date]:
        """Those that are not settled. A missed or skipped date does not count towards `times`."""
        # The trigger is slow, and `tee` remembers the dates that it has already worked out.
        self._starts, starts = tee(self._starts)
        for start in islice((one for one in starts if one not in self.settled), self.left):
            identity = uuid.uuid5(uuid.UUID(self.entry.uuid), start.isoformat())
            yield Date(start, self.entry.plan, str(identity), self)

    @property
    def rule(self) -> str:
        entry = self.entry
        if not entry.every:
            return "One date" if len(entry.dates) == 1 else f"{len(entry.dates)} dates"
        words = [recurrence_in_words(entry.every)]
        if entry.times:
            words.append(f"{entry.times} time{'s' * (entry.times > 1)}")
        if entry.until:
            words.append(f"until {entry.until.astimezone(ZoneInfo(entry.every.zone)):%d %b %Y}")
        return ", ".join(words)

    @property
    def words(self) -> str:
        season = f"{self.entry.season}: " if self.entry.season else ""
        return f"{season}{self.rule} ({pack_of(self.entry.plan)})."


def pack_of(plan: Plan) -> str:
    """Anyone may see the calendar, so a pack of the organiser's own is named without its path."""
    return PurePath(plan.pack).name


def _dates_of(booked: Booked) -> Iterator[datetime]:
    """A booking's dates in order, in UTC."""
    yield from sorted(date.astimezone(UTC) for date in booked.dates)
    if every := booked.every:
        zone, after = ZoneInfo(every.zone), booked.begins
        trigger = CronTrigger(
            **every.model_dump(exclude={"zone"}), timezone=zone, end_date=booked.until
        )
        while date := trigger.get_next_fire_time(None, after):
            yield date.astimezone(UTC)
            # When summer time ends, 02:30 comes twice in one night and the trigger gives both.
            after = datetime.combine(date.date() + timedelta(days=1), time(), zone)


class Calendar:
    def __init__(self, journal: Journal) -> None:
        """`journal` is that of tournament 0."""
        self.journal = journal
        self.scheduled: Date | None = None  # by `/start`
        self._bookings: dict[str, Booking] = {}
        self.journal.follow(self._feed)

    @property
    def bookings(self) -> list[Booking]:
        """All of them, with those that are over or removed."""
        return list(self._bookings.values())

    def open_dates(self) -> Iterator[Date]:
        """The dates that are not settled, the earliest first. There may be no end to them."""
        scheduled = [self.scheduled] if self.scheduled else []
        booked = (booking.open_dates() for booking in self.bookings)
        return merge(scheduled, *booked, key=lambda date: date.start)

    @property
    def next(self) -> Date | None:
        return next(self.open_dates(), None)

    def dates_after(self, now: datetime, most: int) -> list[Date]:
        return list(islice((date for date in self.open_dates() if date.start > now), most))

    def tournaments_of(self, season: str) -> list[int]:
        named = (one for one in self.bookings if one.entry.season.casefold() == season.casefold())
        return sorted(number for one in named for number in one.tournaments) if season else []

    # The chat and the console use the methods from here to `remove`. Each returns its answer.

    def listing(self) -> str:
        lines = [
            f"• {one.number}. {one.words} Next: {date.words}."
            for one in self.bookings
            if (date := one.next)
        ]
        if self.scheduled:
            lines.append(f"• A start is scheduled for {self.scheduled.words}.")
        return "\n".join(lines) or "The calendar is empty."

    async def schedule(self, plan: Plan, start: datetime) -> str:
        earlier = self.scheduled
        await self.journal.append(Scheduled(start=start, plan=plan, uuid=str(uuid.uuid4())))
        answer = "Starting." if start <= datetime.now(UTC) else f"Scheduled for {moment(start)}."
        return f"{answer} It replaces the start at {earlier.words}." if earlier else answer

    async def unschedule(self) -> str:
        if not self.scheduled:
            raise ArenaError("No start is scheduled.")
        await self.journal.append(Unscheduled())
        return "The scheduled tournament is cancelled."

    async def add(self, booked: Booked) -> str:
        if sum(bool(one.next) for one in self.bookings) >= MAX_BOOKINGS:
            raise ArenaError(f"The calendar holds at most {MAX_BOOKINGS} entries. Remove one.")
        dates = list(islice(Booking(0, booked).open_dates(), _LOOK_AHEAD))
        if not dates:
            raise ArenaError("No such date comes before its end. Give a later end.")
        for one in self.bookings:
            taken = {date.start for date in islice(one.open_dates(), _LOOK_AHEAD)}
            if clash := next((date for date in dates if date.start in taken), None):
                raise ArenaError(
                    f"{clash.words} is on the calendar already, in entry {one.number}. "
                    "Choose another time, or remove that entry."
                )
        await self.journal.append(booked)
        added = self._bookings[booked.uuid]
        return f"Entry {added.number} is on the calendar. {added.words} It begins {dates[0].words}."

    async def skip(self, number: str) -> str:
        booking, date = self._named(number)
        await self.settle(date, "skipped")
        then = f"The one after is {booking.next.words}." if booking.next else "It was the last."
        return f"{date.words} is skipped. {then}"

    async def remove(self, number: str) -> str:
        booking, _ = self._named(number)
        await self.journal.append(Unbooked(booking=booking.entry.uuid))
        return f"Entry {booking.number} is off the calendar. {booking.words}"

    async def settle(
        self,
        date: Date,
        outcome: Literal["started", "missed", "skipped"],
        tournament: int | None = None,
        reason: str = "",
    ) -> None:
        if date.booking:
            await self.journal.append(
                DateSettled(
                    booking=date.booking.entry.uuid,
                    date=date.start,
                    outcome=outcome,
                    tournament=tournament,
                    reason=reason,
                )
            )
        elif date == self.scheduled:
            await self.journal.append(Unscheduled())

    async def settle_the_past(
        self, now: datetime, played: Mapping[str, int], why_missed: Callable[[Date], str]
    ) -> list[Date]:
        """Settle overdue dates and return the missed ones. `played` has tournaments by UUID."""
        missed = []
        while overdue := self._first_to_settle(now, played):
            if overdue.uuid in played:
                await self.settle(overdue, "started", played[overdue.uuid])
            else:
                await self.settle(overdue, "missed", reason=why_missed(overdue))
                missed.append(overdue)
        return missed

    async def reopen_the_future(self, now: datetime) -> None:
        """Reopen the dates that were missed only because the clock was once set too far ahead."""
        wrongly_missed = [
            one.model_copy(update={"outcome": "open", "reason": ""})
            for booking in self.bookings
            for one in booking.settled.values()
            if one.outcome == "missed" and one.date > now
        ]
        if wrongly_missed:
            await self.journal.append(*wrongly_missed)

    def notice_of(self, missed: list[Date], reason: str) -> str:
        named = "; ".join(date.words for date in missed[:_NAMED_DATES])
        more = f", and {len(missed) - _NAMED_DATES} more" if missed[_NAMED_DATES:] else ""
        subject = f"{len(missed)} dates were" if missed[1:] else "A date was"
        then = f"The next is {self.next.words}." if self.next else "No next date is set."
        return f"{subject} missed: {named}{more}. {reason} {then}"

    def _first_to_settle(self, now: datetime, played: Mapping[str, int]) -> Date | None:
        for date in takewhile(lambda date: date.start <= now, self.open_dates()):
            if date.uuid in played or (date.booking and date.start + LATEST_START < now):
                return date
        return None

    def _named(self, number: str) -> tuple[Booking, Date]:
        to_come = {str(one.number): (one, date) for one in self.bookings if (date := one.next)}
        if found := to_come.get(number.strip(" #.")):
            return found
        fix = f"Choose from {', '.join(to_come)}." if to_come else "It is empty."
        raise ArenaError(f"The calendar has no such entry. {fix}")

    def _feed(self, entry: Entry) -> None:
        match entry:
            case Scheduled():
                self.scheduled = Date(entry.start, entry.plan, entry.uuid)
            case Unscheduled():
                self.scheduled = None
            case Booked():
                self._bookings[entry.uuid] = Booking(len(self._bookings) + 1, entry)
            case Unbooked():
                self._bookings[entry.booking].is_removed = True
            case DateSettled(outcome="open"):
                self._bookings[entry.booking].settled.pop(entry.date, None)
            case DateSettled():
                self._bookings[entry.booking].settled[entry.date] = entry
