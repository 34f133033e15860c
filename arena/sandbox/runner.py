"""Runs one job in a child process, which is killed when its time is up.

The event loop is never blocked. To the caller, a job and its result are plain JSON.

A job holds an API as tables, and batches of calls to the code's functions. Each batch loads the
code afresh, so nothing passes from one to the next. Expected values are no part of a job.

    {"api": {"months": {"params": ["year"],
                        "rows": [{"args": {"year": 1}, "value": [30, 31]},
                                 {"args": {"year": 2}, "error": "RuntimeError", "value": "Moved"}],
                        "otherwise": "no such year"}},
     "batches": [[{"function": "convert", "args": ["2001-02-03"]}]]}

The result has, for each batch, the outcome of loading the code and then one for each call. When
loading fails, every call has that same outcome.

    {"batches": [{"load": {"kind": "returned", "text": "None"},
                  "calls": [{"kind": "raised", "text": "too early", "line": 7,
                             "error_types": ["ValueError", "Exception", "BaseException"]}]}]}
"""

import asyncio
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints, ValidationError

from arena.sandbox.cache import HOST, SandboxError, bare_environment, built_file, last_line

MAX_CODE_CHARS = 50_000
MAX_CHILDREN = max(4, os.cpu_count() or 1)  # more at once would slow each other down
_START_SECONDS = 120
_SLOTS: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()
_FIX = "Run `arena doctor`, which checks the sandbox and builds it."

Text = Annotated[str, StringConstraints(max_length=500)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Row(_Strict):
    """What an API function returns for these arguments, or with `error` the message it raises."""

    args: dict[str, JsonValue]
    value: JsonValue
    error: Literal["LookupError", "RuntimeError", "TypeError", "ValueError"] | None = None


class ApiFunction(_Strict):
    """A global function for the code. Arguments that match no row raise ValueError(otherwise)."""

    params: list[str]
    rows: list[Row]
    otherwise: str


class Call(_Strict):
    function: str
    args: list[JsonValue]


class Limits(_Strict):
    """Fuel counts instructions, so it does not depend on the machine or its load."""

    call_fuel: int = Field(default=4_000_000_000, gt=0)
    batch_fuel: int = Field(default=20_000_000_000, gt=0)
    wall_seconds: float = Field(default=60, gt=0)


class Job(_Strict):
    api: dict[str, ApiFunction]
    batches: list[list[Call]]
    limits: Limits = Limits()


class Outcome(_Strict):
    """`text` is the repr of a returned value, an exception's message, or the limit that was hit.

    The code controls every field of its own outcomes: show them only as quoted text.
    """

    kind: Literal["returned", "raised", "stopped"]
    text: Text
    error_types: list[Text] = Field(default=[], max_length=20)
    line: int | None = Field(default=None, ge=0, le=1_000_000)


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
    stdin, stdout, stderr = child.stdin, child.stdout, child.stderr
    assert stdin is not None
    assert stdout is not None
    assert stderr is not None

    async def next_line() -> bytes:
        if line := await stdout.readline():
            return line
        raise SandboxError(f"The sandbox's process failed: {last_line(await stderr.read())} {_FIX}")

    async with asyncio.timeout(_START_SECONDS):
        stdin.write(json.dumps([code, job.model_dump()]).encode() + b"\n")
        await stdin.drain()
        await next_line()  # "ready"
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
