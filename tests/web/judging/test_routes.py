import json

import aiohttp
import pytest

from arena.organiser.amending import dispute
from arena.scoring import JUDGES
from tests.support.judging import giveaways_in, score_all, values_of

NEITHER = {"watched": False, "owns_agent": False}


@pytest.fixture
async def call():
    async with aiohttp.ClientSession() as session:

        async def calling(url, body=None):
            async with session.request("POST" if body else "GET", url, json=body) as response:
                return response.status, await response.text()

        yield calling


def choice(panel, judge, /, **changes):
    return {"card": next(iter(panel.deck(judge).cards)), "level": 1, **changes}


async def test_a_judge_is_sent_no_name_no_score_and_no_other_verdict(panel, links, call):
    before = await call(f"{links['1']}/cards")
    await score_all(panel, "2", 3)
    marks = panel.sheet.cards()
    await panel.journal.append(*(m.model_copy(update={"value": 1, "reason": "?"}) for m in marks))
    assert await call(f"{links['1']}/cards") == before
    folder = links["1"].rpartition("/")[0]
    pages = [links["1"], f"{links['1']}/", *(f"{folder}/static/judge.{x}" for x in ("js", "css"))]
    for status, text in (before, *[await call(url) for url in pages]):
        assert status == 200
        assert giveaways_in(text.replace("grid-", "")) == []


async def test_without_a_link_nothing_is_read_or_written(panel, links, call):
    await score_all(panel, "1", 0)
    await panel.invite(renew=True)
    root, length = links["1"].partition("/judge/")[0], len(panel.journal.entries)
    for link in (links["1"], f"{root}/judge/1", f"{root}/judge/ü"):
        assert (await call(f"{link}/cards"))[0] == 403
        assert (await call(f"{link}/declaration", {**NEITHER, "watched": True}))[0] == 403
        assert (await call(f"{link}/verdict", choice(panel, "1")))[0] == 403
    assert [(await call(root + path))[0] for path in ("/", "/1", "/stream")] == [403, 404, 404]
    assert len(panel.journal.entries) == length


async def test_a_verdict_needs_a_declaration_an_own_card_a_level_and_open_judging(
    panel, links, call
):
    url = f"{links['1']}/verdict"
    assert (await call(url, choice(panel, "1")))[0] == 409
    assert (await call(f"{links['1']}/declaration", NEITHER))[0] == 204
    for body, status in (
        (choice(panel, "2"), 409),
        (choice(panel, "1", level=4), 409),
        (choice(panel, "1", level=-1), 400),
        (choice(panel, "1", judge="2"), 400),
        (choice(panel, "1", comment="x" * 1001), 400),
        (choice(panel, "1", comment="x" * 20_000), 413),
        ("text", 400),
    ):
        assert (await call(url, body))[0] == status
    assert panel.progress("1") == (0, 10)
    assert (await call(url, choice(panel, "1")))[0] == 204
    await panel.close()
    status, why = await call(url, choice(panel, "1", level=3))
    assert (status, "is final" in why) == (409, True)
    assert values_of(panel, "1") == [2, *[None] * 9]


async def test_after_a_dispute_an_old_page_reaches_no_card(panel, links, call):
    for judge in JUDGES:
        await score_all(panel, judge, 1)
    old_ids = list(panel.deck("1").cards)
    await dispute(panel.journal, panel.sheet.cards()[:1], "Ann", "Look again.")
    length = len(panel.journal.entries)
    for card in old_ids:
        assert (await call(f"{links['1']}/verdict", {"card": card, "level": 3}))[0] == 409
    assert len(panel.journal.entries) == length
    (shown,) = json.loads((await call(f"{links['1']}/cards"))[1])["cards"]
    assert (shown["dispute"], shown["level"]) == ("Look again.", None)
    assert (await call(f"{links['1']}/verdict", {"card": shown["id"], "level": 0}))[0] == 204
