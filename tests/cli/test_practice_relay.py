"""`arena practice --kind omegaclaw`, called at the printed address as OmegaClaw calls it."""

import asyncio
import re
import signal
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.local.telegram.state import gateway_name
from arena.cli.local import PRACTICE_TOKEN
from tests.support.command_line import finish, start

KEY = "sk-builders-own-key"
CHAT = "/anthropic/chat/completions"


class Practice:
    def __init__(self, printed, session):
        line = re.search(r"^sh run.sh run.metta (.*)", printed, re.MULTILINE)[1]
        self.settings = dict(pair.split("=") for pair in line.split())
        self.printed, self._session = printed, session

    async def call(self, path, body=None, root=None):
        address = (root or self.settings["GATEWAY_URL"]) + path
        method, headers = "POST" if body else "GET", {"Authorization": "Bearer proxy"}
        async with self._session.request(method, address, json=body, headers=headers) as reply:
            is_json = reply.content_type == "application/json"
            return reply.status, await reply.json() if is_json else None


@asynccontextmanager
async def practising(folder, *options, **settings):
    ports = ("--api-port", 0, "--port", 0, "--events", "syllogism")
    process = await start(folder, "practice", "--kind", "omegaclaw", *ports, *options, **settings)
    try:
        printed = (await asyncio.wait_for(process.stdout.readuntil(b"Waiting"), 100)).decode()
        async with aiohttp.ClientSession() as session:
            yield (practice := Practice(printed, session))
    finally:
        process.send_signal(signal.SIGINT)
        outcome = await finish(process)
    practice.printed += outcome.out + outcome.err


async def test_model_calls_reach_the_one_endpoint_with_its_key_which_is_shown_nowhere(tmp_path):
    seen = []

    async def endpoint(request):
        body = await request.json()
        seen.append((request.path, request.headers["Authorization"]))
        if status := body.get("fail"):
            return web.Response(status=status, text=f"No: {KEY}", headers={"Location": "/v1/moved"})
        return web.json_response({"asked": body, "filler": "0" * 2_000_000})

    app = web.Application()
    app.router.add_post("/v1/{call:.*}", endpoint)
    async with (
        TestServer(app) as model,
        practising(tmp_path, "--model-url", model.make_url("/v1/"), ARENA_BOT_KEY=KEY) as practice,
    ):
        assert await practice.call("/auth/status") == (200, {"enabled": False})
        assert practice.settings["commchannel"] == "telegram"
        _, room = await practice.call(
            f"/telegram/getChat?chat_id={practice.settings['TG_CHAT_ID']}"
        )
        assert room["result"]["title"] == "Practice"

        for path in (CHAT, "/openai/responses", "/openai/embeddings"):
            status, reply = await practice.call(path, {"input": "é"})
            assert (status, reply["asked"]) == (200, {"input": "é"})
        for failure, passed_on in ((401, 401), (401, 401), (429, 429), (307, 502)):
            status, reply = await practice.call(CHAT, {"fail": failure})
            assert status == passed_on
            assert KEY not in reply["error"]["message"]

        assert (await practice.call("/openai/files", {"a": 1}))[0] == 404
        # This is the address that the public practice token alone would give.
        guessed = re.sub(
            r"\w+$", gateway_name(PRACTICE_TOKEN, ""), practice.settings["GATEWAY_URL"]
        )
        assert (await practice.call(CHAT, {"a": 1}, guessed))[0] == 401

    calls = ["chat/completions", "responses", "embeddings", *["chat/completions"] * 4]
    assert seen == [(f"/v1/{call}", f"Bearer {KEY}") for call in calls]
    assert practice.printed.count("answered 401. Check ARENA_BOT_KEY") == 1
    assert KEY not in practice.printed
    assert not [file for file in tmp_path.iterdir() if KEY.encode() in file.read_bytes()]


async def test_without_an_endpoint_the_builder_is_told_how_to_name_one(tmp_path):
    async with practising(tmp_path) as practice:
        status, reply = await practice.call(CHAT, {"model": "any"})
    assert status == 400
    assert "--model-url" in reply["error"]["message"]
    assert "--model-url" in practice.printed
