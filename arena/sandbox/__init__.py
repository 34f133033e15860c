"""Runs a competitor's code against an API handed to it: CPython as WebAssembly, in a child process.

`job.py` documents what goes in and what comes out.
"""

from arena.sandbox.cache import build, is_built
from arena.sandbox.process import SandboxError
from arena.sandbox.runner import run

__all__ = ["SandboxError", "build", "is_built", "run"]
