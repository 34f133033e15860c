"""Builds the sandbox once, and finds the built copy in the user's cache.

A built file is named after its checksum and appears by one rename, so a build that is killed
leaves nothing that could be taken for a sandbox, and damage is noticed before the file is run.

Building and running both start child processes, so their command and environment are here too.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from filelock import FileLock, Timeout

SOURCES = Path(__file__).parent
# A child is started by its path and without start-up hooks, so it imports none of the project.
PYTHON = (sys.executable, "-P", "-S")
HOST = (*PYTHON, str(SOURCES / "host.py"))

# On Windows, wasmtime picks its library by the processor's name, which Python reads from here.
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "SYSTEMROOT", "TMP", "TEMP", "PROCESSOR_ARCHITECTURE")

_GUEST_FILES = ("guest.py", "guest.wit")
_LIBRARIES = ("componentize-py", "wasmtime")
_COMPONENTIZE = (*PYTHON, "-c", "import componentize_py as c; raise SystemExit(c.script())")
_BUILD_SECONDS = 900


class SandboxError(Exception):
    """The sandbox failed. It is never the competitor's fault, and the message says what to do."""


def bare_environment() -> dict[str, str]:
    """What Python needs to start and find its libraries, and so no token or key."""
    kept = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    return kept | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


def last_line(stderr: bytes) -> str:
    lines = stderr.decode(errors="replace").strip().splitlines()
    return lines[-1].strip()[:300] if lines else "no message"


def build(progress: Callable[[str], None]) -> None:
    """Build the sandbox and report each stage, unless it is built already. This blocks."""
    if built_file():
        return
    folder = _folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _sole_builder(folder, progress):
            if not built_file():
                _build_into(folder, progress)
    except OSError as error:
        raise SandboxError(
            f"Cannot build the sandbox in {folder}: {error}. "
            "Set XDG_CACHE_HOME to a writable folder with 200 MB free."
        ) from error


def built_file() -> Path | None:
    for path in _folder().glob("*.cwasm"):
        with suppress(OSError):  # a file that cannot be read counts as damaged
            if path.stem == _checksum(path):
                return path
    return None


def _folder() -> Path:
    root = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(root).absolute() / "claw-games" / f"sandbox-{_key()}"


@cache
def _key() -> str:
    try:
        versions = [metadata.version(name) for name in _LIBRARIES]
    except metadata.PackageNotFoundError as error:
        raise SandboxError(
            f"The sandbox needs {error.name}, which is not installed, and is not made for Alpine "
            f"Linux or Windows on ARM. On other systems, run: pip install {error.name}"
        ) from error
    digest = hashlib.sha256(repr((versions, platform.system(), platform.machine())).encode())
    for name in _GUEST_FILES:
        digest.update((SOURCES / name).read_bytes())
    return digest.hexdigest()[:16]


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


@contextmanager
def _sole_builder(folder: Path, progress: Callable[[str], None]) -> Iterator[None]:
    lock = FileLock(folder / "lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        progress("Waiting for another process to build the sandbox")
        held = lock.acquire(timeout=2 * _BUILD_SECONDS)
    with held:
        yield


def _build_into(folder: Path, progress: Callable[[str], None]) -> None:
    for abandoned in folder.glob("building-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    for damaged in folder.glob("*.cwasm"):
        damaged.unlink()
    with tempfile.TemporaryDirectory(prefix="building-", dir=folder) as name:
        scratch = Path(name)
        for source in _GUEST_FILES:
            shutil.copyfile(SOURCES / source, scratch / source)
        progress("Building the sandbox, once (1 of 2): Python to WebAssembly")
        _step(scratch, *_COMPONENTIZE, "-d", "guest.wit", "componentize", "guest", "-o", "wasm")
        progress("Building the sandbox, once (2 of 2): WebAssembly to machine code")
        _step(scratch, *HOST, "compile", "wasm", "compiled")
        compiled = scratch / "compiled"
        compiled.replace(folder / f"{_checksum(compiled)}.cwasm")


def _step(scratch: Path, *command: str) -> None:
    # An empty VIRTUAL_ENV keeps componentize-py from searching the user's packages.
    folders = dict.fromkeys(("VIRTUAL_ENV", "TMPDIR", "TMP", "TEMP"), str(scratch))
    env = bare_environment() | folders
    try:
        subprocess.run(
            command, cwd=scratch, env=env, capture_output=True, check=True, timeout=_BUILD_SECONDS
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        raise SandboxError(
            f"Building the sandbox failed ({last_line(error.stderr or b'')}). It needs 2 GB of "
            f"free memory; if there is, run: pip install --force-reinstall {' '.join(_LIBRARIES)}"
        ) from error
