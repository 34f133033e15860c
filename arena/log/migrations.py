"""The database's schema, as an ordered list. `PRAGMA user_version` counts those applied."""

import aiosqlite

from arena.errors import ArenaError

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
    # Asked again under the lock: another process may have got there first.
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
