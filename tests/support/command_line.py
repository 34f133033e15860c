"""Runs `arena` in a folder of its own, with only the settings that the test gives.

`start` makes a process, for a command that keeps running or gets a signal. It takes about a second
to import its libraries, so commands that simply run to their end are called in this process.
"""

import asyncio
import io
import json
import os
import sys
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest

from arena.cli import main

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refused(self, *words):
        """One plain message that holds these words."""
        assert self.status == 1, self
        assert "Traceback" not in self.err
        assert self.err.count("Error:") == 1
        return all(word in self.err for word in words)


def environment(**settings):
    return {name: v for name, v in os.environ.items() if not name.startswith("ARENA_")} | settings


def call(folder, *arguments, given="", **settings):
    streams = {"stdin": io.TextIOWrapper(io.BytesIO(given.encode()))}
    streams |= {name: io.TextIOWrapper(io.BytesIO(), "utf-8") for name in ("stdout", "stderr")}
    with (
        chdir(folder),
        patch.dict(os.environ, environment(**settings), clear=True),
        patch.multiple(sys, argv=["arena", *map(str, arguments)], **streams),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    out, err = (streams[name].detach().getvalue().decode() for name in ("stdout", "stderr"))
    return Outcome(ending.value.code, out, err)


async def arena(folder, *arguments, **options):
    """As `call`, in a thread, so that the test's own servers keep running."""
    return await asyncio.to_thread(call, folder, *arguments, **options)


async def start(folder, *arguments, stream=asyncio.subprocess.PIPE, **settings):
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "arena", *map(str, arguments)),
        cwd=folder,
        env=environment(PYTHONPATH=str(ROOT), **settings),
        stdin=stream,
        stdout=stream,
        stderr=stream,
    )


async def start_at_a_terminal(folder, *arguments, **settings):
    """The process, and the file descriptor from which its screen is read. Not on Windows."""
    ours, theirs = os.openpty()
    process = await start(folder, *arguments, stream=theirs, **settings)
    os.close(theirs)
    return process, ours


async def finish(process):
    try:
        out, err = await asyncio.wait_for(process.communicate(b""), 110)
    finally:
        if process.returncode is None:
            process.kill()
    return Outcome(process.returncode, out.decode(), err.decode())


async def in_a_process(folder, *arguments, **settings):
    return await finish(await start(folder, *arguments, **settings))
