"""A lock between processes that the system frees when its holder dies, even by SIGKILL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.errors import ArenaError


class LockedError(ArenaError):
    pass


@contextmanager
def exclusive(path: Path, busy: str) -> Iterator[None]:
    """Hold the side file at `path`, or fail at once with the message `busy`."""
    try:
        connection = sqlite3.connect(path, timeout=0, isolation_level=None)
    except sqlite3.Error:
        raise ArenaError(f"Cannot create {path}. Check that its folder can be written.") from None
    with closing(connection):
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise LockedError(busy) from None
        yield
