"""A tournament's log as JSON Lines, and back. Each entry travels as it was first stored."""

from collections.abc import Iterable

from arena.errors import ArenaError
from arena.log.journal import Journal
from arena.log.seals import export_length
from arena.log.store import Store
from arena.organiser.verifying import Verified

MAX_IMPORT_BYTES = 200 * 1024 * 1024
_LINE_BREAKS = str.maketrans({c: f"\\u{ord(c):04x}" for c in "\x85\u2028\u2029"})


def as_jsonl(lines: Iterable[str]) -> bytes:
    """Characters that some readers take for line ends are escaped."""
    return "".join(line.translate(_LINE_BREAKS) + "\n" for line in lines).encode()


async def export_log(journal: Journal) -> bytes:
    lines = await journal.stored_lines()
    return as_jsonl(lines[: export_length(journal.entries[: len(lines)])])


async def import_log(store: Store, log: Verified, name: str) -> tuple[int, int]:
    """Return the tournament's number here, and how many entries were new."""
    merged = await store.merge(log.entries, log.lines)
    if merged.differs_at:
        raise ArenaError(
            f"{name} is tournament {merged.tournament}, but differs from it at entry "
            f"{merged.differs_at}. Set ARENA_DB to another file to import it there."
        )
    return merged.tournament, merged.added
