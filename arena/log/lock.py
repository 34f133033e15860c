"""A lock between processes that the system frees when its holder dies, even by SIGKILL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from arena.errors import ArenaError


class LockedError(ArenaError):
    pass


@contextmanager
def sole_user(database: Path, platform: str, bot: str) -> Iterator[None]:
    """Only the holder of a bot's lock polls or sends. It is a transaction on a side file."""
    path = Path(f"{database.resolve()}.{platform}-{quote(bot, safe='')}.lock")
    try:
        connection = sqlite3.connect(path, timeout=0, isolation_level=None)
    except sqlite3.Error:
        raise ArenaError(f"Cannot create {path}. Check that its folder can be written.") from None
    with closing(connection):
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise LockedError(
                "Another arena process is already running with this bot. Stop it first, or, if "
                "it is `arena serve`, give it the command in the chat."
            ) from None
        yield
