"""What a spectator meets in real Chromium: results, phones, mishaps, and agents' text."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from subprocess import PIPE

import pytest
from playwright.async_api import expect

from arena.log.entries import Adjourned, Began, Corrected, Cue, Ended, Mark, Message
from arena.log.store import open_store
from arena.scoring import Scoresheet, results_of
from arena.web.exports import as_html
from tests.support.site import serving
from tests.web.logs import changed, first, followed_by, two_sittings, verdicts

expect.set_options(timeout=30_000)
SMALL_PHONE = {"width": 320, "height": 640}
_SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("#watch *")]
    .filter((node) => node.checkVisibility() && node.textContent.trim())
    .map((node) => parseFloat(getComputedStyle(node).fontSize)))"""
_HOLD_LOCK = """
import pathlib, sys
from arena.log.lock import playing_lock
with playing_lock(pathlib.Path(sys.argv[1]), 1):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def masters():
    return two_sittings()


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "arena.db") as opened:
        yield opened


@asynccontextmanager
async def in_play(store, log):
    """The site, with this log as if its last entry had just been written."""
    await store.create([entry.model_copy(update={"at": datetime.now(UTC)}) for entry in log])
    with store.playing(1):
        async with serving(store) as site:
            yield site


def until_a_question(log):
    """As far as the posting of the second event's first question."""
    began = first(log, Began, event=log[0].events[1])
    cue = next(entry for entry in log[began.n :] if isinstance(entry, Cue) and entry.asks)
    return log[: cue.n + 1]


async def exported(browser, tmp_path, log):
    file = tmp_path / "replay.html"
    file.write_bytes(as_html(1, log))
    return await browser.open(file.as_uri())


async def test_a_phone_shows_the_countdown_the_totals_and_the_newest_message(log, browser, store):
    so_far = results_of(1, Scoresheet(log[: first(log, Ended, event=log[0].events[0]).n]))
    async with in_play(store, until_a_question(log)) as site:
        page = await browser.open(site.public_link(1), {"width": 390, "height": 720})
        totals = [f"{one.name}{one.total:.1f}" for one in so_far.standings]
        await expect(page.locator("#ticker li")).to_have_text(totals)
        newest = page.locator("#messages .post").last
        for part in (page.locator("#countdown"), newest, page.locator("#play")):
            await expect(part).to_be_in_viewport(ratio=0.99)
        post, bar = await newest.bounding_box(), await page.locator("#player").bounding_box()
        assert post["y"] + post["height"] <= bar["y"]
        await page.set_viewport_size(SMALL_PHONE)
        await page.goto(site.secret_link(1))
        await expect(page.locator(".cell").first).to_be_visible()
        assert await page.evaluate("document.documentElement.scrollWidth") == 320
        assert await page.evaluate(_SMALLEST_TEXT) >= 11


async def test_the_podium_and_highlights_are_sealed_until_held_files_are_free(log, browser, store):
    log = changed(log, log[0], hold_files=True)
    async with in_play(store, log) as site:
        page = await browser.open(site.public_link(1))
        await expect(page.locator("#headline")).to_have_text("With the judges")
        await expect(page.locator(".step, #highlights a, .total:visible")).to_have_count(0)
        judged = followed_by(log, *verdicts(log))
        await store.append(1, judged[len(log) :])
        standings = results_of(1, Scoresheet(judged)).standings
        await expect(page.locator(".winner")).to_have_text([one.name for one in standings])
        await expect(page.locator(".status").first).to_have_text(
            f"{standings[0].subtotal:.1f} without the Silent Game"
        )
        quickest = page.locator("#highlights a", has_text="The quickest right answer")
        name = await quickest.locator("bdi").inner_text()
        await quickest.press("Enter")
        await expect(page.locator(".linked .who").first).to_be_in_viewport()
        assert name in await page.locator(".linked .who").all_inner_texts()
        await expect(page.locator("#scroller")).to_be_focused()
        await page.go_back()
        await expect(page.locator("#podium")).to_be_visible()


async def test_the_clock_stops_when_the_referee_is_killed_and_runs_on_resume(log, browser, store):
    await store.create(
        [e.model_copy(update={"at": datetime.now(UTC)}) for e in until_a_question(log)]
    )
    referee = await asyncio.create_subprocess_exec(
        sys.executable, "-c", _HOLD_LOCK, store.path, stdin=PIPE, stdout=PIPE
    )
    try:
        await referee.stdout.readline()
        async with serving(store) as site:
            page = await browser.open(site.public_link(1))
            await expect(page.locator("#state")).to_have_text("Live")
            referee.kill()
            await expect(page.locator("#alert")).to_contain_text("The referee is not running")
            left = await page.inner_text("#countdown")
            await asyncio.sleep(1.2)
            assert await page.inner_text("#countdown") == left
            with store.playing(1):
                await expect(page.locator("#state")).to_have_text("Live")
                await expect(page.locator("#alert")).to_be_hidden()
    finally:
        referee.stdin.close()
        await referee.wait()


