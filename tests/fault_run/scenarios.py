"""What a referee is put through. Each scenario plays one tournament to its end."""

import asyncio
import os
import random
import resource
import signal
import sqlite3
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path

from adapters.local.platform import Fault
from arena.log.entries import Adjourned, Entry, Noted
from tests.fault_run.harness import Harness, Process

CHANCES: dict[Fault, float] = {
    "rate_limit": 0.03, "server_error": 0.03, "drop_before": 0.03, "drop_after": 0.03,
    "repeat": 0.1, "late": 0.1,
}  # fmt: skip
BEFORE_ANY_DUE_TIME = 30.0  # tournament seconds into the break
LONG_DOWNTIME = 300.0  # tournament seconds, in which a result falls due
OUTAGE = 12.0  # real seconds, longer than a poll may take


class EndedEarlyError(Exception):
    """A referee ended while it should have been playing."""


async def undisturbed(harness: Harness) -> None:
    await _finishes(harness, await harness.launch("run"))


async def killed(harness: Harness, *, kills: int, cues: int, again: str, seed: str) -> None:
    """SIGKILL amid mishaps, then `again`, which is `resume` or `serve`."""
    chance = random.Random(seed)
    harness.faults.random.seed(seed)
    harness.faults.chances.update(CHANCES)
    moments = sorted(chance.randint(1, cues - 2) for _ in range(kills))
    process = await harness.launch("run")
    for number, moment in enumerate(moments):
        how = chance.choice(["at a cue", "after a cue", "after a cue", "while restarting"])
        if how == "while restarting" and number:
            await asyncio.sleep(chance.uniform(0.5, 3.0))
        else:
            how = "at a cue" if how == "at a cue" else "after a cue"
            await _while_playing(process, harness.ears[0].wait_for(moment))
            await asyncio.sleep(
                0 if how == "at a cue" else chance.uniform(0, 10 / harness.game.speed)
            )
        if process.child.returncode is None:
            process.child.kill()
            harness.counts[f"SIGKILL {how}"] += 1
        await process.ended
        process = await harness.launch(again)
    await _plays_on(harness, process, again)


async def killed_between_sittings(harness: Harness, *, again: str) -> None:
    """SIGKILL while results are due in the break, and again as the fresh room is being made."""
    process = await harness.launch("run")
    await _while_playing(process, _logged(harness, lambda entry: isinstance(entry, Adjourned)))
    await asyncio.sleep(BEFORE_ANY_DUE_TIME / harness.game.speed)
    process.child.kill()
    await process.ended
    await asyncio.sleep(LONG_DOWNTIME / harness.game.speed)
    doomed = await harness.launch(again)

    def kill_before_the_answer() -> None:
        harness.count_room()
        harness.faults.on_new_room = harness.count_room
        doomed.child.kill()

    harness.faults.on_new_room = kill_before_the_answer
    output = await doomed.ended
    if doomed.child.returncode != -signal.SIGKILL:
        raise EndedEarlyError(output[-600:])
    harness.counts.update(["SIGKILL in the break", "SIGKILL while making a room"])
    await _plays_on(harness, await harness.launch(again), again)


async def cut_off(harness: Harness, *, cues: int, seed: str) -> None:
    """One process lives through a network that fails, and through a platform that hangs."""
    process, ear = await harness.launch("run"), harness.ears[0]
    first, second = sorted(random.Random(seed).sample(range(2, cues - 3), 2))
    await _while_playing(process, ear.wait_for(first))
    harness.faults.chances["drop_before"] = 1.0
    await asyncio.sleep(OUTAGE)
    harness.faults.chances.clear()
    await _while_playing(process, ear.wait_for(max(second, ear.count + 1)))
    time.sleep(OUTAGE)  # noqa: ASYNC251  The server and the bots freeze, their sockets open.
    harness.counts.update(["outages", "hangs"])
    await _finishes(harness, process)


async def stopped(harness: Harness) -> None:
    """Everything that should end a referee cleanly, one after another."""

    async def playing(command: str) -> Process:
        process, ear = await harness.launch(command), harness.ears[0]
        await _while_playing(process, ear.wait_for(ear.count + 4))
        return process

    process = await playing("run")
    resource.prlimit(process.child.pid, resource.RLIMIT_FSIZE, (1, 1))
    await _stops(harness, process, "a full disk", None, "disk is full", "`arena resume 1`")

    process = await playing("resume")
    with closing(sqlite3.connect(harness.database, timeout=30, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        await _stops(harness, process, "a locked database", None, "locked", "`arena resume 1`")

    process = await playing("resume")
    process.child.send_signal(signal.SIGSTOP)  # or play could be over before the rival is up
    rival = await harness.launch("resume")
    await _stops(harness, rival, "a second referee", None, "already running")
    for command in ("doctor", "run"):
        with tempfile.TemporaryDirectory() as elsewhere:
            rival = await harness.launch(command, Path(elsewhere))
            await _stops(harness, rival, "a referee in another folder", None, "already running")
    process.child.send_signal(signal.SIGCONT)
    await _stops(harness, process, "Ctrl-C", signal.SIGINT, "`arena resume`")
    await _stops(harness, await playing("resume"), "SIGTERM", signal.SIGTERM, "`arena resume`")
    await _finishes(harness, await harness.launch("resume"))


async def _while_playing(process: Process, moment: Awaitable[None]) -> None:
    waiting = asyncio.ensure_future(moment)
    try:
        await asyncio.wait([waiting, process.ended], return_when=asyncio.FIRST_COMPLETED)
        if not waiting.done():
            raise EndedEarlyError(process.ended.result()[-600:])
    finally:
        waiting.cancel()


async def _plays_on(harness: Harness, process: Process, command: str) -> None:
    """`serve` never ends by itself. The files are the last thing that it posts."""
    if command == "serve":
        all_told = _logged(harness, lambda e: isinstance(e, Noted) and e.topic == "files")
        await _while_playing(process, all_told)
        await _stops(harness, process, "Ctrl-C", signal.SIGINT, "carries on")
    else:
        await _finishes(harness, process)


async def _logged(harness: Harness, wanted: Callable[[Entry], bool]) -> None:
    await harness.ears[0].wait_for(1)
    seen = 0
    while not any(map(wanted, news := await harness.entries(seen))):
        seen += len(news)
        await asyncio.sleep(0.5)


async def _finishes(harness: Harness, process: Process) -> None:
    output = await process.ended
    if process.child.returncode or '"standings"' not in output:
        harness.problems.append(f"The last referee printed no standings: {output[-600:]}")


async def _stops(
    harness: Harness, process: Process, cause: str, sent: signal.Signals | None, *words: str
) -> None:
    """It must end by itself, not with status 0, and its last line must hold all the words."""
    if sent:
        os.kill(process.child.pid, sent)
    output = await process.ended
    last_line = output.strip().rpartition("\n")[2]
    clear = all(word in last_line for word in words) and output.count("Error") <= 1
    if clear and (process.child.returncode or 0) > 0:
        harness.counts[f"clean stops: {cause}"] += 1
    else:
        harness.problems.append(f"No clean stop after {cause}: {output[-600:]}")
