"""Runs a competitor's code where it can reach nothing but the API that it is given.

`guest` loads and calls the code. It runs in CPython compiled to WebAssembly, which `cache` builds
once. For each job, `runner` starts `host` as a child process, which runs that build under wasmtime
and enforces the limits. `runner` also documents what goes in and what comes out.
"""

from typing import TYPE_CHECKING

from arena.sandbox.cache import SandboxError, build

if TYPE_CHECKING:
    from pydantic import JsonValue

__all__ = ["SandboxError", "build", "run"]


async def run(code: str, job: "JsonValue") -> "JsonValue":
    """Run a job. What the code does is in the result, and only the sandbox's own faults raise."""
    from arena.sandbox.runner import run_job  # late, so that commands start without pydantic

    return await run_job(code, job)
