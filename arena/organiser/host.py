"""Stays in the group: keeps the schedule, resumes what was cut short, and posts later news."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from adapters.chat import ChatError, UnavailableError
from arena.errors import ArenaError
from arena.log.entries import Plan, Scheduled, Unscheduled
from arena.log.store import StoreError
from arena.organiser import show
from arena.organiser.desk import Desk
from arena.organiser.opening import check_plan, open_tournament
from arena.organiser.records import finished, unfinished
from arena.organiser.tournament import Tournament
from arena.organiser.venue import Venue
from arena.referee.clock import real_sleep
from arena.referee.outbox import RoomLostError
from arena.referee.together import beside

LOOK_AGAIN = 1.0  # real seconds between looks at what other processes have written
ROOM_RETRY = 30.0
RESULTS_RETRY = 900.0  # real seconds before results that could not be posted are tried again


class Host:
    """`plan` is what a start from the chat plays. `report` tells whoever runs the process."""

    def __init__(self, venue: Venue, desk: Desk, plan: Plan, report: Callable[[str], None]) -> None:
        self.venue = venue
        self.desk = desk
        self.plan = plan
        self.current: Tournament | None = None
        self._report = report
        self._roll_call_wanted = False
        self._seen: dict[int, int] = {}  # each log's length when its news was last told
        self._retry_at: dict[int, float] = {}  # by tournament

    async def run(self) -> None:
        venue = self.venue
        while True:
            number = await unfinished(venue.store, venue.chat.platform, venue.me.id)
            if number is None:
                await venue.inbox().drain()
                number = await beside(self._next_to_play(), venue.inbox().follow())
            await self._play(number)

    async def schedule(self, plan: Plan, start: datetime) -> None:
        check_plan(plan, self.desk.roster(self.venue.chat.platform))
        await self.desk.journal.append(Scheduled(start=start, plan=plan, uuid=str(uuid.uuid4())))

    def call_the_roll(self) -> None:
        check_plan(self.plan, self.desk.roster(self.venue.chat.platform))
        self._roll_call_wanted = True

    async def post(self, text: str) -> None:
        """A notice outside any tournament. If the group cannot be told, the terminal still is."""
        self._report(text)
        with suppress(ChatError):
            nonce = uuid.uuid4().hex[:24]
            await self.venue.chat.send(self.venue.room, text[:1500], nonce=nonce)

    async def _play(self, number: int) -> None:
        self.current = tournament = await Tournament.load(self.venue, number)
        self._report(f"Playing {number}.")
        try:
            results = await tournament.play()
        except RoomLostError as error:
            await self.post(f"Play has stopped, and will carry on when this is put right. {error}")
            await tournament.stand_by(ROOM_RETRY)
            return
        finally:
            self.current = None
        if tournament.journal.opened.events:
            self._report(show.podium(results, "Results"))
        elif tournament.sheet.attendance:
            lines = (*show.attendance_lines(tournament.sheet), *tournament.sheet.notes)
            await tournament.referee.announce("roll", self.venue.room, "\n".join(lines))

    async def _next_to_play(self) -> int:
        while True:
            await self.desk.journal.catch_up()
            due, wait = self.desk.scheduled, LOOK_AGAIN
            if due:
                wait = min(wait, (due.start - datetime.now(UTC)).total_seconds())
            if self._roll_call_wanted or wait <= 0:
                if number := await self._open(due if wait <= 0 else None):
                    return number
                wait = LOOK_AGAIN
            await self._tell_news()
            await real_sleep(self.venue.timer, wait)

    async def _open(self, due: Scheduled | None) -> int | None:
        """Without a schedule entry it is a roll call."""
        venue, number = self.venue, None
        roster, self._roll_call_wanted = self.desk.roster(venue.chat.platform), False
        try:
            if due is None:
                number = await open_tournament(venue, self.plan, roster, "roll_call")
            elif due.uuid not in await venue.store.tournaments():
                number = await open_tournament(venue, due.plan, roster, "tournament", due.uuid)
        except UnavailableError as error:
            self._report(str(error))
            return None  # it stays on the schedule
        except StoreError:
            raise
        except (ArenaError, ChatError) as error:
            await self.post(f"It could not start. {error}")
        if due and self.desk.scheduled == due:
            await self.desk.journal.append(Unscheduled())
        return number

    async def _tell_news(self) -> None:
        """Judging and corrections happen in other processes, and show only in the log."""
        venue, lengths = self.venue, await self.venue.store.lengths()
        for number in [n for n, when in self._retry_at.items() if when <= venue.timer.now()]:
            del self._retry_at[number], self._seen[number]
        if lengths == self._seen:
            return
        for number in await finished(venue.store, venue.chat.platform, venue.me.id):
            if self._seen.get(number) != lengths.get(number):
                tournament = await Tournament.load(venue, number)
                if not await tournament.tell_news():
                    # The failed attempt has made the log longer, which is no reason for another.
                    lengths[number] = len(tournament.journal.entries)
                    self._retry_at[number] = venue.timer.now() + RESULTS_RETRY
        self._seen = lengths
