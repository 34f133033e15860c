"""The digest of a log, which lets anyone check a copy of it against what the referee posted.

The digest is taken over the entries as they were first stored, which is how they are exported and
imported. A later version that adds a field or upgrades an entry changes only what it reads into
memory, so an old digest stays true.

A `Sealed` entry records each digest. The posting of the results comes after it and so cannot be
covered by it. An export therefore stops at the seal, unless more than posting has happened since.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence

from arena.log.entries import Cue, Delivery, Entry, Noted, Paused, Resumed, RoomMoved, Sealed

# What may follow a seal without changing anything that the seal vouches for.
POSTING = (Cue, Delivery, Noted, RoomMoved, Paused, Resumed, Sealed)


def digests(lines: Iterable[str], lengths: Iterable[int]) -> dict[int, str]:
    """The digest of the first so many entries, for each length. Spacing and key order are free."""
    wanted, found, so_far = set(lengths), {}, hashlib.sha256()
    for length, line in enumerate(lines, 1):
        so_far.update(json.dumps(json.loads(line), sort_keys=True).encode() + b"\n")
        if length in wanted:
            found[length] = so_far.hexdigest()
    return found


def seal_after(last: Entry, digest: str) -> Sealed:
    """It has no time of its own, so every field of it follows from what it covers."""
    return Sealed(at=last.at, t=last.t, covers=last.n, digest=digest)


def last_seal(entries: Sequence[Entry]) -> Sealed | None:
    return next((e for e in reversed(entries) if isinstance(e, Sealed) and e.holds), None)


def export_length(entries: Sequence[Entry]) -> int:
    seal = last_seal(entries)
    is_current = seal and all(isinstance(entry, POSTING) for entry in entries[seal.n :])
    return seal.n if seal and is_current else len(entries)
