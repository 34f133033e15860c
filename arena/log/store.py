"""The SQLite database that holds the log.

The schema is a list of migrations, and `PRAGMA user_version` counts those that have been applied.
Any process may append, but within a process every write goes through one `Writer`, because
tasks that shared a connection would commit each other's rows. `Store` is what the rest uses.
"""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
    suppress,
)
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import aiosqlite

from arena.errors import ArenaError
from arena.log.codec import BadEntryError, decode, encode
from arena.log.entries import Closed, Delivery, Entry, FromChat, Mark, Opened
from arena.log.lock import is_playing_locked, playing_lock

APPLICATION_ID = 0x436C6177  # "Claw"

MIGRATIONS: list[tuple[str, ...]] = [
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        "CREATE TABLE tournaments (id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE)",
        """CREATE TABLE entries (
            tournament INTEGER NOT NULL, n INTEGER NOT NULL, kind TEXT NOT NULL,
            key TEXT, body TEXT NOT NULL, PRIMARY KEY (tournament, n))""",
        "CREATE UNIQUE INDEX entries_by_key ON entries (tournament, key) WHERE key IS NOT NULL",
        "CREATE INDEX entries_by_kind ON entries (kind, tournament)",
        """CREATE TRIGGER entries_stay BEFORE UPDATE ON entries
            BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
        """CREATE TRIGGER entries_remain BEFORE DELETE ON entries
            BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
        "CREATE TABLE cursors (source TEXT PRIMARY KEY, cursor TEXT NOT NULL)",
    ),
]


async def migrate(db: aiosqlite.Connection, name: str) -> None:
    if await _version(db, name) == len(MIGRATIONS):
        return
    await db.execute_fetchall("PRAGMA journal_mode = WAL")
    await db.execute("BEGIN IMMEDIATE")
    # The version is read again under the lock, since another process may have just migrated.
    for statements in MIGRATIONS[await _version(db, name) :]:
        for statement in statements:
            await db.execute(statement)
    await db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    await db.execute("COMMIT")


async def _version(db: aiosqlite.Connection, name: str) -> int:
    ((version, application, tables),) = await db.execute_fetchall(
        """SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)
           FROM pragma_user_version, pragma_application_id"""
    )
    if tables and application != APPLICATION_ID:
        raise ArenaError(f"{name} is another program's database. Set ARENA_DB to another file.")
    if version > len(MIGRATIONS):
        raise ArenaError(f"{name} is from a newer version of The Claw Games. Upgrade to open it.")
    return int(version)


T = TypeVar("T")
Write = Callable[[aiosqlite.Connection], Awaitable[T]]


class Writer:
    """Commits writes one after another. All that arrive during one commit share the next."""

    def __init__(self, db: aiosqlite.Connection) -> None:
        self._db = db
        self._waiting: list[tuple[Write[Any], bool]] = []  # each with whether it must sync
        # The newest commit. While any write is waiting, it has not begun, and will take them all.
        self._commit: asyncio.Task[list[Any]] | None = None
        self._syncing: bool | None = None  # how the connection was last set

    async def write(self, write: Write[T], sync: bool) -> T:
        """Return once `write` is committed. Cancelling the caller never leaves half of it.

        Without `sync`, the write survives a crash of the process. It survives a power cut only
        after a later write has synced.
        """
        place = len(self._waiting)
        self._waiting.append((write, sync))
        if place == 0 or self._commit is None:
            self._commit = asyncio.create_task(self._commit_after(self._commit))
        results = await asyncio.shield(self._commit)
        return cast(T, results[place])

    async def finish(self) -> None:
        await _wait_for(self._commit)

    async def _commit_after(self, previous: asyncio.Task[list[Any]] | None) -> list[Any]:
        await _wait_for(previous)
        group, self._waiting = self._waiting, []
        sync = any(must_sync for _, must_sync in group)
        if sync != self._syncing:
            await self._db.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
            self._syncing = sync
        await self._db.execute("BEGIN IMMEDIATE")
        try:
            results = [await write(self._db) for write, _ in group]
            await self._db.execute("COMMIT")
        except Exception:
            with suppress(sqlite3.Error):  # a full disk has rolled back already
                await self._db.execute("ROLLBACK")
            raise
        return results


async def _wait_for(commit: asyncio.Task[list[Any]] | None) -> None:
    if commit:
        with suppress(Exception):  # the callers of `write` get its error
            await asyncio.shield(commit)


E = TypeVar("E", bound=Entry)

