import asyncio
import functools
import json
import re
import threading
from datetime import UTC, datetime, timedelta
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urldefrag, urljoin

import aiohttp
import pytest

from arena.errors import ArenaError
from arena.log.entries import ROSTER_LOG, Corrected, Disputed, Mark, Plan, Scheduled, Unscheduled
from arena.log.store import open_store
from arena.organiser.transfer import verify
from arena.scoring import Scoresheet, results_of
from arena.web import league
from arena.web.handlers import NAVIGATION
from arena.web.league import History
from arena.web.publish import LIST_OF_FILES, publish
from tests.support.browser import PHONE
from tests.support.command_line import arena
from tests.support.site import serving
from tests.web.logs import MARKUP, SEED, changed, first, in_play, verdicts


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "arena.db") as opened:
        yield opened


@pytest.fixture(autouse=True)
def always_fresh(monkeypatch):
    monkeypatch.setattr(league, "FRESH_FOR", -1)


@pytest.fixture
async def site(store):
    async with serving(store) as running:
        yield running


@pytest.fixture
def out(tmp_path):
    return tmp_path / "www" / "games"


@pytest.fixture
def file_server(out):
    """The address of `out` on a plain file server, where it is under a prefix."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=out.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/games/"
        server.shutdown()


def real(log, uuid="1", **fields):
    return changed(log, log[0], uuid=uuid, **{"exhibition": False} | fields)


def with_first_agent(log, **fields):
    return changed(
        log, log[0], agents=(log[0].agents[0].model_copy(update=fields), *log[0].agents[1:])
    )


def winner(log):
    return results_of(1, Scoresheet(log)).standings[0]


async def text_of(site, path=""):
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        return await (await session.get(f"{site.root}/{path}")).text()


async def crawl(root):
    """Every page and file that links lead to, by path. A dead link fails the test."""
    found, waiting = {}, [root]
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        while waiting:
            url = waiting.pop()
            assert url.startswith(root)
            if (path := url.removeprefix(root)) not in found:
                response = await session.get(url)
                found[path] = await response.text()
                if response.content_type == "text/html" and 'id="watch"' not in found[path]:
                    links = re.findall(r'(?:href|src)="(?!data:)([^"]*)"', found[path])
                    waiting += (urldefrag(urljoin(url, link)).url for link in links)
    return found


def files_in(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


async def test_every_tournament_can_be_found_from_the_home_page(log, store, site, monkeypatch):
    monkeypatch.setattr(league, "ROWS_A_PAGE", 2)
    monkeypatch.setattr(league, "ROWS_AT_HOME", 1)
    assert "still to come" in await text_of(site)
    for number in range(1, 6):
        await store.create(real(log, str(number)))
    await store.create(real(log, "6", exhibition=True))
    await store.create(real(log, "7", purpose="demo"))
    await store.create(real(log[:5], "8", purpose="roll_call"))
    pages = await crawl(f"{site.root}/")
    assert {path for path in pages if path.isdigit()} == set("1234567")
    oldest, at = pages["tournaments/page-3/"], log[0].at
    assert all(w in oldest for w in ("Tournament 1<", winner(log).name, f"{at.day} {at:%b %Y}"))
    assert ("Demo 7" in pages["demos/"], "Exhibition 6" in pages["exhibitions/"]) == (True, True)
    assert "over the last 5 tournaments" in pages[""]
    assert "Enter your bot" not in pages[""]


async def test_the_home_page_says_what_is_next_or_live_and_where_to_enter(log, store):
    start = datetime.now(UTC) + timedelta(days=2)
    await store.append(ROSTER_LOG, [Scheduled(start=start, plan=Plan(), uuid="next")])
    entry = [lambda app: app[NAVIGATION].update(join="Enter")]
    async with serving(store, sections=entry) as site:
        home = await text_of(site)
        assert all(words in home for words in ("Next tournament", f"{start:%A}", "Enter your bot"))
        await store.append(ROSTER_LOG, [Unscheduled()])
        assert "No next date" in await text_of(site)
        await store.create(real(in_play(log)))
        await store.create(real(log, "2", purpose="demo"))
        with store.playing(1):
            assert 'href="./1">Watch live' in await text_of(site)
        home = await text_of(site)
        assert ("Watch live" in home, "Not finished" in home) == (False, True)


async def test_an_old_secret_link_still_leads_to_the_live_page(site):
    async with aiohttp.ClientSession() as session:
        response = await session.get(f"{site.root}/?key={site.secret}")
        assert (str(response.url), response.status) == (site.secret_link(), 200)
        assert (await session.get(f"{site.root}/?key=old")).status == 403
        assert (await session.get(f"{site.root}/agents/nobody/")).status == 404
        assert (await session.get(f"{site.root}/tournaments")).url.path == "/tournaments/"


async def test_the_live_page_does_not_wait_for_a_long_history(store, monkeypatch):
    monkeypatch.setattr(league, "PATIENCE", 0.01)
    monkeypatch.setattr(History, "league", lambda _: asyncio.Event().wait())
    async with serving(store) as site, aiohttp.ClientSession() as session:
        home, live = [await session.get(f"{site.root}/{path}") for path in ("", "live")]
        assert (home.status, home.headers["Refresh"], live.status) == (503, "2", 200)


async def test_pages_follow_later_verdicts_and_corrections(log, store, site):
    await store.create(real(log))
    before = await crawl(f"{site.root}/")
    marks = [m for m in log if isinstance(m, Mark) and m.agent == winner(log).agent]
    later = [*verdicts(log), *(Corrected(**m.id._asdict(), value=0, reason="No") for m in marks)]
    await store.append(1, later)
    after, new = await crawl(f"{site.root}/"), winner([*log, *later])
    assert "Provisional" in before[""]
    assert f"<bdi>{winner(log).name}</bdi> leads" in before[""]
    assert f"<bdi>{new.name}</bdi> won" in after[""]
    page = league.agent_path(f"{log[0].platform}-id-{winner(log).agent[1:]}")
    assert ("None stood out" in before[page], "None stood out" in after[page]) == (False, True)


@pytest.mark.parametrize("has_id", [True, False])
async def test_an_agent_is_its_id_whatever_its_handle(log, store, site, has_id):
    old = log[0].agents[0]
    await store.create(real(log if has_id else with_first_agent(log, id="")))
    renamed = [
        type(e).model_validate_json(e.model_dump_json().replace(old.handle, "@phoenix_bot"))
        for e in real(with_first_agent(log, name="Phoenix"), "2")
    ]
    await store.create(renamed)
    pages = await crawl(f"{site.root}/")
    assert sum(path.startswith("agents/") for path in pages) == len(log[0].agents)
    page = pages[league.agent_path(f"{log[0].platform}-{old.id}")]
    assert all(words in page for words in ("<h1><bdi>Phoenix", "2 tournaments", old.handle))


@pytest.mark.parametrize("held", [False, True])
async def test_no_page_or_file_depends_on_the_marks_of_a_sealed_tournament(log, tmp_path, held):
    sealed = real(log, "2", hold_files=True) if held else real(in_play(log), "2")
    other = [e.model_copy(update={"value": 0}) if isinstance(e, Mark) else e for e in sealed]
    seen = []
    for name, entries in (("one", sealed), ("other", changed(other, other[0], seed="5"))):
        async with open_store(tmp_path / f"{name}.db") as store, serving(store) as site:
            await store.create(real(log))
            await store.create(entries)
            await publish(store, tmp_path / name)
            seen.append((await crawl(f"{site.root}/"), files_in(tmp_path / name)))
    assert seen[0] == seen[1]
    assert "tournaments/2/" in seen[0][0]


async def test_a_log_that_cannot_be_shown_is_named_and_harms_no_other(log, store, site, out):
    await store.create(real(log))
    await store.create(real(log, "2", events=("juggling",)))
    page = await text_of(site, "tournaments/")
    assert "left out of the league: 2." in page
    assert "Tournament 1<" in page
    assert "juggling" in (await publish(store, out)).faults[2]


async def test_a_passing_failure_of_the_database_drops_no_tournament(log, store, monkeypatch):
    await store.create(real(log))
    history = History(store)
    with monkeypatch.context() as patch:
        patch.setattr(store, "read", lambda *_, **__: store._rows("SELECT * FROM no_such_table"))
        with pytest.raises(ArenaError, match="cannot be used"):
            await history.league()
    assert [one.number for one in (await history.league()).tournaments] == [1]


async def test_the_published_site_has_no_dead_link_and_its_log_passes(log, store, out, file_server):
    await store.create(log)
    await store.append(1, verdicts(log)[:1])
    await store.create(real(in_play(log), "2"))
    done = await arena(store.path.parent, "publish", "--out", out)
    assert (done.status, "without results: 2." in done.err) == (0, True)
    pages = await crawl(file_server)
    digest = re.search(r"--digest (\w{64})", pages["tournaments/1/"])[1]
    assert not verify(pages["logs/tournament-1.jsonl"], "the log", digest).unfinished
    assert ("1/" in pages, "2/" in pages) == (True, False)


async def test_publishing_again_changes_only_its_own_files(log, store, out):
    await store.create([*real(log, hold_files=True), *verdicts(log)])
    (out / "logs").mkdir(parents=True)
    theirs = {"CNAME": b"example.org", "logs/mine.txt": b"mine"}
    for path, content in theirs.items():
        (out / path).write_bytes(content)
    await publish(store, out)
    assert (await publish(store, out)).written == 0
    edited = next((out / "agents").rglob("index.html"))
    edited.write_text("Edited")
    await store.append(1, [Disputed(**first(log, Mark, event="syllogism").id._asdict(), by="Ada")])
    assert (await publish(store, out)).kept == [edited]
    files = files_in(out)
    assert theirs.items() <= files.items()
    assert edited.read_text() == "Edited"
    assert SEED.encode() not in b"".join(files.values())


@pytest.mark.parametrize("obstacle", ["file", "edited", "link", "list"])
async def test_publishing_stops_before_it_overwrites_anything(log, store, out, tmp_path, obstacle):
    out.mkdir(parents=True)
    if obstacle == "edited":
        await publish(store, out)
    if obstacle == "link":
        (tmp_path / "elsewhere").mkdir()
        (out / "logs").symlink_to(tmp_path / "elsewhere")
    else:
        (out / (LIST_OF_FILES if obstacle == "list" else "index.html")).write_text("Mine")
    await store.create(real(log))
    before = files_in(out)
    with pytest.raises(ArenaError, match="another --out"):
        await publish(store, out)
    assert files_in(out) == before


async def test_a_list_of_files_cannot_reach_outside_the_folder(store, out):
    await publish(store, out)
    listed = json.loads((out / LIST_OF_FILES).read_text())
    outside = out.parent / "copy.html"
    outside.write_bytes((out / "index.html").read_bytes())
    listed |= dict.fromkeys(("../copy.html", str(outside)), listed["index.html"])
    (out / LIST_OF_FILES).write_text(json.dumps(listed))
    await publish(store, out)
    assert outside.exists()


async def test_in_a_browser_names_stay_text_and_a_moment_opens_its_replay(
    log, store, site, out, file_server, browser
):
    await store.create(real(with_first_agent(log, name=MARKUP + "W" * 40)))
    await publish(store, out)
    for root in (f"{site.root}/", file_server):
        page = await browser.open(root, PHONE | {"width": 320})
        for link in (
            page.locator(".leaderboard a", has_text="<b>bold"),
            page.locator(".moments a"),
        ):
            assert await page.evaluate("document.documentElement.scrollWidth") == 320
            assert await page.locator("main img, main b").count() == 0
            await link.first.press("Enter")
            await page.wait_for_selector(".moments, .post")
        assert re.fullmatch(rf"{root}1/?#t=[\d.]+", page.url)