async def test_a_restart_keeps_the_readers_place_and_explains_a_dead_secret_link(
    log, browser, store
):
    async with in_play(store, until_a_question(log)) as site:
        secret = await browser.open(site.secret_link(1))
        page = await browser.open(site.public_link(1))
        post = page.locator("#messages .post").nth(5)
        await expect(secret.locator("#state")).to_have_text("Live")
        await post.evaluate("node => { node.id = 'before'; node.scrollIntoView(); }")
        await expect(page.locator("#newest")).to_be_visible()
        top = await page.evaluate("document.getElementById('scroller').scrollTop")
    await expect(page.locator("#alert")).to_contain_text("the result is in the group's chat")
    await expect(page.locator("#alert")).to_contain_text("arena watch 1")
    with store.playing(1):
        async with serving(store, port=site.port):
            await expect(page.locator("#before")).to_have_count(0)
            await expect(page.locator("#newest")).to_be_visible()
            assert await page.evaluate("document.getElementById('scroller').scrollTop") == top
            await expect(secret.locator("#alert")).to_contain_text("Ask the organiser")
            await secret.click("#alert-link")
            await expect(secret.locator("#headline")).to_have_text("Event 2 of 2")


async def test_a_result_stays_in_view_when_the_next_tournament_begins(log, browser, store):
    winner = results_of(1, Scoresheet(log)).standings[0].name
    async with in_play(store, log) as site:
        page = await browser.open(f"{site.root}/live")
        await expect(page.locator("#podium")).to_be_visible()
        with store.playing(2):
            await store.create(changed(log[:20], log[0], uuid="second"))
            await expect(page.locator("#alert")).to_contain_text("The next tournament has begun")
            await expect(page.locator("#podium")).to_be_visible()
            await page.click("#alert-link")
            await expect(page.locator("#about")).to_contain_text("Tournament 2")
            await expect(page.locator("#podium")).to_be_hidden()
            await expect(page.locator("#alert")).to_contain_text(f"Tournament 1: {winner} leads.")
            assert await page.get_attribute("#alert-link", "href") == "./1"


async def test_two_sittings_show_the_break_what_falls_due_and_the_findings(masters, browser, store):
    adjourned = first(masters, Adjourned)
    so_far = [entry for entry in masters if entry.t <= adjourned.t + 30]
    async with in_play(store, so_far) as site:
        page = await browser.open(site.public_link(1))
        await expect(page.locator("#countdown-label")).to_have_text("Break ends in")
        await expect(page.locator(".status").first).to_contain_text("Next result due in")
        await expect(page.locator("#due")).to_be_visible()
        await store.append(1, masters[len(so_far) :])
        last = results_of(1, Scoresheet(masters)).standings[-1]
        findings = page.locator("#findings details", has_text=last.name)
        await expect(findings).to_contain_text(last.findings["marathon"])


async def test_text_is_laid_out_as_in_a_chat_app(log, browser, tmp_path):
    texts = {
        "Here: ```python\nx = 1\n``` and done": (["Here:", "and done"], ["x = 1"]),
        "```c#\nint x;\n```\nok": (["ok"], ["int x;"]),
        "1. Run\n   ```\n   a\n     b\n   ```\n2. Stop": (["1. Run", "2. Stop"], ["a\n  b"]),
        "````\n```\n````": ([], ["```"]),
        "An open ``` fence": (["An open ``` fence"], []),
        "שלום Python עולם": (["שלום Python עולם"], []),
    }
    said = first(log, Message)
    more = (said.model_copy(update={"id": f"new {n}", "text": t}) for n, t in enumerate(texts))
    page = await exported(browser, tmp_path, followed_by(log, *more))
    await expect(page.locator("#podium")).to_be_visible()
    for place, (prose, code) in enumerate(texts.values(), -len(texts)):
        post = (await page.locator("#messages .post").all())[place]
        assert await post.locator("p").all_text_contents() == prose
        assert await post.locator("pre").all_text_contents() == code
    first_word, last_word = await post.locator("p").evaluate(
        """({ firstChild: text }) => [0, text.length - 1].map((at) => {
            const range = new Range();
            range.setStart(text, at);
            range.setEnd(text, at + 1);
            return range.getBoundingClientRect().x;
        })"""
    )
    assert first_word > last_word
    await expect(page.locator("#share")).to_be_hidden()


async def test_a_correction_comes_before_the_reason_that_it_overturned(log, browser, tmp_path):
    mark = first(log, Mark, event="syllogism")
    correction = Corrected(**mark.id._asdict(), value=1, reason="It misread the term.")
    page = await exported(browser, tmp_path, followed_by(log, correction))
    name = next(agent.name for agent in log[0].agents if agent.handle == mark.agent)
    await page.locator(".line", has_text=name).locator(".cell", has_text="syllogism").click()
    await expect(page.locator(".reason").first).to_have_text(
        f"[organiser] It misread the term. The machine had said: {mark.reason}"
    )


async def test_space_pauses_after_any_click_and_presses_what_the_keyboard_reached(
    log, browser, tmp_path
):
    page = await exported(browser, tmp_path, log)
    await page.select_option("#speed", "1")
    await page.locator("#messages .head").last.click()
    await page.keyboard.press("Space")
    await expect(page.locator("#play")).to_have_text("Pause")
    await page.locator(".total").first.click()
    await page.click("#explain-close")
    await page.keyboard.press("Space")
    await expect(page.locator("#play")).to_have_text("Play")
    await expect(page.locator("#explain")).to_be_hidden()
    await page.focus("#to-end")
    await page.keyboard.press("Tab")
    await expect(page.locator(":focus")).to_have_class(re.compile("total"))
    await page.keyboard.press("Space")
    await expect(page.locator("#explain")).to_be_visible()
