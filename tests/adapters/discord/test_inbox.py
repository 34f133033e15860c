"""Every message arrives, whatever the gateway does."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from adapters.chat import Edit, Message, RefusedError
from adapters.discord import connection, inbox
from adapters.local.discord import gateway
from adapters.local.discord.model import Right
from tests.support.platforms import Client


@pytest.fixture
def no_overlap(monkeypatch):
    """The cursor moves right up to the present, so that re-reading hides no fault."""
    monkeypatch.setattr(inbox, "_UNSETTLED", 0)
    monkeypatch.setattr(inbox, "_UNNOTICED", 0)


def texts(updates):
    return [update.text for update in updates]


@pytest.mark.parametrize("resumable", [True, False])
async def test_a_cut_gateway_loses_nothing_and_keeps_the_order(stage, referee, resumable):
    stage.local.disconnect(stage.referee, resumable=resumable)
    stage.say("while away")
    await stage.local.wait_online(stage.referee)
    stage.say("back")
    assert texts(await referee.hear(number=2)) == ["while away", "back"]


async def test_events_that_never_come_are_made_up_for_while_waiting(stage, channel, monkeypatch):
    monkeypatch.setattr(inbox, "SWEEP_EVERY", 0.01)
    referee = await stage.client(stage.referee)
    stage.local.lose_events(stage.referee, 2)
    sent = await channel.send("draft")
    assert texts(await referee.hear()) == ["draft"]
    await sent.edit(content="final")
    assert texts(await referee.hear(Edit)) == ["final"]


@pytest.mark.usefixtures("no_overlap")
async def test_a_crash_does_not_skip_a_message_that_was_overtaken(stage, referee):
    stage.local.lose_events(stage.referee, 1)
    stage.say("late")
    await asyncio.sleep(0.002)
    stage.say("prompt")
    assert texts(await referee.hear()) == ["prompt"]
    await stage.restart(referee, stage.referee)
    assert texts(await referee.catch_up()) == ["late"]


async def test_a_late_version_never_follows_a_newer_one(stage, referee, channel, monkeypatch):
    monkeypatch.setattr(gateway, "LATE_BY", 50)
    stage.local.faults(stage.referee).next.extend(["late", "late"])
    sent = await channel.send("one")
    for text in ("two", "three"):
        await sent.edit(content=text)
    await referee.hear(Edit)
    await asyncio.sleep(0.06)
    await referee.catch_up()
    updates = list(referee.log.values())
    assert [type(update) for update in updates[:2]] == [Message, Edit]
    assert texts(updates) == sorted(texts(updates), key=["one", "two", "three"].index)
    assert updates[-1].text == "three"


@pytest.mark.usefixtures("no_overlap")
async def test_a_long_gap_is_filled_from_threads_too(stage, referee, channel):
    early = await channel.send("draft")
    cues = [stage.say(f"chatter {n}") for n in range(40)]
    await asyncio.sleep(0.002)
    await referee.catch_up()
    await referee.chat.close()

    missed = [f"missed {n}" for n in range(130)]
    for text in missed:
        stage.say(text)
    for cue, archived in zip(cues, (False, True), strict=False):
        thread = await channel.get_partial_message(int(cue)).create_thread(name="answer")
        await thread.send(f"in {cue}")
        await thread.edit(archived=archived)
    await early.edit(content="final")

    await stage.restart(referee, stage.referee)
    again = (await referee.chat.pull(referee.cursor, referee.rooms, wait=False)).updates
    assert texts(again) == [*missed, f"in {cues[0]}", f"in {cues[1]}", "final"]
    assert [(update.room, update.thread) for update in again[-3:]] == [
        (stage.room, thread) for thread in (cues[0], cues[1], None)
    ]


async def test_what_was_said_before_the_first_sign_in_is_not_news(stage, channel):
    old = await channel.send("old")
    referee = await stage.client(stage.referee)
    assert referee.log == {}
    await old.edit(content="changed")
    assert [type(update) for update in await referee.catch_up()] == [Edit]


async def test_the_first_pull_gives_a_cursor_that_covers_a_crash(stage):
    referee = Client(stage.chat(stage.referee.token), [stage.room])
    await referee.chat.open()
    await referee.pull(wait=True)
    stage.say("answer")
    await stage.restart(referee, stage.referee)
    assert texts(await referee.catch_up()) == ["answer"]


@pytest.mark.usefixtures("no_overlap")
async def test_a_room_that_was_closed_to_the_bot_is_read_from_where_it_stopped(stage, referee):
    stage.local.deny(stage.room, stage.referee, Right.VIEW_CHANNEL)
    stage.say("unseen")
    await asyncio.sleep(0.002)
    await referee.catch_up()
    stage.local.deny(stage.room, stage.referee)
    assert [u.text for u in await referee.catch_up() if type(u) is Message] == ["unseen"]


async def test_a_fast_clock_on_this_machine_skips_nothing(stage, monkeypatch):
    class Fast(datetime):
        @classmethod
        def now(cls, tz=UTC):
            return datetime.now(tz) + timedelta(hours=1)

    monkeypatch.setattr(connection, "datetime", Fast)
    referee = await stage.client(stage.referee)
    stage.say("answer")
    await stage.restart(referee, stage.referee)
    assert texts(await referee.catch_up()) == ["answer"]


@pytest.mark.parametrize("cursor", ["1001:17", "17", '{"offset": 3}'])
async def test_another_platforms_cursor_is_refused(referee, cursor):
    with pytest.raises(RefusedError, match="Resume on the platform"):
        await referee.chat.pull(cursor, referee.rooms, wait=False)
