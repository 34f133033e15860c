"""Stays in the group: keeps the calendar, resumes what was cut short, and posts later news.

It plays one tournament at a time. Between two, it looks every second at the calendar and at what
other processes have logged. A date that falls during play waits for its end, and a missed date is
announced only then, since the agents would read a notice during play.
"""

import re
import uuid
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from adapters.chat import ChatError, UnavailableError
from arena.errors import ArenaError
from arena.events.faults import EventError
from arena.log.entries import Agent, Booked, Plan
from arena.log.store import StoreError
from arena.organiser import announcements
from arena.organiser.applications import Applications, Entrant
from arena.organiser.calendar import LATEST_START, Booking, Calendar, Date
from arena.organiser.connection import Connection
from arena.organiser.opening import check_plan, open_tournament
from arena.organiser.roster import RosterLog
from arena.organiser.tournament import Tournament
from arena.records import ScoredJournal
from arena.referee.clock import real_sleep
from arena.referee.outbox import RoomLostError
from arena.referee.together import with_background

LOOK_AGAIN = 1.0  # real seconds between looks at what other processes have written
CLEAR_BEFORE_A_START = timedelta(minutes=10)  # no owner's roll call begins in this time
ROOM_RETRY = 30.0
RESULTS_RETRY = 900.0  # real seconds before results that could not be posted are tried again


