"""Starts the trial's programs, and ends them whatever happens."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

STARTING = 300  # seconds
STOPPING = 20


class TrialError(Exception):
    pass


class Command(NamedTuple):
    argv: Sequence[str | Path]
    env: Mapping[str, str]


@asynccontextmanager
async def running(command: Command, log: Path, ready: Awaitable[object]) -> AsyncIterator[None]:
    """Runs a server in its log's folder, from when it is `ready` to the end of the block."""
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *command.argv,
            env=command.env,
            cwd=log.parent,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    up, ended = asyncio.ensure_future(ready), asyncio.ensure_future(process.wait())
    try:
        await asyncio.wait((up, ended), timeout=STARTING, return_when=asyncio.FIRST_COMPLETED)
        if not up.done():
            raise TrialError(f"{log.stem} did not start. See {log}.")
        yield
    finally:
        up.cancel()
        for request in (signal.SIGTERM, signal.SIGKILL):
            if not ended.done():
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, request)
                await asyncio.wait((ended,), timeout=STOPPING)


async def output_of(command: Command, folder: Path) -> str:
    """Runs a command to its end. Its standard error goes to the terminal."""
    process = await asyncio.create_subprocess_exec(
        *command.argv, env=command.env, cwd=folder, stdout=asyncio.subprocess.PIPE
    )
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.terminate()
            await process.wait()
    if process.returncode:
        raise TrialError(f"{' '.join(map(str, command.argv))} failed. Its logs are in {folder}.")
    return output.decode()
