import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.chat import ChatError
from tests.support.platforms import staged


async def test_clients_of_two_servers_share_a_process(stage, referee):
    async with staged("discord") as second:
        other = await second.client(second.referee)
        await referee.send("first")
        await other.send("second")
        assert (stage.texts(), second.texts()) == (["first"], ["second"])


@pytest.mark.parametrize("path", ["/", "/api", "/api/v10/"])
async def test_settings_work_as_people_paste_them(stage, path):
    chat = stage.chat(f" Bot {stage.referee.token}\r\n", stage.local.url + path)
    assert await chat.open() == stage.referee.author


async def test_signing_in_rides_out_a_fault(stage):
    stage.local.faults(stage.referee).next.extend(["server_error", "drop_before"])
    assert await stage.chat(stage.referee.token).open() == stage.referee.author


@pytest.mark.parametrize("status", [200, 404])
async def test_another_kind_of_server_is_named_as_the_cause(stage, status, monkeypatch):
    monkeypatch.setattr("adapters.discord.connection._RETRY_PAUSES", (0, 0, 0))

    async def page(_request):
        return web.Response(text="<html>Hello</html>", status=status)

    app = web.Application()
    app.router.add_get("/{path:.*}", page)
    async with TestServer(app) as server:
        with pytest.raises(ChatError, match="API URL"):
            await stage.chat(stage.referee.token, str(server.make_url("/"))).open()


async def test_an_address_without_a_scheme_is_refused(stage):
    with pytest.raises(ChatError, match="API URL"):
        await stage.chat(stage.referee.token, stage.local.url.removeprefix("http://")).open()
