"""Measures the league's pages: python -m scripts.benchmarks.league (needs the dev extra and Linux).

A few `ranked` tournaments of 12 house bots are really played, each with another roster, and SQLite
copies their logs until there are 500. The server is a process of its own, whose main loop plays the
referee's part: it wakes on a timer and appends to a tournament. This process is the visitors.
"""

import argparse
import asyncio
import multiprocessing
import random
import re
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from http import HTTPStatus
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

import aiohttp

from arena.cli.context import run
from arena.log.entries import Corrected, Entry, Mark, Message
from arena.log.store import Store, open_store
from arena.web.league import agent_path
from scripts.benchmarks.figures import spread
from tests.support.site import serving

SIZES = (50, 500)  # tournaments
AGENTS = 12
PLAYED = 5
NAMES = (
    "Lumen", "Mnemo", "Tinker", "Jabber", "Astra", "Borel", "Cleo", "Dirac", "Echo", "Fermi",
    "Gauss", "Hypatia", "Iris", "Juno", "Kepler", "Lovelace", "Mirza", "Noether", "Orion", "Pascal",
)  # fmt: skip
VISITORS = 20
SECONDS = 8.0  # of each measurement of the referee
TICK = 0.02


def played_logs() -> list[list[Entry]]:
    """The first agent plays in all of them, so it has the longest history."""
    from tests.support.games import HOUSE_PLAYERS, played  # the server does not need it

    pool = [replace(HOUSE_PLAYERS[n % 4], name=name) for n, name in enumerate(NAMES)]
    rosters = ([pool[0], *random.Random(n).sample(pool[1:], AGENTS - 1)] for n in range(PLAYED))
    return [played(roster, pack="ranked", seed=None)[0].journal.entries for roster in rosters]


async def create(path: Path, logs: Sequence[list[Entry]]) -> None:
    async with open_store(path) as store:
        for log in logs:
            await store.create(log)


def copy_until(path: Path, size: int) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("PRAGMA journal_mode = OFF")
        for number in range(PLAYED + 1, size + 1):
            db.execute("INSERT INTO tournaments VALUES (?, ?)", (number, f"copy-{number}"))
            db.execute(
                """INSERT INTO entries SELECT ?, n, kind, key, body FROM entries
                   WHERE tournament = ?""",
                (number, 1 + (number - 1) % PLAYED),
            )
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = WAL")


async def referee(store: Store, number: int, model: Message, pipe: Connection) -> str:
    """Until it is told to stop: how long after a cue was due its entry was on the disk."""
    late = []
    while len(late) < 2 or not pipe.poll():
        due = time.perf_counter() + TICK
        await asyncio.sleep(TICK)
        await store.append(number, [model.model_copy(update={"key": str(time.time_ns())})])
        late.append(time.perf_counter() - due)
    pipe.recv()
    return spread(late)


def peak_megabytes() -> float:
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024 / 1e6


def server(path: Path, pipe: Connection) -> None:
    """Each "stop" ends a measurement, and is answered with the lateness, CPU time and memory."""
    import_module("arena.cli.play")  # so that its libraries count towards the memory

    async def serve() -> None:
        async with open_store(path) as store:
            log = await store.read(1, limit=200)
            model = next(entry for entry in log if isinstance(entry, Message))
            number = await store.create([log[0].model_copy(update={"uuid": str(time.time_ns())})])
            cpu = time.process_time()
            async with serving(store) as site:
                pipe.send(site.root)
                while True:
                    late = await referee(store, number, model, pipe)
                    pipe.send((late, time.process_time() - cpu, peak_megabytes()))
                    cpu = time.process_time()

    run(serve())


async def visit(path: Path, size: int, pipe: Connection, in_full: bool) -> tuple[float, float]:
    """Returns the wall time and the CPU time of the start-up."""
    root = await asyncio.to_thread(pipe.recv)

    async def get(page: str) -> float:
        began = time.perf_counter()
        async with session.get(f"{root}/{page}", raise_for_status=True) as response:
            await response.read()
        return time.perf_counter() - began

    async def report(what: str) -> tuple[float, float]:
        """On the time since the last report. Returns the server's CPU time and peak memory."""
        pipe.send("stop")
        late, cpu, peak = await asyncio.to_thread(pipe.recv)
        print(f"  the referee {what}: {late}")
        return cpu, peak

    async def correct() -> None:
        await store.append(size, [Corrected(**mark.id._asdict(), value=next(values), reason="-")])

    async def browse(visitor: int, until: float) -> int:
        chance, count = random.Random(visitor), 0
        while time.perf_counter() < until:
            tournament = f"tournaments/{chance.randint(1, size)}/"
            await get(chance.choice(("", chance.choice(agents), tournament)))
            count += 1
        return count

    async with aiohttp.ClientSession() as session, open_store(path) as store:
        began = time.perf_counter()
        while (await session.head(root)).status == HTTPStatus.SERVICE_UNAVAILABLE:
            pass
        wall = time.perf_counter() - began
        cpu, _ = await report("during start-up")
        print(f"  start-up, until the home page answers: {wall:.2f} s ({cpu:.2f} s of CPU)")
        if not in_full:
            return wall, cpu
        log = await store.read(size)
        agents = [agent_path(f"{log[0].platform}-{one.id}") for one in log[0].agents]
        mark = next(entry for entry in log if isinstance(entry, Mark))
        values = (mark.out_of * (n % 2) for n in range(1000))
        await asyncio.sleep(SECONDS)
        await report("with no visitor")
        print(f"  an agent's page, the first time: {1000 * await get(agents[0]):.0f} ms")
        for name, page in (("the home page", ""), ("an agent's page", agents[0])):
            print(f"  {name}, warm: {spread([await get(page) for _ in range(200)])}")
            changed = []
            for _ in range(5):
                await correct()
                await asyncio.sleep(0.3)
                changed.append(await get(page))
            print(f"  {name}, just after a correction: {spread(changed)}")
        await report("with one visitor")
        until = time.perf_counter() + SECONDS
        crowd = asyncio.gather(*(browse(visitor, until) for visitor in range(VISITORS)))
        while time.perf_counter() < until:
            await correct()
            await asyncio.sleep(2)
        rate = sum(await crowd) / SECONDS
        _, peak = await report(f"with {VISITORS} visitors, who get {rate:.0f} pages a second")
        print(f"  the server's peak memory: {peak:.0f} MB")
    return wall, cpu


def measure(path: Path, size: int) -> tuple[float, float]:
    print(f"{size} tournaments, {path.stat().st_size / 1e6:.0f} MB:")
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    process = spawn.Process(target=server, args=(path, theirs))
    process.start()
    theirs.close()
    try:
        return asyncio.run(visit(path, size, ours, in_full=size == max(SIZES)))
    finally:
        process.kill()
        process.join()


def main(folder: Path) -> None:
    paths = {size: folder / f"league-{size}.db" for size in SIZES}
    if missing := [size for size, path in paths.items() if not path.exists()]:
        logs = played_logs()
        print(f"A log has {statistics.fmean(map(len, logs)):.0f} entries.")
        folder.mkdir(parents=True, exist_ok=True)
        for size in missing:
            asyncio.run(create(paths[size], logs))
            copy_until(paths[size], size)
    small, large = (measure(path, size) for size, path in paths.items())
    wall, cpu = (b / a for a, b in zip(small, large, strict=True))
    print(f"Ten times the history takes {wall:.1f} times as long, and {cpu:.1f} times the CPU.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the databases for next time")
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args().keep or Path(temporary))
