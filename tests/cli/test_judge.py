# ruff: noqa: F811
import asyncio
import csv
import re
from contextlib import asynccontextmanager
from functools import partial

import aiohttp
import pytest

from arena.log.store import open_store
from arena.organiser.judges import Judges
from arena.web.server import listen
from tests.support.command_line import arena, start
from tests.support.judging import log, panel, score_all  # noqa: F401


@pytest.fixture
def news(monkeypatch):
    """The tournaments of which the group would be told."""
    told = []

    async def note(_, journal):
        told.append(journal.tournament)

    for module in ("judge", "wiring"):
        monkeypatch.setattr(f"arena.cli.{module}.post_news_of", note)
    return told


@pytest.fixture
def command(tmp_path):
    return partial(arena, tmp_path, "judge")


@asynccontextmanager
async def serving(folder, **settings):
    """The real command in a process of its own, and what it printed at the start."""
    process = await start(folder, "judge", "--port", 0, **settings)
    try:
        yield process, (await process.stdout.readuntil(b"loses nothing.")).decode()
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def test_three_judges_reach_a_final_result_in_the_browser(panel, browser, tmp_path):
    async with serving(tmp_path) as (process, opening):
        links = re.findall(r"http://127\.0\.0\.1:\d+/judge/\w+", opening)
        page = await browser.open("about:blank", reduced_motion="reduce")
        for link, watched, keys in zip(links, ("No", "No", "Yes"), ("1", "3", "4"), strict=True):
            await page.goto(link)
            await page.check(f"[name=watched][value={watched}]")
            await page.check("[name=owns_agent][value=No]")
            await page.get_by_text("Start judging").click()
            await page.keyboard.type(keys * 10)
            if link != links[-1]:
                await page.get_by_text("All cards scored").wait_for()
                await page.get_by_text("Saved", exact=True).wait_for()
        await page.click("#finish")
        await page.get_by_text("The result is final").wait_for()
        ending = (await asyncio.wait_for(process.stdout.read(), 30)).decode()
        assert await process.wait() == 0
    assert re.search(r"Tournament 1 \(final.*not blind.*alpha.*0, 4, 6", ending, re.DOTALL)
    await panel.journal.catch_up()
    assert {panel.sheet.count(mark).value for mark in panel.sheet.cards()} == {4}


@pytest.fixture
async def judges(panel, tmp_path):
    async with open_store(tmp_path / "arena.db") as store:
        yield Judges(store)


async def test_running_it_again_keeps_links_and_work(panel, judges, tmp_path):
    await judges.new_season_link("1", "Ann")
    secret = (await judges.new_tournament_links(1, "23"))["2"]
    await score_all(panel, "2", 1)
    async with (
        serving(tmp_path, ARENA_PUBLIC_URL="https://games.example/claw/") as (_, opening),
        aiohttp.ClientSession() as session,
    ):
        assert opening.count("still works, at https://games.example/claw/judge/") == 2
        assert "Judge 1: Ann has a link for the season" in opening
        port = re.search(r"Listening on 127\.0\.0\.1, port (\d+)", opening)[1]
        async with session.get(f"http://127.0.0.1:{port}/judge/{secret}/1/cards") as response:
            assert [card["level"] for card in (await response.json())["cards"]] == [1] * 10


async def test_a_busy_port_costs_no_link(judges, command):
    secret = (await judges.new_tournament_links(1, "1"))["1"]
    with listen("127.0.0.1", 0) as taken:
        assert (await command("--new-links", "--port", taken.getsockname()[1])).refused("in use")
    assert (await judges.seat_of(secret)).judge == "1"


async def test_beside_a_server_at_the_public_address_it_takes_its_own_port(
    panel, command, monkeypatch
):
    monkeypatch.setattr("arena.cli.judge.OWN_PORT", 0)
    monkeypatch.setattr("arena.cli.judge.LINGER", 0)
    monkeypatch.setattr("arena.cli.judge._follow", lambda _: asyncio.sleep(0))
    with listen("127.0.0.1", 0) as taken:
        monkeypatch.setattr("arena.cli.judge.USUAL_PORT", taken.getsockname()[1])
        outcome = await command(ARENA_PUBLIC_URL="https://games.example")
    assert "is taken" in outcome.out + outcome.err
    assert len(re.findall(r"https://games.example/judge/\w+", outcome.out)) == 3


async def test_one_sheet_and_closing_make_the_results_final(panel, command, tmp_path, news):
    name = re.search(r"\S+judge-3\.csv", (await command("--sheets", "out")).out)[0]
    with (tmp_path / name).open(encoding="utf-8-sig") as file:
        ids = [row["card"] for row in csv.DictReader(file)]
    rows = (f"{card};{'no' if n < 2 else 'B'}" for n, card in enumerate(ids))
    (tmp_path / "back.csv").write_text("\n".join(("card;score", *rows)))
    assert "Judge 2: 0 of 10. Judge 3: 10 of 10." in (await command("--import", "back.csv")).out
    assert news == []
    assert "fewer than three verdicts on 10 of 10" in (await command("1", "--close")).out
    assert "Tournament 1 (final" in (await command()).out
    assert news == [1]
    assert (await command("--import", "back.csv")).refused("is closed")


async def test_the_model_judge_needs_its_settings(panel, command):
    assert (await command("--model", "--close")).refused("Set ARENA_JUDGE_URL")
    await panel.journal.catch_up()
    assert panel.sheet.provisional
