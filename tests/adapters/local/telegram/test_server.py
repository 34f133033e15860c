import asyncio
from types import SimpleNamespace

import aiohttp
import pytest

from adapters.chat import UnavailableError
from adapters.local.telegram import LocalTelegram, state
from tests.support.telegram import telegram_group


async def test_every_encoding_and_the_tokenless_address(group):
    url = group.address(group.agent, "SENDmessage")
    gateway = f"{group.server.add_gateway(group.agent, relay=None)}/telegram/sendMessage"
    fields = {"chat_id": group.room, "text": "é & 🦀"}
    for request in (
        group.session.get(url, params=fields),
        group.session.post(url, data=fields),
        group.session.post(url, json=fields),
        group.session.post(url, data=aiohttp.FormData(fields, default_to_multipart=True)),
        group.session.post(gateway, data=fields),
    ):
        async with request as response:
            assert response.status == 200
    heard = [(message.author, message.text) for message in await group.news()]
    assert heard == [(group.agent.author, "é & 🦀")] * 5
    assert group.agent.token not in gateway


@pytest.mark.parametrize(
    ("method", "params", "error"),
    [
        ("sendDice", {}, "method not found"),
        ("sendMessage", {"text": "a", "chat_id": ""}, "chat_id is empty"),
        ("sendMessage", {"text": "a", "reply_to_message_id": 1}, "to be replied not found"),
        ("sendMessage", {"text": "a", "message_thread_id": 1}, "thread not found"),
        ("sendMessage", {"text": "a", "reply_parameters": "{"}, "can't parse reply parameters"),
        ("sendMessage", {"text": "a", "entities": [{}]}, "can't parse MessageEntity"),
        ("sendDocument", {"document": "x"}, "no document"),
        ("editMessageText", {"text": "b"}, "can't be edited"),
        ("deleteMessage", {}, "can't be deleted"),
        ("setMyCommands", {"commands": [{"command": "Roll call"}]}, "BOT_COMMAND_INVALID"),
        ("getChat", {"chat_id": "@olga"}, "chat not found"),
    ],
)
async def test_refusals(group, method, params, error):
    cue = await group.chat.send(group.room, "cue", nonce="n")
    assert error in (await group.call(group.agent, method, message_id=cue, **params))["description"]


@pytest.mark.parametrize("speed", [1, 30])
async def test_the_rate_limit_follows_the_speed(speed, monkeypatch):
    async with telegram_group(speed=speed) as group:
        clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
        monkeypatch.setattr(state, "time", clock)
        for n in range(25):
            clock.now += group.chat.limits.gap / speed
            await group.chat.send(group.room, f"paced {n}", nonce="n")
        clock.now = 1000.0
        for n in range(20):
            await group.chat.send(group.room, f"burst {n}", nonce="n")
        with pytest.raises(UnavailableError) as caught:
            await group.chat.send(group.room, "too many", nonce="n")
        assert caught.value.retry_after == 60 / speed
        assert await group.post(group.agent, "another bot has its own allowance")
        clock.now += caught.value.retry_after
        assert await group.chat.send(group.room, "again", nonce="n")


async def test_a_poller_that_hangs_does_not_block_its_successor(group):
    bot = group.server.add_bot("@new_bot", "New")
    stuck = asyncio.create_task(group.call(bot, "getUpdates", timeout=50))
    await group.server.wait_online(bot)
    successor = asyncio.create_task(group.call(bot, "getUpdates", timeout=50))
    assert (await stuck)["error_code"] == 409
    group.server.join(group.room, bot)
    assert "my_chat_member" in (await successor)["result"][0]


async def test_a_late_update_keeps_its_place_and_a_repeat_its_key():
    async with telegram_group(speed=50) as group:
        group.server.faults(group.referee).next = ["late", "repeat"]
        for text in ("one", "two"):
            group.server.say(group.room, group.owner, text)
        news = await group.news(wait=True)
        assert [message.text for message in news] == ["one", "two"]
        assert await group.news() == news[:1]
        assert await group.news() == []


def test_ids_are_the_same_on_every_run_and_may_be_chosen():
    server = LocalTelegram()
    assert server.add_room("Arena") == "-1001234567890"
    assert server.add_bot("@a_bot", "A").author.id == "1001"
    assert server.add_bot("@b_bot", "B").token.startswith("1002:")
    assert server.add_bot("@c_bot", "C", token="77:fixed").author.id == "77"
    assert server.add_person("@d", "D").author.id == "1003"
    with pytest.raises(ValueError, match="is taken"):
        server.add_bot("@A_Bot", "Twin")
