import asyncio
import json
import logging
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest

from arena.errors import ArenaError
from arena.log.entries import Closed, Message
from arena.log.store import open_store
from tests.support.site import serving
from tests.web.logs import changed, first, in_play, verdicts


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "arena.db") as opened:
        yield opened


@pytest.fixture
async def site(store):
    async with serving(store) as running:
        yield running


class Spectator:
    def __init__(self, response):
        self._lines = response.content
        self.position, self.views, self.rows = "", [], []

    async def until(self, wanted="clock", kind=None):
        """Reads up to a frame of this name, once a row of `kind` has come, and returns its data."""
        name = ""
        async with asyncio.timeout(20):
            async for line in self._lines:
                field, _, value = line.decode().rstrip("\n").partition(": ")
                if field == "id":
                    self.position = value
                elif field == "event":
                    name = value
                elif field == "data":
                    data = self._take(name, json.loads(value))
                    if name == wanted and (not kind or kind in self.kinds):
                        return data
        pytest.fail(f"the stream ended without {wanted}")

    @property
    def kinds(self):
        return {row["kind"] for row in self.rows}

    def _take(self, name, data):
        if name == "start":
            self.views.append(data["view"])
            self.rows = []
        self.rows += data if name == "rows" else []
        return data


@asynccontextmanager
async def watching(site, path="stream/1", **query):
    async with (
        aiohttp.ClientSession(read_bufsize=2**24) as session,
        session.get(f"{site.root}/{path}", params=query) as response,
    ):
        yield Spectator(response)


async def get(url):
    async with aiohttp.ClientSession() as session, session.get(url) as response:
        await response.read()
        return response


async def test_the_public_stream_opens_up_when_held_results_turn_final(log, store, site):
    log = changed(log, log[0], hold_files=True)
    await store.create(in_play(log))
    async with watching(site) as anyone, watching(site, key=site.secret) as organiser:
        await organiser.until(kind="score")
        await store.append(1, log[len(in_play(log)) :])
        await anyone.until(kind="over")
        assert (anyone.views, "score" in anyone.kinds) == (["public"], False)
        await store.append(1, verdicts(log))
        await anyone.until(kind="results")
        assert (anyone.views, organiser.views) == (["public", "full"], ["full"])
        assert anyone.rows[-1]["provisional"] is False


async def test_a_stream_carries_on_from_its_position_without_gap_or_repeat(log, store, site):
    await store.create(log[:100])
    async with watching(site) as before:
        await before.until()
    await store.append(1, [*log[100:200]])
    async with watching(site, after=before.position) as after, watching(site) as whole:
        for spectator in (after, whole):
            while not spectator.rows or spectator.position == before.position:
                await spectator.until()
    assert after.views == []
    assert before.rows + after.rows == whole.rows


async def test_a_position_is_no_way_into_the_secret_view(log, store, site):
    await store.create(in_play(log))
    async with watching(site, key=site.secret) as organiser:
        await organiser.until()
    for position in (organiser.position, "nonsense-²", "-" + "9" * 5000):
        async with watching(site, after=position) as anyone:
            await anyone.until()
        assert (anyone.views, "score" in anyone.kinds) == (["public"], False)


async def test_a_link_without_a_number_waits_and_then_follows_the_latest(log, store, site):
    async with watching(site, "stream") as spectator:
        assert await spectator.until("waiting") is True
        await store.create(log[:5])
        await store.create(changed(log[:5], log[0], uuid="second"))
        await spectator.until("next")
    async with watching(site, "stream") as spectator:
        await spectator.until()
    assert spectator.rows[0]["tournament"] == 2


async def test_spectators_see_the_end_before_the_server_stops(log, store):
    await store.create(log[:5])
    server = serving(store)
    async with watching(await server.__aenter__()) as spectator:
        await spectator.until()
        await store.append(1, log[5:])
        await server.__aexit__(None, None, None)
        await spectator.until(kind="results")


async def test_a_spectator_that_never_reads_holds_up_nobody(log, store):
    said = first(log, Message)
    flood = [said.model_copy(update={"key": str(n), "text": "word " * 12_000}) for n in range(150)]
    await store.create([*log[: said.n], *flood])
    with socket.socket() as stalled:
        async with serving(store) as site, watching(site) as other:
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            stalled.connect(("127.0.0.1", site.port))
            stalled.sendall(b"GET /stream/1 HTTP/1.1\r\nHost: test\r\n\r\n")
            await other.until()
            await store.append(1, log[said.n : 100])
            await other.until(kind="closed")


async def test_a_log_that_cannot_be_shown_harms_no_other(log, store, site):
    await store.create([log[0], Closed(cue=9, agent="@nobody", why="failed")])
    await store.create(changed(log[:5], log[0], uuid="second"))
    async with watching(site, key=site.secret) as organiser, watching(site) as anyone:
        assert "@nobody" in await organiser.until("fault")
        assert await anyone.until("fault") == ""
    async with watching(site, "stream/2") as other:
        await other.until(kind="opened")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("", 200), ("1", 200), ("1/", 200), ("static/watch.js", 200), ("0", 404), ("2", 404),
        ("stream/2", 404), ("9" * 30, 404), ("1?key=", 403), ("stream/1?key=%C3%A9%FF", 403),
    ],
)  # fmt: skip
async def test_every_answer_has_the_policy_and_only_real_tournaments_exist(
    log, store, site, path, status
):
    await store.create(log[:1])
    response = await get(f"{site.root}/{path}")
    assert response.status == status
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")


async def test_the_secret_is_new_each_time_and_never_logged(store, site, caplog):
    caplog.set_level(logging.DEBUG)
    await get(site.secret_link())
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    writer.write(f"GET /?key={site.secret} cut off\r\n\r\n".encode())
    assert b" 400 " in await reader.read()
    writer.close()
    async with serving(store) as other:
        assert other.secret != site.secret
    assert site.secret not in caplog.text + repr(site)


async def test_links_are_on_loopback_unless_told_otherwise(store, site):
    assert site.public_link(3) == f"http://127.0.0.1:{site.port}/3"
    async with serving(store, public_url=" https://example.org/games/ ") as proxied:
        assert proxied.secret_link(None) == f"https://example.org/games/live?key={proxied.secret}"


async def test_a_bad_address_is_refused_with_the_fix(store, site):
    for options, fix in (
        ({"port": site.port}, "in use.*--port"),
        ({"port": 70_000}, "--port"),
        ({"host": "a..b"}, "--host"),
        ({"public_url": "example.org"}, "ARENA_PUBLIC_URL.*https://"),
    ):
        with pytest.raises(ArenaError, match=fix):
            async with serving(store, **options):
                pass
