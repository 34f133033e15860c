"""Two sittings: the running order, the break, the fresh room, and crashes in each."""

import asyncio
from datetime import UTC, datetime, timedelta
from itertools import groupby

import pytest

from adapters.chat import RefusedError, RoomInfo, UnavailableError
from adapters.memory import MemoryChat, MemoryGroup
from arena.errors import ArenaError
from arena.log.entries import Plan
from arena.organiser import sittings
from arena.organiser.opening import open_tournament
from arena.organiser.tournament import Tournament
from arena.organiser.typed_input import parse_start
from arena.referee.together import with_background
from arena.simulation import run_virtual
from tests.support.games import virtual_connection
from tests.support.masters import play_masters, reference
from tests.support.playing import bot_clients

EVENTS = ("marathon", "mosaic")
PLAYERS = [reference("Ada"), reference("Bo", "memory", room="own")]


def of_kind(entries, kind):
    return [entry for entry in entries if entry.kind == kind]


def values(tournament):
    marks = tournament.sheet.marks
    return {mark: marks[mark].value for mark in marks if mark.part != "latency"}


@pytest.fixture(scope="module")
def calm():
    return play_masters(PLAYERS, *EVENTS)


def test_events_overlap_but_an_agent_has_one_open_window_at_a_time(calm):
    events = [cue.event for cue in of_kind(calm.entries, "cue") if cue.room == "main"]
    assert [event for event, _ in groupby(events)].count("mosaic") > 3
    open_windows = set()
    for entry in calm.entries:
        for ask in getattr(entry, "asks", ()):
            assert ask.agent not in open_windows
            open_windows.add(ask.agent)
        if entry.kind == "closed":
            open_windows.remove(entry.agent)


def test_the_second_sitting_is_in_a_fresh_room_and_the_results_are_not(calm):
    (adjourned,), (reconvened,) = (of_kind(calm.entries, k) for k in ("adjourned", "reconvened"))
    assert reconvened.t - adjourned.t == pytest.approx(600, abs=0.01)
    made = {one.room: one.to for one in of_kind(calm.entries, "room_made")}
    assert made.keys() == {"main", "own"}
    for delivery in of_kind(calm.entries, "delivery"):
        cue = calm.entries[delivery.cue - 1]
        is_fresh = cue.event and cue.n > reconvened.n
        assert delivery.room == (made[cue.room] if is_fresh else cue.room)
    assert calm.points("Ada", "mosaic") == 100
    assert calm.points("Bo", "mosaic") < 20


def test_the_opening_states_the_cost_and_the_results_what_to_improve(calm):
    opening, *_ = calm.group.texts("main", "@referee_bot")
    assert "plus a break of 10 minutes" in opening
    assert "characters to each agent" in opening
    assert calm.standing("Bo").findings["mosaic"] in "".join(calm.group.texts("main"))


def test_a_reply_counts_anywhere_in_the_group(monkeypatch):
    """Ada's own room is a topic, and she can post only in the group's general one."""
    send = MemoryChat.send

    async def in_general(self, room, text, **options):
        general = self.me.name == "Ada" and "sitting" in room
        return await send(self, "main" if general else room, text, **options)

    monkeypatch.setattr(MemoryChat, "send", in_general)
    ada = reference("Ada", room="main/5")
    assert play_masters([ada], "mosaic").points("Ada", "mosaic") == 100


def test_a_group_without_topics_gets_one_message_or_plays_an_exhibition(monkeypatch):
    async def without_topics(self, room):
        return RoomInfo(room, "Our group", why_no_fresh_room="Topics are off.")

    monkeypatch.setattr(MemoryChat, "room", without_topics)
    with pytest.raises(ArenaError, match=r"in Our group\. Topics are off\..*--same-room"):
        play_masters(PLAYERS, "mosaic")
    games = play_masters(PLAYERS, "mosaic", same_room=True)
    assert not of_kind(games.entries, "room_made")
    assert any("same room as the first" in line for line in games.tournament.results().warnings)


def test_a_hiccup_delays_the_fresh_room_and_a_refusal_makes_an_exhibition(monkeypatch):
    make_room, errors = MemoryChat.make_room, [UnavailableError("502"), None, RefusedError("Full.")]

    async def failing(self, with_background, name):
        if error := errors.pop(0):
            raise error
        return await make_room(self, with_background, name)

    monkeypatch.setattr(MemoryChat, "make_room", failing)
    games = play_masters(PLAYERS, "mosaic")
    assert [made.room for made in of_kind(games.entries, "room_made")] == ["main"]
    assert not games.tournament.sheet.reconvened.fresh
    assert any(line.endswith("exhibition. Full.") for line in games.tournament.results().warnings)


def test_the_break_can_be_set_from_the_chat():
    plan, _ = parse_start("masters break=1d same-room", Plan(), datetime.now(UTC))
    assert plan == Plan(pack="masters", break_seconds=86400, same_room=True)
    with pytest.raises(ArenaError, match="10m, 2h or 1d"):
        parse_start("masters break=soon", Plan(), datetime.now(UTC))


def crashed(when, downtime=20, after_crash=lambda: None, **plan):
    """The referee dies once `when(entries)` holds, and another takes over."""

    async def twice(connection, number):
        first = await Tournament.load(connection, number)
        playing = asyncio.ensure_future(first.play())
        first.journal.follow(lambda _: when(first.journal.entries) and playing.cancel())
        await asyncio.wait([playing])
        assert playing.cancelled()
        await asyncio.sleep(downtime)
        after_crash()
        second = await Tournament.load(connection, number)
        await second.play()
        return second

    async def run():
        group = MemoryGroup()
        async with virtual_connection(None, group) as connection:
            bots, agents = bot_clients(group, PLAYERS), [player.agent for player in PLAYERS]
            chosen = Plan(pack="masters", events=EVENTS, seed="7", **plan)
            number = await open_tournament(connection, chosen, agents, "tournament")
            return await with_background(twice(connection, number), *bots)

    return run_virtual(run())


def test_a_crash_anywhere_changes_no_mark_and_charges_no_due_time(calm):
    turning = [e.n for e in calm.entries if e.kind in ("adjourned", "room_made", "reconvened")]
    expected, excused = values(calm.tournament), 0
    for n in sorted({*turning, *range(turning[0], turning[1], 5), *range(5, turning[-1] + 90, 61)}):
        tournament = crashed(lambda entries, n=n: len(entries) == n)
        entries, found = tournament.journal.entries, values(tournament)
        differing = {mark for mark in expected if found[mark] != expected[mark]}
        assert all(mark.item.startswith("appointment") for mark in differing), n
        assert all(found[mark] is None for mark in differing), n
        assert [len(of_kind(entries, kind)) for kind in ("adjourned", "room_made")] == [1, 2]
        excused += len(differing)
    assert excused


def test_a_long_break_goes_on_while_the_referee_is_down(monkeypatch):
    class Tomorrow(datetime):
        @classmethod
        def now(cls, tz):
            return datetime.now(tz) + timedelta(hours=23)

    tournament = crashed(
        lambda entries: entries[-1].kind == "adjourned",
        after_crash=lambda: monkeypatch.setattr(sittings, "datetime", Tomorrow),
        break_seconds=86400,
    )
    sheet = tournament.sheet
    assert sheet.reconvened.t - sheet.adjourned.t == pytest.approx(3600, abs=700)
