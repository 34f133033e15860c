"""A tournament's whole log as JSON Lines, and back."""

import re
from collections.abc import Sequence

from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.log.codec import BadEntryError, decode, encode
from arena.log.entries import Cue, Entry, Heard, Mark, Opened
from arena.log.store import Store
from arena.packs import commitment
from arena.scoring import Sheet, results_of
from arena.transcript import Transcript

MAX_IMPORT_BYTES = 200 * 1024 * 1024
_LINE_BREAKS = str.maketrans({c: f"\\u{ord(c):04x}" for c in "\x85\u2028\u2029"})


def as_jsonl(entries: Sequence[Entry]) -> bytes:
    """Characters that some readers take for line ends are escaped."""
    return "".join(encode(entry).translate(_LINE_BREAKS) + "\n" for entry in entries).encode()


async def import_log(store: Store, text: str, name: str) -> tuple[int, int]:
    """Return the tournament's number here, and how many entries were new."""
    entries = _parsed(text, name)
    opened = entries[0]
    assert isinstance(opened, Opened)
    _check_seal(opened, entries, name)
    _check_whole(entries, name)
    number = (await store.tournaments()).get(opened.uuid)
    if number is None:
        return await store.create(entries), len(entries)
    ours = await store.read(number)
    if different := [a.n for a, b in zip(ours, entries, strict=False) if a != b]:
        raise ArenaError(
            f"{name} is tournament {number}, but differs from it at entry {different[0]}. "
            "Set ARENA_DB to another file to import it there."
        )
    return number, len(await store.append(number, entries[len(ours) :]))


def _parsed(text: str, name: str) -> list[Entry]:
    entries: list[Entry] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            entry = decode(line)
            if entry.n != len(entries) + 1:
                raise BadEntryError(f"it is entry {entry.n}, and {len(entries) + 1} was due")
            if isinstance(entry, Opened) == bool(entries):
                raise BadEntryError("a log has one opening entry, and starts with it")
        except BadEntryError as error:
            raise ArenaError(
                f"{name}, line {number}: {error}. Use an unedited `arena export --format jsonl`."
            ) from None
        entries.append(entry)
    if not entries:
        raise ArenaError(f"{name} is empty. Use a file from `arena export --format jsonl`.")
    return entries


def _check_seal(opened: Opened, entries: Sequence[Entry], name: str) -> None:
    openings = (e.text for e in entries if isinstance(e, Cue) and e.step == "opening")
    posted = {seal for text in openings for seal in re.findall(r"deal: ([0-9a-f]{64})", text)}
    if posted | {opened.commitment} != {commitment(opened.pack_digest, opened.seed, opened.deal)}:
        raise ArenaError(
            f"{name} does not match the hash (commitment) that was posted before play: its seed, "
            "pack or deal has been changed. Ask the organiser for the original file."
        )


def _check_whole(entries: Sequence[Entry], name: str) -> None:
    """A log that cannot be scored must not get into a table that nothing is deleted from."""
    keys = [entry.key for entry in entries if isinstance(entry, Heard)]
    try:
        sheet = Sheet(entries)
        cited = (n for mark in entries if isinstance(mark, Mark) for n in mark.evidence)
        if len(set(keys)) < len(keys) or not all(0 < n <= len(entries) for n in cited):
            raise ValueError
        if not EVENTS.keys() >= {*sheet.opened.events, *(m.event for m in sheet.marks.values())}:
            raise ValueError
        Transcript(entries)
        results_of(0, sheet)
    except (LookupError, ValueError, ArithmeticError):
        raise ArenaError(
            f"The entries of {name} do not fit together, or are from a newer version. "
            "Use an unedited export, or upgrade."
        ) from None
