"""The page in real Chromium."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import UTC, datetime
from subprocess import DEVNULL

import aiohttp
from aiohttp import test_utils, web
from playwright.async_api import expect

from arena.log.entries import Began, Ended, Finished, Message
from arena.log.store import open_store
from arena.reading.own_words import own_words
from arena.scoring import Scoresheet, results_of
from arena.web.exports import as_html
from tests.support.browser import PHONE
from tests.support.command_line import start
from tests.support.logs import opened
from tests.support.site import serving
from tests.web.logs import MARKUP, SEED, first, with_answer

expect.set_options(timeout=30_000)


async def shows_standings(page, log):
    standings = results_of(1, Scoresheet(log)).standings
    await expect(page.locator(".total")).to_have_text([f"{one.total:.1f}" for one in standings])
    await expect(page.locator(".line .name")).to_have_text([one.name for one in standings])
    await expect(page.locator(".rank")).to_have_text([str(one.rank) for one in standings])


@asynccontextmanager
async def reverse_proxy(site):
    """Serves the site under /games/. Yields its URL and a way to take it down for a while."""
    up, relays = asyncio.Event(), set()

    async def relay(request):
        if not up.is_set():
            raise web.HTTPBadGateway
        relays.add(request.transport)
        url = site.root + request.path_qs.removeprefix("/games")
        async with aiohttp.ClientSession() as session, session.get(url) as answer:
            response = web.StreamResponse(status=answer.status, headers=answer.headers)
            await response.prepare(request)
            async for data in answer.content.iter_any():
                await response.write(data)
        return response

    def cut():
        up.clear()
        while relays:
            relays.pop().abort()

    @asynccontextmanager
    async def outage():
        cut()
        yield
        up.set()

    app = web.Application()
    app.router.add_get("/games/{path:.*}", relay)
    up.set()
    async with test_utils.TestServer(app) as server:
        try:
            yield str(server.make_url("/games/")), outage
        finally:
            cut()


async def test_a_live_demo_is_watched_to_its_end(browser, tmp_path):
    options = ("demo", "--events", "syllogism", "--speed", "100", "--seed", "7", "--port", "0")
    async with open_store(tmp_path / "arena.db") as store, serving(store) as site:
        page = await browser.open(site.secret_link())
        await expect(page.locator("#notice-title")).to_have_text("No tournament yet")
        demo = await start(tmp_path, *options, stream=DEVNULL)
        try:
            await expect(page.locator("#state")).to_have_text("Live")
            await expect(page.locator("#headline")).to_have_text("The Syllogism Sprint")
            assert await demo.wait() == 0
        finally:
            with suppress(ProcessLookupError):
                demo.kill()
        await expect(page.locator("#state")).to_have_text("Finished")
        await shows_standings(page, await store.read(1))


async def test_behind_a_proxy_it_picks_up_after_an_outage_and_opens_up_at_the_end(
    log, browser, tmp_path
):
    began = first(log, Began, event="syllogism")
    log = [entry.model_copy(update={"at": datetime.now(UTC)}) for entry in log]
    said = next(e for e in log[began.n :] if isinstance(e, Message) and own_words(e.text))
    async with (
        open_store(tmp_path / "arena.db") as store,
        serving(store) as site,
        reverse_proxy(site) as (root, outage),
        AsyncExitStack() as referee,
    ):
        await store.create(log[: said.n - 1])
        referee.enter_context(store.playing(1))
        page = await browser.open(root + "1", PHONE)
        await expect(page.locator("#headline")).to_have_text(re.compile(r"Event \d of 2"))
        await expect(page.locator(".status.thinking")).to_have_count(3)
        assert not re.search("syllogism|silent", await page.content(), re.IGNORECASE)
        await page.locator(".post").last.evaluate("node => node.id = 'before'")
        async with outage():
            await expect(page.locator("#state")).to_have_text("Reconnecting")
            await store.append(1, [said])
        await expect(page.locator("#before ~ .post")).to_have_count(1)
        await expect(page.locator(".status.thinking")).to_have_count(2)
        await store.append(1, log[said.n :])
        await shows_standings(page, log)
        await expect(page.locator("#record")).to_contain_text(SEED)
        assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


async def test_a_roll_call_is_not_shown_as_a_tournament_without_points(browser, tmp_path):
    async with open_store(tmp_path / "arena.db") as store, serving(store) as site:
        await store.create([opened("Ada", purpose="roll_call"), Finished()])
        page = await browser.open(site.public_link())
        await expect(page.locator("#headline")).to_have_text("The roll call is over")
        await expect(page.locator(".line .name")).to_have_text("Ada")
        await expect(page.locator(".total")).to_be_hidden()
        await expect(page.locator("#standings-state")).to_be_empty()


async def test_a_replay_shows_what_was_known_at_each_moment(log, browser, tmp_path):
    half = first(log, Ended, event=log[0].events[0])
    async with open_store(tmp_path / "arena.db") as store, serving(store) as site:
        await store.create(log)
        page = await browser.open(f"{site.secret_link()}#t={half.t}")
        await shows_standings(page, log[: half.n])
        assert await page.get_attribute("#share", "href") == f"{site.public_link(1)}#t={half.t:g}"
        scrubber = page.locator("#scrubber")
        await scrubber.press("Home")
        await expect(page.locator(".total")).to_have_text(["0.0"] * 3)
        await scrubber.press("Shift+ArrowRight")
        await expect(page.locator("#moment")).to_contain_text("1:00 /")
        await page.wait_for_url("**#t=60")
        await page.locator("#timeline").click()
        await expect(page.locator(".total").first).not_to_have_text("0.0")
        await scrubber.fill(str(int(log[-1].t) - 40))
        await page.select_option("#speed", "60")
        await page.click("#play")
        await expect(page.locator("#state")).to_have_text("Finished")
        await shows_standings(page, log)
        await page.click("#earlier")
        await expect(page.locator("#messages .post").first).to_contain_text("tournament 1")


async def test_the_exported_file_works_offline_and_keeps_text_as_text(log, browser, tmp_path):
    log, file = with_answer(MARKUP, name=MARKUP), tmp_path / "replay.html"
    file.write_bytes(as_html(1, log))
    page = await browser.open(file.as_uri(), offline=True)
    await shows_standings(page, log)
    await (
        page.locator(".line", has_text=MARKUP).locator(".cell", has_text="syllogism").press("Enter")
    )
    mark = page.locator(".mark").first
    await expect(mark.locator(".reason")).to_have_text(MARKUP)
    await mark.locator("summary").click()
    await expect(mark.locator(".post.agent .verbatim").first).to_have_text(MARKUP)
    await mark.get_by_text("Watch this moment").click()
    await expect(page.locator("#headline")).to_have_text("The Syllogism Sprint")
    as_markup = "img, b:has-text('bold')"
    await expect(page.locator(as_markup)).to_have_count(0)
    preview = await browser.open(file.as_uri(), java_script_enabled=False)
    await expect(preview.locator(".plain-result")).to_have_count(3)
    await expect(preview.locator(as_markup)).to_have_count(0)
