"""How the sandbox's child processes are started, and the error for when that goes wrong."""

import os
import sys
from pathlib import Path

SOURCES = Path(__file__).parent
# By path and without site packages' start-up hooks, so that a child imports none of the project.
PYTHON = (sys.executable, "-P", "-S")
HOST = (*PYTHON, str(SOURCES / "host.py"))

# On Windows, wasmtime picks its library by the processor's name, which Python reads from here.
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "SYSTEMROOT", "TMP", "TEMP", "PROCESSOR_ARCHITECTURE")


class SandboxError(Exception):
    """The sandbox failed. It is never the competitor's fault, and the message says what to do."""


def bare_environment() -> dict[str, str]:
    """What Python needs to start and find its libraries, and so no token or key."""
    kept = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    return kept | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


def last_line(stderr: bytes) -> str:
    lines = stderr.decode(errors="replace").strip().splitlines()
    return lines[-1].strip()[:300] if lines else "no message"
