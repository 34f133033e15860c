"""Runs one job in a child process, and kills it on wall time. Never blocks the event loop."""

import asyncio
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from weakref import WeakKeyDictionary

from pydantic import JsonValue, ValidationError

from arena.sandbox.cache import built_file
from arena.sandbox.job import Job, Outcome
from arena.sandbox.process import HOST, SandboxError, bare_environment, last_line

MAX_CODE_CHARS = 50_000
MAX_CHILDREN = max(4, os.cpu_count() or 1)  # more at once would spend each other's wall time
_START_SECONDS = 120
_SLOTS: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()
_FIX = "Run `arena doctor`, which checks the sandbox and builds it."


async def run_job(code: str, job: JsonValue) -> JsonValue:
    try:
        checked = Job.model_validate(job)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise SandboxError(f"The sandbox's job is faulty at {where}: {fault['msg']}.") from error
    path = await asyncio.to_thread(built_file)
    if path is None:
        raise SandboxError(f"The sandbox is not built. {_FIX}")
    if len(code) > MAX_CODE_CHARS:
        return _result(checked, repeat(Outcome(kind="stopped", text="size")))
    async with _SLOTS.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(MAX_CHILDREN)):
        finished = map(_outcome, await _run_child(path, code, checked))
    return _result(checked, chain(finished, repeat(Outcome(kind="stopped", text="time"))))


async def _run_child(path: Path, code: str, job: Job) -> list[bytes]:
    """The lines of the outcomes that were reached within the wall time."""
    pipe = asyncio.subprocess.PIPE
    try:
        # A session of its own keeps Ctrl-C, which is meant for the referee, from the child.
        child = await asyncio.create_subprocess_exec(
            *(*HOST, "run", path),
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=bare_environment(),
            start_new_session=True,
            limit=1 << 20,
        )
    except OSError as error:
        raise SandboxError(f"The sandbox's process cannot start: {error}. {_FIX}") from error
    try:
        return await _converse(child, code, job)
    except (TimeoutError, ConnectionError) as error:
        raise SandboxError(f"The sandbox's process did not start properly. {_FIX}") from error
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.communicate(b"")


async def _converse(child: asyncio.subprocess.Process, code: str, job: Job) -> list[bytes]:
    assert child.stdin is not None
    stdout, stderr = child.stdout, child.stderr
    assert stdout is not None
    assert stderr is not None

    async def next_line() -> bytes:
        if line := await stdout.readline():
            return line
        raise SandboxError(f"The sandbox's process failed: {last_line(await stderr.read())} {_FIX}")

    async with asyncio.timeout(_START_SECONDS):
        child.stdin.write(json.dumps([code, job.model_dump()]).encode() + b"\n")
        await child.stdin.drain()
        await next_line()
    lines: list[bytes] = []
    with suppress(TimeoutError):
        async with asyncio.timeout(job.limits.wall_seconds):
            while len(lines) < sum(1 + len(calls) for calls in job.batches):
                lines.append(await next_line())
    return lines


def _outcome(line: bytes) -> Outcome:
    try:
        return Outcome.model_validate_json(line)
    except ValidationError:
        return Outcome(kind="stopped", text="crash")


def _result(job: Job, outcomes: Iterator[Outcome]) -> JsonValue:
    return {
        "batches": [
            {
                "load": next(outcomes).model_dump(exclude_defaults=True),
                "calls": [next(outcomes).model_dump(exclude_defaults=True) for _ in calls],
            }
            for calls in job.batches
        ]
    }
