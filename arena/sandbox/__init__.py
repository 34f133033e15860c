"""Runs a competitor's code against an API handed to it: CPython as WebAssembly, in a child process.

`job.py` documents what goes in and what comes out.
"""

from typing import TYPE_CHECKING

from arena.sandbox.cache import build, is_built
from arena.sandbox.process import SandboxError

if TYPE_CHECKING:
    from pydantic import JsonValue

__all__ = ["SandboxError", "build", "is_built", "run"]


async def run(code: str, job: "JsonValue") -> "JsonValue":
    """Whatever the code does is an outcome in the result. Only our own faults raise."""
    from arena.sandbox.runner import run_job  # late, so that commands start without pydantic

    return await run_job(code, job)
