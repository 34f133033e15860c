import asyncio
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from arena.errors import ArenaError
from arena.log.entries import DateSettled, Finished, Opened, Plan, Scheduled
from arena.organiser.calendar import Booking, Calendar
from arena.organiser.roster import RosterLog
from arena.organiser.service import Service
from arena.organiser.typed_input import parse_booking, parse_time
from arena.referee.clock import real_sleep, scheduler_timer
from arena.referee.together import with_background
from arena.simulation import run_virtual
from tests.support.games import HOUSE_PLAYERS, virtual_connection
from tests.support.playing import bot_clients

NOW = datetime(2027, 1, 6, 12, tzinfo=UTC)  # a Wednesday
FRIDAY = datetime(2027, 1, 8, 17, tzinfo=UTC)  # 18:00 in Berlin
WEEK = timedelta(weeks=1)
WEEKLY = "every Friday 18:00 Europe/Berlin"
PLAN = Plan(pack="classic", events=("syllogism",))


def dates(typed, most=3, now=NOW):
    booking = Booking(1, parse_booking(typed, PLAN, now))
    return [date.start for date in islice(booking.open_dates(), most)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (WEEKLY, "01-08 17:00, 01-15 17:00, 01-22 17:00"),
        ("Every fri, at 6pm (europe/berlin).", "01-08 17:00, 01-15 17:00, 01-22 17:00"),
        ("every Mon, Thursday 9.30 UTC", "01-07 09:30, 01-11 09:30, 01-14 09:30"),
        ("every weekday 7am America/New York", "01-06 12:00, 01-07 12:00, 01-08 12:00"),
        ("every day 11:00 utc times=2", "01-07 11:00, 01-08 11:00"),
        ("every last Friday of the month 18:00 UTC", "01-29 18:00, 02-26 18:00, 03-26 18:00"),
        (f"{WEEKLY} from=2027-01-15 until=2027-01-22", "01-15 17:00, 01-22 17:00"),
        ("2027-02-01 18:00, 2027-01-20 9:00 Asia/Tokyo", "01-20 00:00, 02-01 09:00"),
        ("2027-01-20 at 18:00 and 2027-07-20 18:00 Europe/Berlin", "01-20 17:00, 07-20 16:00"),
        ("ranked in 2h", "01-06 14:00"),
    ],
)
def test_dates_as_organisers_write_them(typed, expected):
    assert ", ".join(f"{date:%m-%d %H:%M}" for date in dates(typed)) == expected


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("every Friday", "not a rule"),
        ("every second Friday 18:00", "not a rule"),
        ("every Friday 25:00", "not a rule"),
        ("every Friday 18:00 EST", "by a city.*not as EST"),
        ("2027-01-20 6pm CET", "by a city.*not as CET"),
        ("2029-01-20 18:00", "over a year away"),
        ("every Friday 18:00 Europe/Berlim", "Did you mean Europe/Berlin"),
        ("Friday 18:00", "every Friday"),
        ("2027-01-20", "each with its time"),
        ("2026-01-20 18:00", "has passed"),
        (f"{WEEKLY} times=0", "from 1 to"),
        (f"{WEEKLY} until=March", "not a day"),
        (f"{WEEKLY} season={'x' * 41}", "up to 40"),
        ("2027-01-20 18:00 times=3", "Only a rule"),
    ],
)
def test_what_is_no_date_is_refused_with_the_fix(typed, why):
    with pytest.raises(ArenaError, match=why):
        parse_booking(typed, PLAN, NOW)


def test_a_season_keeps_its_name_as_typed_beside_the_plan():
    booked = parse_booking(f"ranked hold season=“Every Master’s Cup” {WEEKLY} times=8", PLAN, NOW)
    assert Booking(1, booked).words == (
        "Every Master’s Cup: Every Friday at 18:00 Europe/Berlin, 8 times (ranked)."
    )
    assert booked.plan.hold_files
    assert Booking(1, parse_booking("in 1h", Plan(pack="/srv/own"), NOW)).words == "One date (own)."
    assert parse_time("18:00 Europe/Berlin", NOW) == NOW + timedelta(hours=5)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"])
@pytest.mark.parametrize("clock", ["00:15", "01:45", "02:15", "18:00", "23:30"])
def test_a_daily_date_comes_once_a_day_through_a_year_of_summer_time(zone, clock):
    local = [date.astimezone(ZoneInfo(zone)) for date in dates(f"every day {clock} {zone}", 365)]
    assert [(one.date() - local[0].date()).days for one in local] == list(range(365))
    # A time that is skipped when summer time begins comes that much later.
    assert sum(f"{one:%H:%M}" != clock for one in local) <= 1


class League:
    """The service in virtual time, with a wall clock that a test can move."""

    def __init__(self, connection, monkeypatch):
        self.connection, self.told, self._loop = connection, [], asyncio.get_running_loop()
        self.set_clock(NOW)
        monkeypatch.setattr("arena.organiser.service.datetime", self)

    def now(self, _=UTC):
        return self._zero + timedelta(seconds=self._loop.time())

    def set_clock(self, when):
        self._zero = when - timedelta(seconds=self._loop.time())

    async def restart(self):
        roster_log = await RosterLog.load(self.connection.store)
        self.service = Service(self.connection, roster_log, PLAN, self.told.append)
        self.calendar = self.service.calendar

    async def book(self, typed):
        return await self.service.book(parse_booking(typed, PLAN, self.now()))

    async def serve(self, *steps):
        """Each step sets the clock, if it is a time, and then lets ten minutes pass."""

        async def run():
            for step in steps:
                await step() if callable(step) else self.set_clock(step)
                await asyncio.sleep(600)

        await self.restart()
        bots = bot_clients(self.connection.chat.group, HOUSE_PLAYERS[:1])
        await with_background(run(), self.service.run(), *bots)

    async def played(self):
        return len(await self.connection.store.latest(Finished))

    @property
    def missed(self):
        return [text for text in self.told if "missed" in text]


