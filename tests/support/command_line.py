"""Runs `arena` as a user does: in a process and a folder of its own, without a terminal."""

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


async def start(folder, *arguments, **settings):
    environment = {name: v for name, v in os.environ.items() if not name.startswith("ARENA_")}
    pipe = asyncio.subprocess.PIPE
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "arena", *map(str, arguments)),
        cwd=folder,
        env=environment | {"PYTHONPATH": str(ROOT)} | settings,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
    )


async def finish(process, given=""):
    try:
        out, err = await asyncio.wait_for(process.communicate(given.encode()), 110)
    finally:
        if process.returncode is None:
            process.kill()
    return Outcome(process.returncode, out.decode(), err.decode())


async def arena(folder, *arguments, given="", **settings):
    return await finish(await start(folder, *arguments, **settings), given)
