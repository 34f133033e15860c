import asyncio
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from adapters import chat
from arena.log.entries import ROSTER_LOG, Noted
from arena.log.journal import Journal
from arena.log.lock import LockedError, sole_user
from arena.log.store import Cursor, DatabaseError, open_store
from arena.referee.inbox import from_update
from tests.support.seasons import opened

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


async def test_openings_leave_out_the_deals_and_show_what_another_process_added(tmp_path):
    first = opened(deal={"mirage": {"key": "long"}})
    async with open_store(tmp_path / "a.db") as one, open_store(tmp_path / "a.db") as other:
        await one.create([first])
        assert (await one.openings())[1].deal == {"mirage": None}
        await other.create([first.model_copy(update={"uuid": "second", "pack": "masters"})])
        assert [entry.pack for entry in (await one.openings()).values()] == ["ranked", "masters"]


async def test_two_writers_number_their_entries_in_one_sequence(tmp_path):
    async with open_store(tmp_path / "a.db") as one, open_store(tmp_path / "a.db") as other:
        journals = [await Journal.load(store, ROSTER_LOG) for store in (one, other)]
        seen = []
        journals[0].follow(lambda entry: seen.append(entry.n))
        await asyncio.gather(*(journals[n % 2].append(note(str(n))) for n in range(40)))
        await journals[0].catch_up()
        assert seen == list(range(1, 41))
        assert {entry.text for entry in journals[0].entries} == {str(n) for n in range(40)}


async def test_a_write_is_kept_though_its_caller_is_cancelled_and_the_store_closes(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        writes = [asyncio.create_task(store.append(1, [note(text)])) for text in "abc"]
        await asyncio.sleep(0)
        for write in writes:
            write.cancel()
    async with open_store(tmp_path / "a.db") as store:
        assert [entry.text for entry in await store.read(1)] == ["a", "b", "c"]


async def test_a_failed_commit_keeps_nothing_and_the_next_one_works(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        await store.create([opened()])
        failures = await asyncio.gather(
            store.append(1, [note("lost")]), store.create([opened()]), return_exceptions=True
        )
        assert [type(failure) for failure in failures] == [DatabaseError, DatabaseError]
        kept = await asyncio.gather(*(store.append(1, [note(text)]) for text in "ab"))
        assert [(entry.n, entry.text) for (entry,) in kept] == [(2, "a"), (3, "b")]


async def test_entries_can_be_neither_changed_nor_deleted(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        await store.append(ROSTER_LOG, [note("kept")])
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


@pytest.mark.skipif(not hasattr(os, "setuid"), reason="it needs POSIX permissions")
@pytest.mark.parametrize("folder_mode", [0o555, 0o777])
async def test_a_read_only_database_is_read_and_refuses_a_write_clearly(folder_mode):
    with tempfile.TemporaryDirectory() as name:  # unlike tmp_path, another user can reach it
        path = Path(name) / "odd name?#%.db"
        async with open_store(path) as store:
            await store.append(ROSTER_LOG, [message("1")])
        path.chmod(0o444)
        path.parent.chmod(folder_mode)
        reader = await asyncio.create_subprocess_exec(
            sys.executable, "-c", READ_THEN_WRITE, path, stdout=asyncio.subprocess.PIPE
        )
        said = (await reader.communicate())[0].decode()
    assert said.startswith("hello 1\n")
    assert "it is read-only" in said


READ_THEN_WRITE = """
import asyncio, os, pathlib, sys
from arena.log.entries import Noted
from arena.log.store import StoreError, open_store

async def main():
    async with open_store(pathlib.Path(sys.argv[1])) as store:
        print((await store.read(0))[0].text, len(await store.lines(0)))
        try:
            await store.append(0, [Noted(topic="", text="")])
        except StoreError as error:
            print(error)

if os.getuid() == 0:
    os.setuid(65534)  # permissions do not bind root
asyncio.run(main())
"""
