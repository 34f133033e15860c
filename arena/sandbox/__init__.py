"""Runs a competitor's code where it can reach nothing but the API that it is given.

`guest` loads and calls the code. It runs in CPython compiled to WebAssembly, which `cache` builds
once. For each job, `runner` starts `host` as a child process, which runs that build under wasmtime
and enforces the limits. `runner` also documents what goes in and what comes out.
"""

from arena.sandbox.cache import SandboxError, build
from arena.sandbox.runner import run

__all__ = ["SandboxError", "build", "run"]