LOCK_WAIT = 10.0  # real seconds for which a write waits for another process
# These entries are committed without waiting for the disk. Resuming would make them again, and
# nothing outside the log depends on them.
_REMADE = (Closed, Delivery, Mark)
_LINES = "SELECT body FROM entries WHERE tournament = ? ORDER BY n"
_FIXES = {
    "SQLITE_FULL": "the disk is full. Free some space",
    "SQLITE_IOERR": "the disk is full or failing. Free some space or move the file",
    "SQLITE_BUSY": "another program keeps it locked. Close that program",
    "SQLITE_READONLY": "it is read-only. Give yourself the right to write to it and its folder",
    "SQLITE_CANTOPEN": "it cannot be opened. Set ARENA_DB to a file in a folder that exists",
    "SQLITE_NOTADB": "it is not a database. Set ARENA_DB to another file",
    "SQLITE_CORRUPT": "it is damaged. Restore a copy, or import an export into a new file",
}


class StoreError(ArenaError):
    """The database failed. Nothing of the failed write was kept, and all before it is safe."""


class DatabaseError(StoreError):
    """SQLite itself failed. Unlike an entry that cannot be read, this may pass."""


class Cursor(NamedTuple):
    """How far the updates of one account have been stored."""

    source: str
    position: str


class Merged(NamedTuple):
    tournament: int
    added: int  # entries
    differs_at: int | None = None  # the first entry that differs, in which case none was added


class Store:
    def __init__(self, path: Path, reader: aiosqlite.Connection, writer: Writer) -> None:
        self.path = path
        self._reader = reader
        self._writer = writer
        self._openings: dict[int, Opened] = {}

    def playing(self, tournament: int) -> AbstractContextManager[None]:
        """Within this, `is_being_played` is true in every process."""
        return playing_lock(self.path, tournament)

    def is_being_played(self, tournament: int) -> bool:
        return is_playing_locked(self.path, tournament)

    async def create(self, entries: Sequence[Entry]) -> int:
        """Store a tournament that starts with `entries`, and return its number."""
        opened = entries[0]
        assert isinstance(opened, Opened)

        async def write(db: aiosqlite.Connection) -> int:
            row = await db.execute("INSERT INTO tournaments (uuid) VALUES (?)", (opened.uuid,))
            assert row.lastrowid is not None
            await _insert(db, row.lastrowid, entries)
            return row.lastrowid

        return await self._write(write)

    async def merge(self, entries: Sequence[Entry], lines: Sequence[str]) -> Merged:
        """Store an imported log, or what it adds to our copy, with its JSON `lines` unchanged."""
        opened = entries[0]
        assert isinstance(opened, Opened)

        async def write(db: aiosqlite.Connection) -> Merged:
            await db.execute("INSERT OR IGNORE INTO tournaments (uuid) VALUES (?)", (opened.uuid,))
            ((number,),) = await db.execute_fetchall(
                "SELECT id FROM tournaments WHERE uuid = ?", (opened.uuid,)
            )
            ours = list(await db.execute_fetchall(_LINES, (number,)))
            for entry, (body,) in zip(entries, ours, strict=False):
                if entry != self._decode(number, entry.n, body):
                    return Merged(number, 0, entry.n)
            rows = [
                (number, entry.n, entry.kind, _key(entry), line)
                for entry, line in zip(entries[len(ours) :], lines[len(ours) :], strict=True)
            ]
            await db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
            return Merged(number, len(rows))

        return await self._write(write)

    async def append(
        self, tournament: int, entries: Sequence[E], cursor: Cursor | None = None
    ) -> list[E]:
        """Commit the entries and the cursor together. Return the new entries with their numbers."""

        async def write(db: aiosqlite.Connection) -> list[E]:
            if cursor:
                await db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", cursor)
            return await _insert(db, tournament, entries) if entries else []

        return await self._write(write, not all(isinstance(e, _REMADE) for e in entries))

    async def read(
        self, tournament: int, after: int = 0, limit: int = -1, without: Sequence[type[Entry]] = ()
    ) -> list[Entry]:
        """The entries after the one numbered `after`, except those of the kinds in `without`."""
        rows = await self._rows(
            f"""SELECT n, body FROM entries WHERE tournament = ? AND n > ?
                AND kind NOT IN ({",".join("?" * len(without))}) ORDER BY n LIMIT ?""",
            tournament,
            after,
            *(kind.model_fields["kind"].default for kind in without),
            limit,
        )
        return [self._decode(tournament, n, body) for n, body in rows]

    async def lines(self, tournament: int) -> list[str]:
        """Each entry's JSON as it was first stored, whatever version wrote it."""
        return [row[0] for row in await self._rows(_LINES, tournament)]

    async def latest(self, kind: type[E]) -> dict[int, E]:
        """The last entry of this kind in each tournament that has one, oldest tournament first."""
        rows = await self._rows(
            """SELECT tournament, max(n), body FROM entries WHERE kind = ?
               GROUP BY tournament ORDER BY tournament""",
            kind.model_fields["kind"].default,
        )
        return {number: cast(E, self._decode(number, n, body)) for number, n, body in rows}

    async def openings(self) -> dict[int, Opened]:
        """Each tournament's first entry, oldest first. Of its deal only the names are left.

        The deals of a long history would fill the memory. An entry never changes, so each is
        read only once.
        """
        numbers = (await self.tournaments()).values()
        for number in numbers:
            if number not in self._openings:
                (opened,) = await self.read(number, limit=1)
                assert isinstance(opened, Opened)
                names = dict.fromkeys(opened.deal)
                self._openings[number] = opened.model_copy(update={"deal": names})
        return {number: self._openings[number] for number in numbers}

    async def every(self, kind: type[E]) -> list[tuple[int, E]]:
        """All entries of this kind, each with its tournament, in the order of the logs."""
        rows = await self._rows(
            "SELECT tournament, n, body FROM entries WHERE kind = ? ORDER BY tournament, n",
            kind.model_fields["kind"].default,
        )
        return [(number, cast(E, self._decode(number, n, body))) for number, n, body in rows]

    async def tournaments(self) -> dict[str, int]:
        """Each tournament's number by its UUID, oldest first."""
        return dict(await self._rows("SELECT uuid, id FROM tournaments ORDER BY id"))

    async def lengths(self) -> dict[int, int]:
        """How many entries each tournament has."""
        query = "SELECT id, (SELECT max(n) FROM entries WHERE tournament = id) FROM tournaments"
        return dict(await self._rows(query))

    async def cursor(self, source: str) -> str | None:
        rows = await self._rows("SELECT cursor FROM cursors WHERE source = ?", source)
        return rows[0][0] if rows else None

    async def _rows(self, query: str, *values: object) -> list[Any]:
        with _explained(self.path):
            return list(await self._reader.execute_fetchall(query, values))

    async def _write(self, write: Write[T], sync: bool = True) -> T:
        with _explained(self.path):
            return await self._writer.write(write, sync)

    def _decode(self, tournament: int, n: int, body: str) -> Entry:
        try:
            return decode(body)
        except BadEntryError as error:
            where = f"Entry {n} of tournament {tournament} in {self.path}"
            raise StoreError(f"{where} cannot be read: {error}.") from None


