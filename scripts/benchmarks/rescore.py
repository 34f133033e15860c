"""How fast a log is marked again, how that grows with the log, and how fast `arena` starts.

With --inspect, the path of inspect-ai's `inspect` command, it also times `inspect score` with its
`match` scorer on the same answers. Logs come from house bots that play in virtual time.
"""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from arena.log.entries import Entry
from arena.log.store import open_store
from arena.transcript import Answer, Transcript
from tests.support.games import HOUSE_PLAYERS, played

ANSWERS = 2000
RUNS = 3
_INSPECT_LOG = """
import json, sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.solver import solver

@solver
def recorded():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("mockllm/model", state.metadata["reply"])
        return state
    return solve

rows = json.load(open(sys.argv[1]))
samples = [Sample(input=q, target="42", metadata={"reply": a}) for q, a in rows]
eval(Task(samples, solver=recorded()), model="mockllm/model", log_dir=sys.argv[2], display="none")
"""
# Timed inside a process of its own, so that no reader's cache is warm and start-up is left out.
_REMARK = """
import asyncio, pathlib, time
from arena.log.store import open_store
from arena.organiser.amending import remarked

async def main():
    async with open_store(pathlib.Path("arena.db")) as store:
        start = time.perf_counter()
        assert remarked(await store.read(1)) == []
        print(time.perf_counter() - start)
asyncio.run(main())
"""


def logged(folder: Path, agents: int) -> list[Answer]:
    """Write a ranked tournament of this many agents, each in its own room. Return its answers."""
    house = zip(range(agents), cycle(HOUSE_PLAYERS), strict=False)
    players = [replace(player, name=f"Agent{n}", room=f"room{n}") for n, player in house]
    entries = played(players, pack="ranked")[0].journal.entries
    folder.mkdir()
    asyncio.run(_store(folder / "arena.db", entries))
    transcript = Transcript(entries)
    events = entries[0].events
    answers = (
        a for e in events for agent in transcript.agents for a in transcript.answers(e, agent)
    )
    return [answer for answer in answers if answer.text]


async def _store(path: Path, entries: Sequence[Entry]) -> None:
    async with open_store(path) as store:
        await store.create(entries)


def output(folder: Path, *command: object) -> str:
    environment = {name: v for name, v in os.environ.items() if not name.startswith("ARENA_")}
    return subprocess.check_output(list(map(str, command)), cwd=folder, env=environment, text=True)


def seconds(folder: Path, *command: object) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        output(folder, *command)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def inspect_seconds(folder: Path, inspect: Path, answers: Sequence[Answer]) -> float:
    rows = [(answer.ask.question, answer.text) for answer in answers[:ANSWERS]]
    (folder / "rows.json").write_text(json.dumps(rows))
    output(folder, inspect.with_name("python"), "-c", _INSPECT_LOG, "rows.json", "logs")
    (log,) = (folder / "logs").iterdir()
    score = ("score", log, "--scorer", "match", "--action", "overwrite", "--overwrite")
    return seconds(folder, inspect, *score, "--display", "none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect", type=Path)
    options, arena = parser.parse_args(), (sys.executable, "-m", "arena")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        few, many = logged(small, 5), logged(large, 52)
        print(f"arena --help: {seconds(small, *arena, '--help'):.2f} s")
        short, long = (
            statistics.median(float(output(f, sys.executable, "-c", _REMARK)) for _ in range(RUNS))
            for f in (small, large)
        )
        print(f"Reading and marking {len(few)} answers: {short:.2f} s")
        print(f"Reading and marking {len(many)} answers: {long:.2f} s, {long / short:.1f} times")
        rescore = seconds(large, *arena, "rescore")
        print(f"arena rescore, {len(many)} answers, with start-up: {rescore:.2f} s")
        if options.inspect:
            theirs = inspect_seconds(large, options.inspect.absolute(), many)
            print(f"inspect score, {ANSWERS} samples: {theirs:.2f} s, {theirs / rescore:.1f} times")


if __name__ == "__main__":
    main()
