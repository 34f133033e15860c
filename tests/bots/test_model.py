import asyncio
import os
import sys
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from adapters.chat import Author
from adapters.local.telegram import LocalTelegram
from adapters.telegram import TelegramChat
from arena.bots.client import hear
from arena.bots.model import ModelResponder
from arena.model_client import ModelError, SettingNames, model_client
from tests.support.platforms import PATIENCE, Client

ME = Author("7", "@small_bot", "Small", is_bot=True)
KEY = "sk-not-a-real-key"
HELLO = [{"role": "user", "content": "Hello"}]


def says(content):
    return web.json_response({"choices": [{"message": {"role": "assistant", "content": content}}]})


def chose(**choice):
    return web.json_response({"choices": [choice]})


def refuses(status, text=""):
    return web.Response(status=status, text=text, headers={"Retry-After": "0"})


class Model:
    """A loopback endpoint, and a responder that uses it."""

    def __init__(self, answer):
        self.answer = answer
        self.bodies, self.requests, self.complaints = [], [], []

    async def complete(self, request):
        self.requests.append(request)
        self.bodies.append(await request.json())
        return self.answer(self.bodies[-1])

    async def reply(self, text):
        return await self.responder.reply(hear(text, ME))

    def remembered(self):
        return [turn["content"] for turn in self.bodies[-1]["messages"][1:]]


@asynccontextmanager
async def serving(answer, url="http://{}/v1", memory=1000, root="/v1"):
    model, app = Model(answer), web.Application()
    app.router.add_post(f"{root}/chat/completions", model.complete)
    async with Server(app) as server:
        model.url = url.format(f"{server.host}:{server.port}")
        names = SettingNames("URL", "MODEL", "KEY", "LIMIT")
        async with model_client(model.url, "small", KEY, names, PATIENCE) as model.endpoint:
            model.responder = ModelResponder(
                model.endpoint, 50, ME, memory, model.complaints.append
            )
            yield model


@pytest.mark.parametrize(
    "url", ["http://{}", "http://{}/v1/", "http://{}/v1/chat/completions", "{}", "http://{}/v1?v=2"]
)
async def test_an_address_works_as_people_paste_it(url):
    async with serving(lambda _: says("Hi"), url) as model:
        assert await model.endpoint.complete(HELLO, 50) == "Hi"
    assert model.bodies == [{"model": "small", "messages": HELLO, "max_tokens": 50}]
    assert model.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert model.requests[0].query_string == url.partition("?")[2]


async def test_an_endpoint_may_serve_at_its_root():
    async with serving(lambda _: says("Hi"), "http://{}", root="") as model:
        assert await model.endpoint.complete(HELLO) == "Hi"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (" Canberra.\n", "Canberra."),
        ("<think>Sydney?</think>\nCanberra.", "Canberra."),
        ("Sydney?</think>Canberra.", "Canberra."),
        ("<think>Sydney, or perhaps", None),
        ([{"type": "thinking"}, {"type": "text", "text": "Canberra."}], "Canberra."),
        ("NO_REPLY", None),
        ("**NO_REPLY**", None),
        ("NO_REPLY, as this is not for me.", None),
        (None, None),
    ],
)
async def test_only_the_words_of_the_answer_are_said(content, said):
    async with serving(lambda _: says(content)) as model:
        assert await model.reply("The capital of Australia?") == said


async def test_the_model_is_told_its_name_and_sees_only_its_own_question():
    async with serving(lambda _: says("4")) as model:
        assert await model.reply("Big (@big_bot) [K2]: 9 + 9?") is None
        await model.reply("Big (@big_bot) [K3]: 1 + 1?\n\nSmall (@small_bot) [K4]: 2 + 2?")
    assert len(model.bodies) == 1
    assert "Small (@small_bot)" in model.bodies[0]["messages"][0]["content"]
    assert model.remembered() == ["2 + 2?"]


async def test_the_oldest_exchanges_are_forgotten_first():
    async with serving(lambda _: says("ok"), memory=12) as model:
        for text in ("one", "two", "three"):
            await model.reply(text)
        assert model.remembered() == ["two", "ok", "three"]
        await model.reply("longer than the whole memory")
        assert model.remembered() == ["longer than the whole memory"]


