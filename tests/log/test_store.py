import asyncio
import os
import sqlite3
from contextlib import closing

import pytest

from adapters import chat
from arena.log.entries import DESK, Noted, from_update
from arena.log.journal import Journal
from arena.log.lock import LockedError, sole_user
from arena.log.store import Cursor, open_store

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


async def test_a_bot_has_one_user_at_a_time(tmp_path):
    bot = (tmp_path / "a.db", "telegram", "1")
    with sole_user(*bot), sole_user(*bot[:2], "2"), pytest.raises(LockedError), sole_user(*bot):
        pass
    with sole_user(*bot):
        assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
async def test_the_database_and_its_side_files_are_private_even_if_they_were_not(tmp_path):
    def modes():
        return {file.name: file.stat().st_mode & 0o777 for file in tmp_path.iterdir()}

    private = dict.fromkeys(("a.db", "a.db-wal", "a.db-shm"), 0o600)
    async with open_store(tmp_path / "a.db") as store:
        await store.tournaments()
        assert modes() == private
        for name in private:
            (tmp_path / name).chmod(0o644)
        async with open_store(tmp_path / "a.db"):
            assert modes() == private
