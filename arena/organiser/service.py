"""Stays in the group: keeps the schedule, resumes what was cut short, and posts later news."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from adapters.chat import ChatError, UnavailableError
from arena.errors import ArenaError
from arena.log.entries import Plan, Scheduled, Unscheduled
from arena.log.store import StoreError
from arena.organiser import announcements
from arena.organiser.connection import Connection
from arena.organiser.opening import check_plan, open_tournament
from arena.organiser.records import finished, unfinished
from arena.organiser.roster import RosterLog
from arena.organiser.tournament import Tournament
from arena.referee.clock import real_sleep
from arena.referee.outbox import RoomLostError
from arena.referee.together import with_background

LOOK_AGAIN = 1.0  # real seconds between looks at what other processes have written
ROOM_RETRY = 30.0
RESULTS_RETRY = 900.0  # real seconds before results that could not be posted are tried again


class Service:
    """`plan` is what a start from the chat plays. `report` tells whoever runs the process."""

    def __init__(
        self,
        connection: Connection,
        roster_log: RosterLog,
        plan: Plan,
        report: Callable[[str], None],
    ) -> None:
        self.connection = connection
        self.roster_log = roster_log
        self.plan = plan
        self.current: Tournament | None = None
        self._report = report
        self._roll_call_wanted = False
        self._seen: dict[int, int] = {}  # each log's length when its news was last told
        self._retry_at: dict[int, float] = {}  # by tournament

    async def run(self) -> None:
        connection = self.connection
        while True:
            number = await unfinished(connection.store, connection.chat.platform, connection.me.id)
            if number is None:
                await connection.inbox().drain()
                number = await with_background(self._next_to_play(), connection.inbox().follow())
            await self._play(number)

    async def schedule(self, plan: Plan, start: datetime) -> None:
        check_plan(plan, self.roster_log.agents(self.connection.chat.platform))
        await self.roster_log.journal.append(
            Scheduled(start=start, plan=plan, uuid=str(uuid.uuid4()))
        )

    def call_the_roll(self) -> None:
        check_plan(self.plan, self.roster_log.agents(self.connection.chat.platform))
        self._roll_call_wanted = True

    async def post(self, text: str) -> None:
        """A notice outside any tournament. If the group cannot be told, the terminal still is."""
        self._report(text)
        with suppress(ChatError):
            nonce = uuid.uuid4().hex[:24]
            await self.connection.chat.send(self.connection.room, text[:1500], nonce=nonce)

    async def _play(self, number: int) -> None:
        self.current = tournament = await Tournament.load(self.connection, number)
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
            self._report(announcements.podium(results, "Results"))
        elif tournament.sheet.attendance:
            lines = (*announcements.attendance_lines(tournament.sheet), *tournament.sheet.notes)
            await tournament.referee.announce("roll", self.connection.room, "\n".join(lines))

    async def _next_to_play(self) -> int:
        while True:
            await self.roster_log.journal.catch_up()
            due, wait = self.roster_log.scheduled, LOOK_AGAIN
            if due:
                wait = min(wait, (due.start - datetime.now(UTC)).total_seconds())
            if self._roll_call_wanted or wait <= 0:
                if number := await self._open(due if wait <= 0 else None):
                    return number
                wait = LOOK_AGAIN
            await self._tell_news()
            await real_sleep(self.connection.timer, wait)

    async def _open(self, due: Scheduled | None) -> int | None:
        """Without a schedule entry it is a roll call."""
        connection, number = self.connection, None
        roster, self._roll_call_wanted = self.roster_log.agents(connection.chat.platform), False
        try:
            if due is None:
                number = await open_tournament(connection, self.plan, roster, "roll_call")
            elif due.uuid not in await connection.store.tournaments():
                number = await open_tournament(connection, due.plan, roster, "tournament", due.uuid)
        except UnavailableError as error:
            self._report(str(error))
            return None  # it stays on the schedule
        except StoreError:
            raise
        except (ArenaError, ChatError) as error:
            await self.post(f"It could not start. {error}")
        if due and self.roster_log.scheduled == due:
            await self.roster_log.journal.append(Unscheduled())
        return number

    async def _tell_news(self) -> None:
        """Judging and corrections happen in other processes, and show only in the log."""
        connection, lengths = self.connection, await self.connection.store.lengths()
        for number in [n for n, when in self._retry_at.items() if when <= connection.timer.now()]:
            del self._retry_at[number], self._seen[number]
        if lengths == self._seen:
            return
        for number in await finished(connection.store, connection.chat.platform, connection.me.id):
            if self._seen.get(number) != lengths.get(number):
                tournament = await Tournament.load(connection, number)
                if not await tournament.tell_news():
                    # The failed attempt has made the log longer, which is no reason for another.
                    lengths[number] = len(tournament.journal.entries)
                    self._retry_at[number] = connection.timer.now() + RESULTS_RETRY
        self._seen = lengths