async def test_a_full_context_costs_old_turns_and_not_the_answer():
    async with serving(lambda b: refuses(400) if len(b["messages"]) > 6 else says("ok")) as model:
        assert [await model.reply(f"cue {n}") for n in range(4)] == ["ok"] * 4
    assert model.remembered() == ["cue 2", "ok", "cue 3"]
    assert not model.complaints


async def test_a_refused_message_costs_no_memory():
    def answer(body):
        return refuses(400, "filtered") if body["messages"][-1]["content"] == "rude" else says("ok")

    async with serving(answer) as model:
        assert [await model.reply(text) for text in ("one", "rude", "two")] == ["ok", None, "ok"]
    assert model.remembered() == ["one", "ok", "rude", "NO_REPLY", "two"]
    assert ["answered 400 (filtered)" in text for text in model.complaints] == [True]


async def test_a_busy_endpoint_gets_three_tries():
    replies = iter([refuses(429), refuses(529), says("ok"), *(refuses(502) for _ in range(3))])
    async with serving(lambda _: next(replies)) as model:
        assert [await model.reply(text) for text in ("one", "two")] == ["ok", None]
    assert (len(model.bodies), len(model.complaints)) == (6, 1)


async def test_the_limit_takes_the_name_that_the_endpoint_wants():
    def answer(body):
        return refuses(400, "Use 'max_completion_tokens'.") if "max_tokens" in body else says("Hi")

    async with serving(answer) as model:
        assert await model.endpoint.complete(HELLO, 50) == "Hi"
    assert model.bodies[-1]["max_completion_tokens"] == 50


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (lambda _: refuses(401, f"{KEY[:9]}*** is wrong"), "answered 401. Check KEY."),
        (lambda _: refuses(404, f"None\nfor {KEY}"), "404 (None for [key]). Check URL and MODEL."),
        (lambda _: web.Response(text="<html>"), "not a chat completion"),
        (lambda _: web.json_response([]), "not a chat completion"),
        (lambda _: says(["Hi"]), "not a chat completion"),
        (lambda _: chose(message={}, finish_reason="length"), "thinking. Raise LIMIT."),
        (lambda _: refuses(400, "Could not finish the message"), "thinking. Raise LIMIT."),
        (lambda _: chose(message={"content": None, "refusal": "No."}), "refused to answer (No.)"),
        (lambda _: web.json_response({"error": {"code": 402, "message": "Pay."}}), "Pay."),
    ],
)
async def test_an_error_gives_the_cause_and_never_the_key(answer, error):
    async with serving(answer) as model:
        with pytest.raises(ModelError) as raised:
            await model.endpoint.complete(HELLO)
    assert error in str(raised.value)
    assert KEY[:9] not in str(raised.value)


async def test_arena_bot_starts_with_a_thinking_model_and_answers_with_its_tag(
    tmp_path,
):
    server = LocalTelegram(speed=100)
    await server.start()
    room = server.add_room("Games")
    referee, bot = (server.add_bot(f"@{name}_bot", name) for name in ("referee", "small"))
    for account in (referee, bot):
        server.join(room, account, admin=True)
    client = Client(TelegramChat(referee.token, server.url), [room])
    await client.chat.open()
    env = {**os.environ, "ARENA_BOT_TOKEN": bot.token, "ARENA_TELEGRAM_API_URL": server.url}

    def thinks_first(body):
        if body["max_tokens"] < 100:
            return chose(message={"role": "assistant"}, finish_reason="length")
        return says(body["messages"][-1]["content"].upper())

    async with serving(thinks_first) as model:
        command = ("-m", "arena", "bot", "--url", model.url, "--model", "small")
        process = await asyncio.create_subprocess_exec(
            sys.executable, *command, env=env, cwd=tmp_path
        )
        try:
            await asyncio.wait_for(server.wait_online(bot), 3 * PATIENCE)
            cue = await client.send("Small (@small_bot) [K7]: hi\n\nStart your reply with [K7].")
            (answer,) = await client.hear()
        finally:
            process.kill()
            await process.wait()
            await client.chat.close()
            await server.stop()
    assert (answer.text, answer.reply_to) == ("[K7] HI", cue)
