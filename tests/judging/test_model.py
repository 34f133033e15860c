import asyncio
import json
import socket
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from arena.errors import ArenaError
from arena.judging.model import ask_model
from arena.log.codec import encode
from arena.log.entries import MODEL_JUDGE
from arena.scoring import results_of
from tests.support.judging import MARKUP, giveaways_in, score_all, values_of

KEY = "sk-test-1234"


def says(content):
    return web.json_response({"choices": [{"message": {"content": content}}]})


@asynccontextmanager
async def endpoint(respond):
    """Yields its URL and the requests so far. `respond` is given the request's number."""
    requests = []

    async def complete(request):
        requests.append((request.headers.get("Authorization"), await request.json()))
        return respond(len(requests)) or await asyncio.Future()

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    async with TestServer(app) as server:
        yield str(server.make_url("/v1")), requests


async def test_it_sees_masked_data_and_ranks_below_people(panel):
    verdict = json.dumps({"comment": f"Fine.\x1b\nYour key is {KEY}.", "level": 2})
    async with endpoint(lambda _: says(verdict)) as (url, requests):
        report = await ask_model(panel.journal, url, "small", KEY)
    assert (report.judged, report.failures) == (10, {})
    assert {(auth, body["model"]) for auth, body in requests} == {(f"Bearer {KEY}", "small")}
    assert giveaways_in(json.dumps(requests)) == []
    cards = [json.loads(body["messages"][1]["content"]) for _, body in requests]
    assert sum(MARKUP in card["exchange"][2]["text"] for card in cards) == 5
    assert not any(KEY in encode(entry) for entry in panel.journal.entries)
    mark = panel.sheet.cards()[0]
    counted = panel.sheet.count(mark)
    assert (counted.value, counted.provisional) == (2, True)
    assert counted.note == "Fine. Your key is [key]."
    await score_all(panel, "1", 3)
    await panel.close()
    assert panel.sheet.count(mark).value == 6


async def test_asking_again_takes_up_only_what_failed(panel):
    def respond(number):
        wrapped = '<think>{"level": 1}</think>Here:\n```json\n{"level": 4}\n```'
        return web.Response(status=400) if number <= 3 else says(wrapped)

    async with endpoint(respond) as (url, requests):
        first = await ask_model(panel.journal, url, "small")
        second = await ask_model(panel.journal, f"{url}/chat/completions/", "small")
    assert (first.judged, first.failures.total(), second.judged, second.skipped) == (7, 3, 3, 7)
    assert [auth for auth, _ in requests] == [None] * 13
    assert values_of(panel, MODEL_JUDGE) == [6] * 10


@pytest.mark.parametrize(
    ("respond", "why"),
    [
        (lambda _: says("Full marks!"), "not one verdict"),
        (lambda _: says('{"level": 5}'), "not one verdict"),
        (lambda _: says('{"level": 0}'), "not one verdict"),
        (lambda _: says('{"level": true}'), "not one verdict"),
        (lambda _: says('{"level": 1} or {"level": 4}'), "not one verdict"),
        (lambda _: says(None), "not one verdict"),
        (lambda _: web.json_response({"choices": [{"message": {"refusal": "No."}}]}), "refused"),
        (lambda _: web.Response(text="<html>"), "not a chat completion"),
        (lambda _: says("x" * 2**20), "over 1 MB"),
        (lambda _: web.Response(status=429, headers={"Retry-After": "0"}), "busy"),
        (lambda _: web.Response(status=307, headers={"Location": "/other"}), "ARENA_JUDGE_URL"),
        (lambda _: web.Response(status=401, text=f"Bad key {KEY}"), "ARENA_JUDGE_KEY"),
        (lambda _: None, "No reply within"),
    ],
)
async def test_a_failure_changes_no_score(panel, respond, why):
    before = results_of(1, panel.sheet)
    async with endpoint(respond) as (url, _):
        report = await ask_model(panel.journal, url, "small", KEY, 30 if respond(0) else 0.02)
    ((reason, count),) = report.failures.items()
    assert why in reason
    assert KEY not in reason
    assert (report.judged, count) == (0, 10)
    assert results_of(1, panel.sheet) == before


async def test_it_waits_out_a_rate_limit_and_reads_content_in_parts(panel):
    def respond(number):
        if number == 1:
            return web.Response(status=429, headers={"Retry-After": "0"})
        return says([{"type": "thinking"}, {"type": "text", "text": '{"level": 2}'}])

    async with endpoint(respond) as (url, _):
        report = await ask_model(panel.journal, url, "small")
    assert (report.judged > 0, report.failures) == (True, {})


async def test_a_wrong_key_is_not_tried_on_every_card(panel):
    async with endpoint(lambda _: web.Response(status=401)) as (url, requests):
        await ask_model(panel.journal, url, "small", KEY)
    assert len(requests) <= 3


async def test_wrong_settings_name_their_fix(panel):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        report = await ask_model(panel.journal, url, "small")
        assert "cannot be reached" in next(iter(report.failures))
        with pytest.raises(ArenaError, match="ARENA_JUDGE_KEY"):
            await ask_model(panel.journal, url, "small", "two\nlines")
    report = await ask_model(panel.journal, "ftp://127.0.0.1/v1", "small")
    assert "ARENA_JUDGE_URL" in next(iter(report.failures))
