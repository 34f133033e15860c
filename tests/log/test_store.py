import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from adapters import chat
from arena.errors import ArenaError
from arena.log import codec
from arena.log.entries import DESK, Noted, from_update
from arena.log.journal import Journal
from arena.log.lock import LockedError, exclusive
from arena.log.store import Cursor, StoreError, open_store

ADA = chat.Author("1", "@ada", "Ada", True)


def message(key, text="hello"):
    return from_update(chat.Message(key=key, room="r", id=key, author=ADA, text=text))


def note(text):
    return Noted(topic="test", text=text)


async def test_a_repeated_update_is_stored_once_and_its_cursor_moves(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        await store.append(1, [message("a"), message("a")], Cursor("bot", "1"))
        new = await store.append(1, [message("a"), message("b")], Cursor("bot", "2"))
        assert [(entry.n, entry.key) for entry in new] == [(2, "b")]
    async with open_store(tmp_path / "a.db") as store:
        assert [entry.key for entry in await store.read(1)] == ["a", "b"]
        assert await store.cursor("bot") == "2"


async def test_two_writers_number_their_entries_in_one_sequence(tmp_path):
    async with open_store(tmp_path / "a.db") as one, open_store(tmp_path / "a.db") as other:
        journals = [await Journal.load(store, DESK) for store in (one, other)]
        seen = []
        journals[0].follow(lambda entry: seen.append(entry.n))
        await asyncio.gather(*(journals[n % 2].append(note(str(n))) for n in range(40)))
        await journals[0].catch_up()
        assert seen == list(range(1, 41))
        assert {entry.text for entry in journals[0].entries} == {str(n) for n in range(40)}


async def test_entries_can_be_neither_changed_nor_deleted(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        await store.append(DESK, [note("kept")])
    with closing(sqlite3.connect(tmp_path / "a.db")) as db:
        for statement in ("UPDATE entries SET body = ''", "DELETE FROM entries"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                db.execute(statement)


async def test_a_locked_database_keeps_nothing_of_the_write_and_recovers(tmp_path):
    async with open_store(tmp_path / "a.db", lock_wait=0.05) as store:
        with closing(sqlite3.connect(tmp_path / "a.db", isolation_level=None)) as rival:
            rival.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreError, match="locked"):
                await store.append(1, [message("a")], Cursor("bot", "1"))
        assert await store.cursor("bot") is None
        assert len(await store.append(1, [message("a")])) == 1


async def test_half_an_emoji_can_be_stored(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        await store.append(1, [message("a", "cut \ud83d")])
        assert (await store.read(1))[0].text == "cut ?"


@pytest.mark.parametrize(
    ("setup", "complaint"),
    [
        ("CREATE TABLE theirs (x)", "another program"),
        ("PRAGMA user_version = 999", "newer version"),
        (None, "not a database"),
    ],
)
async def test_a_foreign_file_is_refused_and_left_alone(tmp_path, setup, complaint):
    path = tmp_path / "a.db"
    if setup:
        with closing(sqlite3.connect(path)) as db:
            db.execute(setup)
    else:
        path.write_text("Dear diary, " * 50)
    before = path.read_bytes()
    with pytest.raises(ArenaError, match=complaint):
        async with open_store(path):
            pass
    assert path.read_bytes() == before


def test_an_older_entry_is_upgraded_and_a_newer_one_refused(monkeypatch):
    def renamed(fields):
        fields["text"] = fields.pop("words")
        return fields

    monkeypatch.setitem(codec.UPGRADES, ("noted", 0), renamed)
    old = {"kind": "noted", "version": 0, "topic": "test", "words": "hello"}
    assert codec.decode(json.dumps(old)) == note("hello")
    with pytest.raises(codec.BadEntryError, match="newer version"):
        codec.decode(codec.encode(note("hello").model_copy(update={"version": 2})))


def test_a_lock_has_one_holder_at_a_time(tmp_path):
    path = tmp_path / "lock"
    with exclusive(path, "busy"), pytest.raises(LockedError, match="busy"), exclusive(path, "busy"):
        pass
    with exclusive(path, "busy"):
        assert path.exists()
