"""Writes the public site as static files.

The folder may hold other people's files, such as a host's settings. A list in the folder names each
file that was published, with its hash, and only a file that still has that hash is ever replaced
or deleted. The site is first made in a temporary folder, so that a clash is found before anything
has changed.
"""

import hashlib
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from arena.errors import ArenaError
from arena.files import write_file
from arena.log.seals import last_seal
from arena.log.store import Store
from arena.organiser.transfer import as_jsonl
from arena.scoring import Scoresheet
from arena.scoring.league import League, Summary
from arena.web.exports import as_html
from arena.web.league import LEAGUE_LINKS, History, Sitemap, log_path
from arena.web.pages import static

LIST_OF_FILES = ".arena-published.json"
_STATIC = ("base.css", "page.css", "league.css", "local-time.js")
# By path. While a publish is under way, a file may have its old hash or its new one.
_HASHES = TypeAdapter(dict[str, list[str]])


class Published(NamedTuple):
    league: League
    faults: dict[int, str]  # why a tournament is left out
    files: int
    written: int
    removed: int
    kept: list[Path]  # no longer part of the site, but changed by someone else


async def publish(store: Store, out: Path) -> Published:
    history = History(store)
    try:
        own = _own_files(out)
        league = await history.league()
        sitemap = Sitemap(history, league, await history.next_dates(), LEAGUE_LINKS, published=True)
        with TemporaryDirectory() as draft:
            hashes = {}
            async for path, content in _files(store, sitemap):
                _write(Path(draft, path), content)
                hashes[path] = hashlib.sha256(content).hexdigest()
            counts = _replace(out, own, Path(draft), hashes)
    except OSError as error:
        raise ArenaError(
            f"Cannot publish to {out}: {error.strerror} ({error.filename}). Choose another --out."
        ) from None
    return Published(league, history.faults, len(hashes), *counts)


async def _files(store: Store, sitemap: Sitemap) -> AsyncIterator[tuple[str, bytes]]:
    for name in _STATIC:
        yield f"static/{name}", static(name).encode()
    for path in sitemap.pages:
        yield f"{path}index.html", (await sitemap.html(path)).encode()
    for tournament in sitemap.league.tournaments:
        if not tournament.sealed:
            for file in await _record(store, tournament):
                yield file


async def _record(store: Store, tournament: Summary) -> list[tuple[str, bytes]]:
    """The replay, and the log as far as its last digest, which is what anyone can check."""
    number = tournament.number
    lines = await store.lines(number)
    entries = await store.read(number, limit=len(lines))
    seal = last_seal(entries)
    if Scoresheet(entries).is_secret or (seal.digest if seal else "") != tournament.digest:
        raise ArenaError(f"Tournament {number} changed just now. Run the command again.")
    return [
        (f"{number}/index.html", as_html(number, entries, home="../")),
        (log_path(number), as_jsonl(lines[: seal.n] if seal else lines)),
    ]


def _own_files(out: Path) -> dict[str, list[str]]:
    try:
        listed = _HASHES.validate_json((out / LIST_OF_FILES).read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError:
        raise ArenaError(
            f"{out / LIST_OF_FILES} is damaged, so the published files cannot be told from others. "
            "Restore it, or choose another --out."
        ) from None
    return {path: hashes for path, hashes in listed.items() if _is_plain_path(out, path)}


def _replace(
    out: Path, own: dict[str, list[str]], draft: Path, hashes: dict[str, str]
) -> tuple[int, int, list[Path]]:
    found = {path: _hash_of(out, path) for path in own | hashes}
    foreign = {p for p, h in found.items() if h and h not in (hashes.get(p), *own.get(p, ()))}
    if clashes := sorted(foreign & hashes.keys()):
        more = f" and {len(clashes) - 1} more" if clashes[1:] else ""
        raise ArenaError(
            f"{out / clashes[0]}{more} would be overwritten, but `arena publish` did not write "
            "what is there. Nothing was changed. Move it away, or choose another --out."
        )
    final = {path: [new] for path, new in hashes.items()}
    both = {path: [*own.get(path, ()), *final.get(path, ())] for path in found}
    _write(out / LIST_OF_FILES, _HASHES.dump_json(both, indent=1))
    stale = [out / p for p in own if p not in hashes and found[p] and p not in foreign]
    for file in stale:
        file.unlink()
        with suppress(OSError):  # the folder holds something else
            file.parent.rmdir()
    changed = [path for path, new in hashes.items() if found[path] != new]
    for path in changed:
        _write(out / path, (draft / path).read_bytes())
    _write(out / LIST_OF_FILES, _HASHES.dump_json(final, indent=1))
    return len(changed), len(stale), [out / path for path in sorted(foreign)]


def _hash_of(out: Path, path: str) -> str:
    """Empty if the place is free. A link or a folder that is in the way matches no hash."""
    file = out / path
    if not _is_plain_path(out, path) or file.is_dir():
        return "in the way"
    try:
        return hashlib.sha256(file.read_bytes()).hexdigest()
    except FileNotFoundError:
        return ""


def _is_plain_path(out: Path, path: str) -> bool:
    """Whether it stays in the folder, and leads through no link."""
    file = out.resolve() / path
    return file.resolve() == file and file.is_relative_to(out.resolve())


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    write_file(file, content)