class Service:
    """`plan` is what `/start` plays by default. `report` prints a line for whoever runs this."""

    def __init__(
        self,
        connection: Connection,
        roster_log: RosterLog,
        plan: Plan,
        report: Callable[[str], None],
    ) -> None:
        self.connection = connection
        self.roster_log = roster_log
        self.applications = Applications(connection, roster_log)
        self.calendar = Calendar(roster_log.journal)
        self.plan = plan
        self.current: Tournament | None = None
        self.roll_call_wanted: Plan | None = None
        self.notices: deque[tuple[datetime, str]] = deque(maxlen=3)  # for the console
        self.report = report
        self._form = connection.chat.command_form
        self._seen: dict[int, int] = {}  # each log's length when its news was last told
        self._retry_at: dict[int, float] = {}  # by tournament
        self._last_play: tuple[datetime, datetime] | None = None  # its beginning and end

    async def run(self) -> None:
        connection = self.connection
        while True:
            number = await connection.unfinished()
            if number is None:
                await connection.inbox().drain()
                number = await with_background(self._next_to_play(), connection.inbox().follow())
            await self._play(number)

    @property
    def agents(self) -> list[Agent]:
        return self.roster_log.agents(self.connection.chat.platform)

    # The chat and the console use the methods from here to `remove`. Most return their answer.

    async def start(self, plan: Plan, start: datetime) -> str:
        self.check_not_playing()
        check_plan(plan, self.agents)
        return await self.calendar.schedule(plan, start)

    async def book(self, booked: Booked) -> str:
        # Dates may be set before anyone has entered, so a stand-in fills an empty roster.
        check_plan(booked.plan, self.agents or [Agent(handle="", name="")])
        return await self.calendar.add(booked)

    def call_the_roll(self, handles: tuple[str, ...] | None = None) -> str:
        """Have the roll called of these agents, or else of all that a tournament would have."""
        self.check_not_playing()
        if self.roll_call_wanted:
            raise ArenaError("A roll call is about to begin. Wait for its end.")
        plan = self.plan.model_copy(update={"agents": handles}) if handles else self.plan
        check_plan(plan, self.agents)
        self.roll_call_wanted = plan
        return "Calling the roll."

    async def call_own_roll(self, entrant: Entrant) -> None:
        """An owner's test of their bot alone, which must not get in the way of a tournament."""
        if entrant.state != "approved":
            raise ArenaError("Only a bot on the roster can be called.")
        due = self.calendar.next
        if self.current or self.roll_call_wanted:
            raise ArenaError("The referee is busy. Try again when that is over.")
        if due and due.start < datetime.now(UTC) + CLEAR_BEFORE_A_START:
            raise ArenaError("A tournament is about to start, and it begins with a roll call.")
        await self.applications.count_roll_call(entrant.handle)
        self.call_the_roll((entrant.handle,))

    async def pause(self) -> str:
        await self._playing().referee.pause()
        return f"Paused. The clock stands still until {self._form('resume')}."

    async def resume(self) -> str:
        await self._playing().referee.unpause()
        return "The clock is running."

    async def abort(self, by: str, reason: str) -> str:
        if self.calendar.scheduled and not self.current:
            return await self.calendar.unschedule()
        if self.calendar.next and not self.current:
            form = self._form("calendar")
            raise ArenaError(f"Nothing is being played. To drop a date, use {form} skip or remove.")
        self._playing().abort(f"{by} stopped it. {reason[:200]}".strip())
        return "Aborted."

    def status(self) -> str:
        if current := self.current:
            paused = current.referee.done.paused
            return announcements.status(current.journal.tournament, current.sheet, bool(paused))
        if date := self.calendar.next:
            return f"The next tournament is scheduled for {date.words}."
        return f"Nothing is being played. An organiser begins with {self._form('start')}."

    async def remove(self, pasted: str) -> str:
        agent = await self.roster_log.remove(pasted)
        return f"{agent.name} is off the roster, from the next tournament on."

    async def ended(self, typed: str) -> ScoredJournal:
        """One of this referee's finished tournaments by its number, or else the latest."""
        if not re.fullmatch(r"#?\d{0,9}", typed):
            raise ArenaError("Give a tournament's number, or nothing for the latest.")
        connection, number = self.connection, typed.lstrip("#")
        over = await connection.finished()
        if not over or (number and int(number) not in over):
            known = f"Choose from {', '.join(map(str, over[-10:]))}"
            fix = known if over else f"Try {self._form('start')}"
            raise ArenaError(f"No such tournament has been finished here. {fix}.")
        return await ScoredJournal.load(connection.store, int(number or over[-1]))

    def check_not_playing(self) -> None:
        if self.current:
            abort = self._form("abort")
            raise ArenaError(f"A tournament is being played. Wait for its end, or {abort} it.")

    def _playing(self) -> Tournament:
        if not self.current:
            raise ArenaError(f"Nothing is being played. {self._form('start')} begins a tournament.")
        if self.current.sheet.status != "unfinished":
            raise ArenaError("Play is over, and its results are being posted.")
        return self.current

    async def post(self, text: str) -> None:
        """A notice outside any tournament. If the group cannot be told, the terminal still is."""
        self.report(text)
        self.notices.appendleft((datetime.now(UTC), text))
        with suppress(ChatError):
            nonce = uuid.uuid4().hex[:24]
            await self.connection.chat.send(self.connection.room, text[:1500], nonce=nonce)

    async def _play(self, number: int) -> None:
        self.current = tournament = await Tournament.load(self.connection, number)
        self.report(f"Playing {number}.")
        began = datetime.now(UTC)
        try:
            results = await tournament.play()
        except RoomLostError as error:
            await self.post(f"Play has stopped, and will carry on when this is put right. {error}")
            await tournament.stand_by(ROOM_RETRY)
            return
        except EventError as error:
            if tournament.sheet.status == "unfinished":
                raise  # Its event has been uninstalled, and it resumes once that is back.
            await self.post(f"Tournament {number} is on record, but cannot be scored. {error}")
            return
        finally:
            self.current, self._last_play = None, (began, datetime.now(UTC))
        if tournament.journal.opened.events:
            self.report(announcements.podium(results, "Results"))
            own = (one for one in self.calendar.bookings if number in one.tournaments)
            await self._tell_of_ended_seasons(own)
        elif tournament.sheet.attendance:
            lines = (*announcements.attendance_lines(tournament.sheet), *tournament.sheet.notes)
            await tournament.referee.announce("roll", self.connection.room, "\n".join(lines))

    async def _next_to_play(self) -> int:
        """Wait for a date or a roll call, open it and return its number."""
        while True:
            await self.roster_log.journal.catch_up()
            now = datetime.now(UTC)
            await self._settle_the_past(now)
            due, wait = self.calendar.next, LOOK_AGAIN
            if due:
                wait = min(wait, (due.start - now).total_seconds())
            if self.roll_call_wanted or wait <= 0:
                if number := await self._open(due if wait <= 0 else None):
                    return number
                wait = LOOK_AGAIN
            await self._tell_news()
            await real_sleep(self.connection.timer, wait)

    async def _settle_the_past(self, now: datetime) -> None:
        calendar = self.calendar
        await calendar.reopen_the_future(now)
        if calendar.next and calendar.next.start <= now:
            played = await self.connection.store.tournaments()
            if missed := await calendar.settle_the_past(now, played, self._why_missed):
                await self._tell_of_missed(missed, self._why_missed(missed[-1]))

    def _why_missed(self, date: Date) -> str:
        began, ended = self._last_play or (date.start, date.start)
        if began <= date.start + LATEST_START <= ended:
            return "Another tournament was still being played."
        return "The referee was not running, or could not reach the group."

    async def _tell_of_missed(self, missed: list[Date], reason: str) -> None:
        await self.post(self.calendar.notice_of(missed, reason))
        await self._tell_of_ended_seasons({date.booking for date in missed if date.booking})

    async def _tell_of_ended_seasons(self, bookings: Iterable[Booking]) -> None:
        for booking in bookings:
            if (name := booking.entry.season) and booking.tournaments and not booking.next:
                report = f"{self._form('report')} {name}"
                await self.post(f"The season {name} is over. For its report, send {report}")

    async def _open(self, due: Date | None) -> int | None:
        """Open the date's tournament, or with no date a roll call. Return None if that fails."""
        connection, roster = self.connection, self.agents
        try:
            if due is None:
                called = self.roll_call_wanted or self.plan
                number = await open_tournament(connection, called, roster, "roll_call")
            else:
                number = await open_tournament(connection, due.plan, roster, "tournament", due.uuid)
        except UnavailableError as error:
            self.report(str(error))
            return None  # it stays on the schedule
        except StoreError:
            raise
        except (ArenaError, ChatError) as error:
            reason = f"It could not start. {error}"
            if due:
                await self.calendar.settle(due, "missed", reason=reason)
            if due and due.booking:
                await self._tell_of_missed([due], reason)
            else:
                await self.post(reason)
            return None
        finally:
            self.roll_call_wanted = None
        if due:
            await self.calendar.settle(due, "started", number)
        return number

    async def _tell_news(self) -> None:
        """Post any results that have changed. Other processes' changes show only in the logs."""
        connection, lengths = self.connection, await self.connection.store.lengths()
        for number in [n for n, when in self._retry_at.items() if when <= connection.timer.now()]:
            del self._retry_at[number], self._seen[number]
        if lengths == self._seen:
            return
        for number in await connection.finished():
            if self._seen.get(number) != lengths.get(number):
                tournament = await Tournament.load(connection, number)
                try:
                    if await tournament.tell_news():
                        continue
                    self._retry_at[number] = connection.timer.now() + RESULTS_RETRY
                except EventError as error:
                    self.report(f"Tournament {number} cannot be scored. {error}")
                # The failed attempt has made the log longer, which is no reason for another.
                lengths[number] = len(tournament.journal.entries)
        self._seen = lengths
