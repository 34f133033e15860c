"""Locks between processes. The system frees each when its holder dies, even by SIGKILL."""

import hashlib
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from filelock import AsyncFileLock, FileLock, Timeout

from arena.errors import ArenaError

# Seconds to wait for the playing lock, since `is_playing_locked` holds it while it checks.
_CHECK_TAKES = 2.0
_SECRET_END = 20  # characters at the end of a token, which are the same however it was pasted


class LockedError(ArenaError):
    """Another process referees with this bot and this database."""


class BotInUseError(ArenaError):
    """Another process on this machine has this bot, for something else or in another folder."""


def sole_user(database: Path, platform: str, bot: str) -> AbstractContextManager[None]:
    """Only the holder plays this referee's tournaments in this database, or ends them."""
    path = _beside(database, f"{platform}-{quote(bot, safe='')}")
    refusal = LockedError(
        "Another arena process is already running with this bot. Stop it first, or, if "
        "it is `arena serve`, give it the command in the chat."
    )
    return _held(path, 0o600, refusal)


def sole_poller(token: str) -> AbstractContextManager[None]:
    """Only the holder takes this bot's updates, whatever its folder, database or user.

    The file is named after a hash of the token, which gives nothing away and tells apart bots
    that have the same id on different local servers.
    """
    name = hashlib.sha256(token[-_SECRET_END:].encode(errors="replace")).hexdigest()[:24]
    # /tmp is preferred to TMPDIR, which can differ between two terminals.
    folder = "/tmp" if os.name == "posix" and os.access("/tmp", os.W_OK) else tempfile.gettempdir()
    refusal = BotInUseError(
        "Another arena process on this machine is already running with this bot, perhaps in "
        "another folder. Stop it first, or use a bot of its own here."
    )
    return _held(Path(folder, f"claw-games-{name}.lock"), 0o666, refusal)


@asynccontextmanager
async def roster_lock(database: Path) -> AsyncIterator[None]:
    """Held while the roster is changed, so that each change is checked against the last."""
    async with AsyncFileLock(_beside(database, "roster"), mode=0o600):
        yield


@contextmanager
def playing_lock(database: Path, tournament: int) -> Iterator[None]:
    """Held during play, so that a page in any process can tell that the referee is alive."""
    path = _beside(database, f"playing-{tournament}")
    refusal = LockedError(f"Another arena process is already playing tournament {tournament}.")
    with _held(path, 0o600, refusal, wait=_CHECK_TAKES):
        try:
            yield
        finally:
            with suppress(OSError):  # Windows does not delete an open file
                path.unlink()


def is_playing_locked(database: Path, tournament: int) -> bool:
    path = _beside(database, f"playing-{tournament}")
    if not path.exists():
        return False
    try:
        with FileLock(path, mode=0o600).acquire(blocking=False):
            return False
    except OSError:  # it is held, or it belongs to another user and nothing can be said
        return True


def _beside(database: Path, name: str) -> Path:
    return Path(f"{database.resolve()}.{name}.lock")


@contextmanager
def _held(path: Path, mode: int, refusal: ArenaError, wait: float = 0) -> Iterator[None]:
    try:
        lock = FileLock(path, mode=mode).acquire(timeout=wait)
    except Timeout:
        raise refusal from None
    except OSError:
        raise ArenaError(f"Cannot create {path}. Check that its folder can be written.") from None
    with lock:
        yield