@pytest.fixture
def play(tmp_path, monkeypatch):
    # Each look at the calendar is a real query, which virtual time does not make quicker.
    monkeypatch.setattr("arena.organiser.service.LOOK_AGAIN", 60)

    async def run(story):
        async with virtual_connection(tmp_path / "arena.db") as connection:
            league = League(connection, monkeypatch)
            await league.restart()
            await league.service.roster_log.invite([HOUSE_PLAYERS[0].agent], "")
            await story(league)

    return lambda story: run_virtual(run(story))


def test_a_season_is_played_to_its_length_through_restarts_and_a_missed_date(play):
    async def story(league):
        await league.book(f"{WEEKLY} season=Winter times=2")
        await league.serve(FRIDAY - timedelta(minutes=11))
        assert await league.played() == 0
        await league.serve(FRIDAY)
        await league.serve(FRIDAY, FRIDAY - timedelta(minutes=5))  # the clock is set back
        assert await league.played() == 1
        await league.serve(FRIDAY + WEEK + timedelta(hours=3))
        await league.serve(FRIDAY + WEEK + timedelta(hours=4))
        assert league.missed == [
            "A date was missed: Fri 15 Jan, 18:00 CET. The referee was not running, or could not "
            "reach the group. The next is Fri 22 Jan, 18:00 CET."
        ]
        await league.serve(FRIDAY + WEEK * 2 + timedelta(hours=1), FRIDAY + WEEK * 3)
        assert league.calendar.tournaments_of("winter") == [1, 2]
        assert await league.played() == 2
        assert sum("The season Winter is over" in text for text in league.told) == 1

    play(story)


def test_a_clock_that_is_a_year_ahead_for_a_while_costs_no_date(play):
    async def story(league):
        await league.book(WEEKLY)
        await league.serve(NOW + WEEK * 52, NOW, FRIDAY)
        (notice,) = league.missed
        assert notice.startswith("52 dates were missed")
        assert await league.played() == 1
        assert league.calendar.next.start == FRIDAY + WEEK

    play(story)


def test_a_crash_between_a_start_and_its_record_neither_repeats_nor_misses_it(play, monkeypatch):
    async def crash(*_, **__):
        raise SystemError

    async def story(league):
        await league.book(WEEKLY)
        with monkeypatch.context() as patch, pytest.raises(SystemError):  # noqa: PT012
            patch.setattr(Calendar, "settle", crash)
            await league.serve(FRIDAY)
        await league.serve(FRIDAY + timedelta(days=1))
        assert len(await league.connection.store.latest(Opened)) == await league.played() == 1
        assert (league.calendar.bookings[0].tournaments, league.missed) == ([1], [])

    play(story)


@pytest.mark.parametrize(("hours", "played"), [(1, 2), (3, 1)])
def test_a_date_during_play_waits_for_its_end_but_not_for_long(play, hours, played):
    async def story(league):
        async def hold_up_a_tournament():
            await league.service.start(PLAN, league.now())
            while not league.service.current:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            await league.service.pause()

        await league.book(WEEKLY)
        late = FRIDAY + timedelta(hours=hours)
        await league.serve(hold_up_a_tournament, late, lambda: league.service.resume(), late)
        assert await league.played() == played
        assert ["still being played" in text for text in league.missed] == [True] * (2 - played)

    play(story)


def test_a_date_that_cannot_start_is_missed_with_its_reason(play):
    async def story(league):
        await league.service.remove(HOUSE_PLAYERS[0].agent.handle)
        await league.book(WEEKLY)
        await league.serve(FRIDAY)
        (notice,) = league.missed
        assert "The roster is empty" in notice
        assert (await league.connection.store.latest(DateSettled))[0].outcome == "missed"

    play(story)


def test_a_start_from_the_chat_has_its_own_place_and_is_played_however_late(play):
    async def story(league):
        await league.book(WEEKLY)
        await league.service.start(PLAN, NOW + timedelta(minutes=10))
        assert "cancelled" in await league.service.abort("Ann", "")
        with pytest.raises(ArenaError, match="skip or remove"):
            await league.service.abort("Ann", "")
        await league.calendar.journal.append(Scheduled(start=NOW - WEEK, plan=PLAN, uuid="old"))
        await league.serve(NOW, NOW)
        assert await league.connection.store.tournaments() == {"old": 1}
        assert league.calendar.next.start == FRIDAY

    play(story)


def test_dates_are_skipped_and_removed_and_never_booked_twice(play):
    async def story(league):
        await league.book(f"{WEEKLY} times=2")
        with pytest.raises(ArenaError, match="already, in entry 1"):
            await league.book("2027-01-15 17:00 UTC")
        with pytest.raises(ArenaError, match="later end"):
            await league.book(f"{WEEKLY} until=2027-01-07")
        await league.calendar.skip("1")
        await league.restart()
        assert [one.start for one in league.calendar.open_dates()] == [
            FRIDAY + WEEK,
            FRIDAY + WEEK * 2,
        ]
        await league.calendar.remove("1")
        assert league.calendar.listing() == "The calendar is empty."
        with pytest.raises(ArenaError, match="no such entry"):
            await league.calendar.skip("1")

    play(story)


async def test_a_sleeper_wakes_though_the_wall_clock_is_set_back(monkeypatch):
    class SetBack(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) - timedelta(hours=1)

    with scheduler_timer() as timer:
        monkeypatch.setattr("apscheduler.schedulers.base.datetime", SetBack)
        await asyncio.wait_for(real_sleep(timer, 0.01), 30)