@asynccontextmanager
async def open_store(path: Path) -> AsyncIterator[Store]:
    async with AsyncExitStack() as stack:
        with _explained(path):
            _create_private(path)
            # A failed connect would leave aiosqlite's thread running, so sqlite3 tries it first.
            address = _address(path)
            sqlite3.connect(address, uri=True).close()
            # The reader has a connection of its own so that it never sees uncommitted rows.
            db, reader = [
                await stack.enter_async_context(
                    aiosqlite.connect(address, uri=True, isolation_level=None, timeout=LOCK_WAIT)
                )
                for _ in range(2)
            ]
            await migrate(db, str(path))
        _make_private(path)
        writer = Writer(db)
        stack.push_async_callback(writer.finish)
        yield Store(path, reader, writer)


def _create_private(database: Path) -> None:
    """Create the file for its owner alone. SQLite gives its side files the same mode."""
    with suppress(OSError):  # it exists already, or SQLite will say what is wrong
        database.resolve().touch(0o600, exist_ok=False)


def _address(database: Path) -> str:
    """The URI with which SQLite opens the database.

    In a read-only folder SQLite cannot make the side files that even a reader needs, unless it is
    told that the database will not change. That is safe to say if there is no write-ahead file,
    because every writer keeps one.
    """
    file = database.resolve()
    is_read_only = file.exists() and not os.access(file.parent, os.W_OK)
    is_immutable = is_read_only and not Path(f"{file}-wal").exists()
    return file.as_uri() + ("?immutable=1" if is_immutable else "")


def _make_private(database: Path) -> None:
    """Keep other users out, since the log holds keys and agents may run on this machine."""
    for ending in ("", "-wal", "-shm", "-journal"):
        with suppress(OSError):  # a side file may be missing, or the database someone else's
            file = Path(f"{database.resolve()}{ending}")
            if (mode := file.stat().st_mode) & 0o077:
                file.chmod(mode & 0o700)


async def _insert(db: aiosqlite.Connection, number: int, entries: Sequence[E]) -> list[E]:
    ((last,),) = await db.execute_fetchall(
        "SELECT coalesce(max(n), 0) FROM entries WHERE tournament = ?", (number,)
    )
    stored: list[E] = []
    for entry in entries:
        numbered = entry.model_copy(update={"n": last + len(stored) + 1})
        row = await db.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (number, numbered.n, entry.kind, _key(entry), encode(numbered)),
        )
        if row.rowcount:
            stored.append(numbered)
    return stored


def _key(entry: Entry) -> str | None:
    return entry.key if isinstance(entry, FromChat) else None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        fix = _FIXES.get(code, f"{error}. Check the file")
        raise DatabaseError(f"The database {path} cannot be used: {fix}, then try again.") from None
