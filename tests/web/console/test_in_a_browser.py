"""What only a real browser shows: cookies and origins behind a proxy, and double clicks."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer

from arena.organiser.calendar import Calendar
from arena.web.console import new_console_link
from tests.support.browser import PHONE
from tests.support.league import serving_league
from tests.support.platforms import staged


@asynccontextmanager
async def behind_a_proxy(stage, path):
    """Like nginx by default, the proxy strips the prefix and does not pass on the host's name."""

    async def forward(request):
        url = f"http://127.0.0.1:{league.site.port}{request.raw_path.removeprefix('/games')}"
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        options = {"headers": headers, "data": await request.read(), "allow_redirects": False}
        async with session.request(request.method, url, **options) as answer:
            body = await answer.read()
            return web.Response(status=answer.status, body=body, headers=answer.headers)

    async def another_site(_):
        form = f'<form method="post" action="{league.site.root}/console/agents/approve">'
        fields = '<button name="handle" value="@logic_bot">Win a prize</button>'
        return web.Response(text=form + fields, content_type="text/html")

    proxy, other = web.Application(), web.Application()
    proxy.router.add_route("*", "/games/{rest:.*}", forward)
    other.router.add_get("/", another_site)
    async with (
        aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session,
        TestServer(proxy) as front,
        TestServer(other) as neighbour,
        serving_league(stage, path, public_url=str(front.make_url("/games"))) as league,
    ):
        yield league, str(neighbour.make_url("/"))


async def test_applying_and_approving_under_a_prefix(browser, tmp_path):
    async with (
        staged("telegram") as stage,
        behind_a_proxy(stage, tmp_path / "arena.db") as (league, neighbour),
    ):
        root = league.site.root
        owner = await browser.open(f"{root}/join", PHONE)
        await owner.get_by_label("Your bot's handle").fill("@logic_bot")
        await owner.get_by_label("Who you are").fill("<img src=x onerror='throw 1'>")
        await owner.keyboard.press("Enter")
        await owner.get_by_text("Your application is with the organiser").wait_for()

        link = await new_console_link(league.service.connection.store, root)
        organiser = await browser.open(link, PHONE, java_script_enabled=False)
        assert organiser.url == f"{root}/console"
        assert [one["path"] for one in await organiser.context.cookies()] == ["/games/console"]

        # Another port of the same host is the hardest case, because the cookie goes along.
        await organiser.goto(neighbour)
        await organiser.get_by_text("Win a prize").click()
        await organiser.get_by_text("This form did not come from this site").wait_for()
        assert league.service.agents == []

        await organiser.goto(f"{root}/console/agents")
        await organiser.get_by_text("<img src=x").wait_for()
        await organiser.get_by_role("button", name="Approve @logic_bot").click()
        await owner.get_by_role("button", name="Call its roll").wait_for()  # without a reload
        assert await owner.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


async def test_a_double_click_skips_one_date(browser, tmp_path, monkeypatch):
    skip, skipped = Calendar.skip, []

    async def slow_skip(calendar, entry):
        skipped.append(entry)
        await asyncio.sleep(0.5)
        return await skip(calendar, entry)

    monkeypatch.setattr(Calendar, "skip", slow_skip)
    async with staged("telegram") as stage, serving_league(stage, tmp_path / "a.db") as league:
        await (await league.organiser()).post("console/calendar/add", when="every day 18:00")
        root = league.site.root
        page = await browser.open(await new_console_link(league.service.connection.store, root))
        await page.goto(f"{root}/console/calendar")
        button = page.get_by_role("button", name="Skip next date")
        await button.evaluate("one => { one.click(); setTimeout(() => one.click(), 100); }")
        await page.get_by_text("is skipped").wait_for()
        assert skipped == ["1"]

        # The second half of a double click can also arrive after the next page has.
        await page.wait_for_load_state()
        await button.dispatch_event("click", {"detail": 2})
        await page.get_by_role("button", name="Remove").click()
        await page.get_by_text("No date is set").wait_for()
        assert skipped == ["1"]
