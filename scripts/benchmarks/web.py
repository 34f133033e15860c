"""Measures the live page: python -m scripts.benchmarks.web (needs the dev extra and Chromium).

This process plays the referee's part: it serves the pages, appends to the log and times its
own loop. The crowd is another process, and one more spectator is a real browser.
"""

import argparse
import asyncio
import multiprocessing
import re
import socket
import statistics
import tempfile
import time
from collections.abc import AsyncIterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import aiohttp

from arena.cli.app import settle_memory
from arena.log.entries import Entry, Finished, Message
from arena.log.store import Store, open_store
from arena.web.site import Site
from scripts.benchmarks.figures import spread
from tests.support.browser import Browser, launched
from tests.support.games import HOUSE_PLAYERS, finished_log
from tests.support.site import serving
from tests.web.long_logs import in_many_rooms, with_flood

SPECTATORS = 200
STALLED = 20
MESSAGES = 100
ENTRIES = 100_000
ROOMS = (1, 25)  # of house bots, whose repeated messages fill up the log
RUNS = 3
TICK = 0.01
_NOTE_ARRIVALS = """() => {
  window.delays = [];
  new MutationObserver((changes) => changes.forEach(({ addedNodes }) => addedNodes.forEach((n) => {
    const sent = /sent at ([\\d.]+)/.exec(n.textContent);
    if (sent) delays.push(Date.now() / 1000 - sent[1]);
  }))).observe(document.getElementById("messages"), { childList: true });
}"""


@asynccontextmanager
async def loop_delays() -> AsyncIterator[list[float]]:
    """How late a timer in this loop fires."""
    delays: list[float] = []

    async def tick() -> None:
        while True:
            due = time.perf_counter() + TICK
            await asyncio.sleep(TICK)
            delays.append(time.perf_counter() - due)

    ticking = asyncio.create_task(tick())
    yield delays
    ticking.cancel()


def crowd(url: str, ready: Path) -> list[float]:
    async def watch(session: aiohttp.ClientSession, seated: asyncio.Barrier) -> list[float]:
        delays = []
        async with session.get(url) as response:
            while not (await response.content.readline()).startswith(b"event: clock"):
                pass
            if await seated.wait() == 0:
                await asyncio.to_thread(ready.touch)
            async for line in response.content:
                delays += [time.time() - float(t) for t in re.findall(rb"sent at ([\d.]+)", line)]
                if len(delays) == MESSAGES:
                    break
        return delays

    async def watch_all() -> list[float]:
        seated, connector = asyncio.Barrier(SPECTATORS), aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(connector=connector, read_bufsize=2**22) as session:
            each = await asyncio.gather(*(watch(session, seated) for _ in range(SPECTATORS)))
        return [delay for delays in each for delay in delays]

    return asyncio.run(watch_all())


def stalled_spectator(site: Site, number: int) -> socket.socket:
    """Asks for a stream that is longer than any buffer, and never reads it."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    connection.connect(("127.0.0.1", site.port))
    connection.sendall(f"GET /stream/{number} HTTP/1.1\r\nHost: bench\r\n\r\n".encode())
    return connection


async def speak(store: Store, number: int, model: Message) -> list[float]:
    async with loop_delays() as delays:
        for count in range(MESSAGES):
            name = f"{time.time_ns()}"
            text = f"Message {count}, sent at {time.time():.4f} " + "and so on " * 30
            fields = {"key": name, "id": name, "text": text, "at": datetime.now(UTC)}
            await store.append(number, [model.model_copy(update=fields)])
            await asyncio.sleep(0.1)
    return delays


async def live(store: Store, browser: Browser, log: list[Entry], long_one: int) -> None:
    end = next(entry.n for entry in log if isinstance(entry, Finished))
    model = next(entry for entry in reversed(log[: end // 2]) if isinstance(entry, Message))
    number = await store.create(log[: model.n])
    print(f"The referee's loop with no server: {spread(await speak(store, number, model))}")
    ready, spawn = store.path.with_name("ready"), multiprocessing.get_context("spawn")
    async with serving(store) as site:
        with store.playing(number), ProcessPoolExecutor(1, spawn) as pool, ExitStack() as stalled:
            url = f"{site.root}/stream/{number}"
            heard = asyncio.wrap_future(pool.submit(crowd, url, ready))
            for _ in range(STALLED):
                stalled.enter_context(stalled_spectator(site, long_one))
            page = await browser.open(site.secret_link(long_one))
            await page.wait_for_selector(".post")
            await page.goto(site.secret_link(number))
            await page.wait_for_selector(".post")
            await page.evaluate(_NOTE_ARRIVALS)
            while not (ready.exists() or heard.done()):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            late = await speak(store, number, model)
            print(f"With {SPECTATORS} spectators, {STALLED} that never read, and a browser:")
            print(f"  the referee's loop: {spread(late)}")
            print(f"  from append to a spectator's socket: {spread(await heard)}")
            print(f"  from append to the browser's page: {spread(await page.evaluate('delays'))}")
            await page.close()


async def opening(store: Store, browser: Browser, number: int, shape: str, runs: int) -> None:
    times: dict[str, list[float]] = {"unread by the server": [], "followed already": []}
    async with loop_delays() as late:
        for _ in range(runs):
            async with serving(store) as site:
                for seconds in times.values():
                    page = await browser.open(site.public_link(number))
                    shown = await page.wait_for_function(
                        "() => document.querySelector('.post') && performance.now()"
                    )
                    seconds.append(await shown.json_value() / 1000)
                    await page.close()
    print(f"Opening {shape}:")
    for who, seconds in times.items():
        each = " ".join(f"{one:.2f}" for one in seconds)
        print(f"  {who}: median {statistics.median(seconds):.2f} s ({each})")
    print(f"  the referee's loop meanwhile: {spread(late)}")


async def main(log: list[Entry], only_opening: bool, runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with open_store(Path(folder) / "arena.db") as store, launched() as chromium:
            browser = Browser(chromium)
            logs = {
                n: await store.create(with_flood(in_many_rooms(log, n), ENTRIES)) for n in ROOMS
            }
            settle_memory()  # as every command does
            if only_opening:
                await store.create(log[:1])  # the server would read the latest log unasked
            else:
                await live(store, browser, log, logs[1])
            for rooms, number in logs.items():
                shape = f"{ENTRIES:,} entries of {rooms * len(HOUSE_PLAYERS)} agents"
                await opening(store, browser, number, shape, runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only-opening", action="store_true", help="leave out the live messages")
    parser.add_argument("--runs", type=int, default=RUNS, help="how often each log is opened")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    asyncio.run(main(finished_log(), options.only_opening, options.runs))
