import asyncio
import json

import aiohttp
import pytest

from arena.log.entries import JudgeInvited
from arena.organiser.amending import dispute
from arena.organiser.judges import judge_link
from arena.organiser.links import hash_of
from arena.records import find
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
    return {"card": next(iter(panel.deck(judge).cards)), "level": 1, "points": "2", **changes}


async def test_a_judge_is_sent_no_name_no_score_and_no_other_verdict(panel, links, call):
    before = await call(f"{links['1']}/cards")
    await score_all(panel, "2", 3)
    marks = panel.sheet.cards()
    await panel.journal.append(*(m.model_copy(update={"value": 1, "reason": "?"}) for m in marks))
    assert await call(f"{links['1']}/cards") == before
    folder, secret, _ = links["1"].rsplit("/", 2)
    pages = [
        links["1"],
        f"{folder}/{secret}/",
        *(f"{folder}/static/judge.{x}" for x in ("js", "css")),
    ]
    for status, text in (before, *[await call(url) for url in pages]):
        assert status == 200
        assert giveaways_in(text.replace("grid-", "")) == []


async def test_without_a_link_nothing_is_read_or_written(panel, judges, links, call):
    await score_all(panel, "1", 0)
    await judges.new_season_link("1", "")
    root, length = links["1"].partition("/judge/")[0], len(panel.journal.entries)
    for link in (links["1"], f"{root}/judge/1/1", f"{root}/judge/ü/1"):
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
        (choice(panel, "1", level=4, points=None), 409),
        (choice(panel, "1", points=None), 409),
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
    assert (status, "is final" in why) == (410, True)
    assert values_of(panel, "1") == [2, *[None] * 9]


async def test_after_a_dispute_an_old_page_reaches_no_card(store, panel, links, call):
    for judge in JUDGES:
        await score_all(panel, judge, 1)
    old_ids = list(panel.deck("1").cards)
    await dispute(await find(store, 1), panel.sheet.cards()[:1], "Ann", "Look again.")
    await panel.journal.catch_up()
    length = len(panel.journal.entries)
    (shown,) = json.loads((await call(f"{links['1']}/cards"))[1])["cards"]
    assert (shown["dispute"], shown["level"]) == ("Look again.", None)
    url, chosen = f"{links['1']}/verdict", {"level": 0, "points": shown["levels"][0]["points"]}
    for card in old_ids:
        assert (await call(url, {"card": card, **chosen}))[0] == 409
    assert len(panel.journal.entries) == length
    assert (await call(url, {"card": shown["id"], **chosen}))[0] == 204


def again(log, **changes):
    return [log[0].model_copy(update={"uuid": str(changes), **changes}), *log[1:]]


async def test_one_link_lists_what_waits_in_every_real_tournament(
    store, log, judges, panel, root, call
):
    link = judge_link(root, await judges.new_season_link("2", "<b>Ben</b>"))
    await store.create(again(log))
    await store.create(again(log, purpose="demo"))
    await store.create(again(log[:-30], pack="in play"))
    await score_all(panel, "2", 0)
    listed = (await call(link))[1]
    assert [f"Tournament {n}" in listed for n in (1, 2, 3, 4)] == [True, True, False, False]
    assert "You are done" in listed
    assert "0 of 10 scored" in listed
    assert "&lt;b&gt;Ben" in listed
    assert [(await call(f"{link}/{n}/cards"))[0] for n in range(1, 6)] == [200, 200, 403, 409, 403]

    await panel.close()
    assert "Tournament 1" not in (await call(link))[1]
    await dispute(await find(store, 1), panel.sheet.cards()[:1], "Ann", "Look again.")
    await panel.journal.catch_up()
    assert "Reopened" in (await call(link))[1]
    assert link.rpartition("/")[2] not in "".join(await store.lines(0))


async def test_of_two_links_to_a_seat_only_the_newer_works(store, log, judges, panel, root, call):
    await store.create(again(log))
    released = "0123456789abcdef" * 2  # as version 0.1.0 made them
    await panel.journal.append(JudgeInvited(judge="1", link_hash=hash_of(released)))

    async def opens(secret):
        return [(await call(f"{root}/judge/{secret}/{n}/cards"))[0] == 200 for n in (1, 2)]

    assert await opens(released) == [True, False]
    assert "Judge 1 · Tournament 1" in (await call(judge_link(root, released)))[1]
    season = await judges.new_season_link("1", "Ann")
    assert (await opens(released), await opens(season)) == ([False, False], [True, True])
    stand_in = (await judges.new_tournament_links(1, "1"))["1"]
    assert (await opens(stand_in), await opens(season)) == ([True, False], [False, True])


async def test_of_two_last_verdicts_at_once_one_must_be_confirmed(panel, links, call):
    await score_all(panel, "3", 0)
    for judge in "12":
        entries = panel.declaration(judge, **NEITHER)
        for card in list(panel.deck(judge).cards.values())[1:]:
            entries += panel.verdicts(judge, card, 0, "")
        await panel.record(entries)
    sent = [call(f"{links[judge]}/verdict", choice(panel, judge)) for judge in "12"]
    statuses = [status for status, _ in await asyncio.gather(*sent)]
    assert sorted(statuses) == [204, 428]
    assert panel.sheet.provisional
    last = "12"[statuses.index(428)]
    assert (await call(f"{links[last]}/verdict", choice(panel, last, confirmed=True)))[0] == 204
    assert not panel.sheet.provisional
