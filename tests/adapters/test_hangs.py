"""A line that hangs must show as an error, never as an empty room."""

import asyncio
from contextlib import suppress

import pytest

from adapters import telegram
from adapters.chat import RefusedError, UnavailableError
from adapters.discord import inbox
from adapters.local.discord import LocalDiscord
from adapters.local.telegram.model import ApiError, Inbox
from adapters.telegram import api
from tests.support.platforms import PATIENCE, PLATFORMS, staged


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_a_platform_that_stops_answering_is_unavailable(platform, monkeypatch):
    thaw = asyncio.Event()
    thaw.set()

    def freezing(method):
        async def frozen(*args):
            await thaw.wait()
            return await method(*args)

        return frozen

    monkeypatch.setattr(LocalDiscord, "_serve", freezing(LocalDiscord._serve))
    monkeypatch.setattr(Inbox, "poll", freezing(Inbox.poll))
    monkeypatch.setattr(inbox, "SWEEP_EVERY", 0.01)
    async with staged(platform) as stage:
        referee = await stage.client(stage.referee)
        with monkeypatch.context() as hurried:
            hurried.setattr(inbox, "SWEEP_TIMEOUT", 0.05)
            hurried.setattr(telegram, "_HOLD_SECONDS", 0)
            hurried.setattr(api, "_CONNECT_SECONDS", 0.05)
            thaw.clear()
            with pytest.raises(UnavailableError):
                await asyncio.wait_for(referee.pull(wait=True), PATIENCE / 2)
        thaw.set()
        stage.say("back")
        assert [message.text for message in await referee.hear()] == ["back"]


async def test_a_poll_that_was_abandoned_is_not_taken_for_a_second_referee(monkeypatch):
    conflicts, poll = [], Inbox.poll

    async def overtaken(*args):
        if conflicts:
            raise conflicts.pop()
        return await poll(*args)

    monkeypatch.setattr(Inbox, "poll", overtaken)
    conflict = ApiError(409, "Conflict: terminated by other getUpdates request")
    async with staged("telegram") as stage:
        referee = await stage.client(stage.referee)
        with suppress(TimeoutError):
            await asyncio.wait_for(referee.pull(wait=True), 0.001)
        await stage.local.stop()  # so that the abandoned poll itself meets no conflict
        await stage.local.start(int(stage.local.url.rpartition(":")[2]))
        conflicts.append(conflict)
        stage.say("one")
        assert [message.text for message in await referee.catch_up()] == ["one"]
        assert not conflicts
        conflicts.append(conflict)
        stage.say("two")
        with pytest.raises(RefusedError, match="Another program"):
            await referee.catch_up()
