"""Runs `arena` as a user does: in a process and a folder of its own."""

import asyncio
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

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


async def start(folder, *arguments, stream=asyncio.subprocess.PIPE, **settings):
    environment = {name: v for name, v in os.environ.items() if not name.startswith("ARENA_")}
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "arena", *map(str, arguments)),
        cwd=folder,
        env=environment | {"PYTHONPATH": str(ROOT)} | settings,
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


async def finish(process, given=""):
    try:
        out, err = await asyncio.wait_for(process.communicate(given.encode()), 110)
    finally:
        if process.returncode is None:
            process.kill()
    return Outcome(process.returncode, out.decode(), err.decode())


async def arena(folder, *arguments, given="", **settings):
    return await finish(await start(folder, *arguments, **settings), given)
