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

# These kinds of entry only post the results, so they may follow a seal without outdating it.
POSTING = (Cue, Delivery, Noted, RoomMoved, Paused, Resumed, Sealed)


def digests(lines: Iterable[str], lengths: Iterable[int]) -> dict[int, str]:
    """For each length, the digest of that many entries from the start.

    The JSON's spacing and the order of its keys do not affect a digest.
    """
    wanted, found, so_far = set(lengths), {}, hashlib.sha256()
    for length, line in enumerate(lines, 1):
        so_far.update(json.dumps(json.loads(line), sort_keys=True).encode() + b"\n")
        if length in wanted:
            found[length] = so_far.hexdigest()
    return found


def seal_after(last: Entry, digest: str) -> Sealed:
    """The seal for a log. It takes the last entry's time, so anyone can make the same seal."""
    return Sealed(at=last.at, t=last.t, covers=last.n, digest=digest)


def last_seal(entries: Sequence[Entry]) -> Sealed | None:
    return next((e for e in reversed(entries) if isinstance(e, Sealed) and e.holds), None)


def export_length(entries: Sequence[Entry]) -> int:
    seal = last_seal(entries)
    is_current = seal and all(isinstance(entry, POSTING) for entry in entries[seal.n :])
    return seal.n if seal and is_current else len(entries)
