import asyncio
import logging
import traceback

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.chat import ChatError, InDoubtError, RefusedError, UnavailableError


@pytest.mark.parametrize("token", ["", "1003:wrong", "no token/at all", "1003:é\n"])
async def test_a_wrong_token_names_where_to_get_one(group, token):
    with pytest.raises(RefusedError, match="BotFather"):
        await group.connect(token)


async def test_settings_work_as_people_paste_them(group):
    chat = await group.connect(f" bot{group.referee.token}\r\n", f"{group.server.url}/bot")
    assert (await chat.room(f" {group.room} ")).id == group.room


@pytest.mark.parametrize("room", ["-100999", "Arena", "@nowhere", "1/x"])
async def test_a_missing_chat_says_to_add_the_bot(group, room):
    with pytest.raises(RefusedError, match="Add the bot to the group"):
        await group.chat.room(room)


@pytest.mark.parametrize(("act", "fix"), [("leave", "Add it again"), ("mute", "Make it an admin")])
async def test_lost_rights_name_their_fix(group, act, fix):
    getattr(group.server, act)(group.room, group.referee)
    with pytest.raises(RefusedError, match=fix):
        await group.chat.send(group.room, "hello", nonce="n")


async def test_a_second_poller_is_named(group):
    other = await group.connect(group.agent.token)
    cursor = (await other.pull(None, [], wait=False)).cursor

    async def intrude():
        while True:
            await group.call(group.agent, "getUpdates")

    intruder = asyncio.create_task(intrude())
    with pytest.raises(RefusedError, match="Another program is polling"):
        await other.pull(cursor, [], wait=True)
    intruder.cancel()


async def test_a_webhook_is_named(group):
    await group.call(group.referee, "setWebhook", url=group.server.url)
    with pytest.raises(RefusedError, match="deleteWebhook"):
        await group.news()


@pytest.mark.parametrize(
    ("fault", "error", "posts"),
    [
        ("rate_limit", UnavailableError, 0),
        ("server_error", InDoubtError, 0),
        ("drop_before", InDoubtError, 0),
        ("drop_after", InDoubtError, 1),
    ],
)
async def test_only_a_send_leaves_doubt(group, fault, error, posts):
    faults = group.server.faults(group.referee)
    faults.next = [fault]
    with pytest.raises(error):
        await group.chat.send(group.room, "hello", nonce="n")
    assert len(group.server.history(group.room)) == posts
    faults.next = [fault]
    with pytest.raises(UnavailableError):
        await group.news()


@pytest.mark.parametrize("address", ["localhost", "ftp://127.0.0.1", "{url}/elsewhere"])
async def test_a_wrong_address_names_its_setting(group, address):
    with pytest.raises(RefusedError, match="ARENA_TELEGRAM_API_URL"):
        await group.connect(group.referee.token, address.format(url=group.server.url))


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, "<p>A page</p>"),
        (200, "[]"),
        (200, '{"result": 5}'),
        (400, '{"description": "no PATH"}'),
        (404, "no PATH"),
        (429, "slow down"),
        (503, "no PATH"),
    ],
)
async def test_another_kind_of_server_is_a_chat_error_without_the_token(group, status, body):
    async def reply(request):
        return web.Response(status=status, text=body.replace("PATH", request.path))

    app = web.Application()
    app.router.add_post("/{path:.*}", reply)
    async with TestServer(app) as server:
        with pytest.raises(ChatError) as caught:
            await group.connect(group.referee.token, str(server.make_url("")))
    assert group.referee.token not in "".join(traceback.format_exception(caught.value))


async def test_the_token_is_in_no_log_or_error(group, caplog):
    caplog.set_level(logging.DEBUG)
    agent = await group.connect(group.agent.token)
    await agent.send_file(group.room, "a.py", b"x = 1", nonce="n")
    assert (await group.news())[0].attachments[0].text == "x = 1"
    await group.server.stop()
    with pytest.raises(UnavailableError, match="Check the connection") as caught:
        await group.news()
    shown, error = [caplog.text], caught.value
    while error:
        shown.append(repr(error))
        error = error.__context__
    assert "getFile" in caplog.text
    assert not any(bot.token in "".join(shown) for bot in (group.agent, group.referee))
