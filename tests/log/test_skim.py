import json
import sqlite3
from contextlib import closing

import pytest

from adapters import chat
from arena.log import codec
from arena.log.entries import Message, Noted
from arena.log.skim import skimmed
from arena.log.store import StoreError, open_store

ADA = chat.Author("1", "@ada", "Ada", True)
SAID = Message(key="k", room="r", id="1", author=ADA, text='é, "😀"\n},{\u2028')
NOTE = Noted(topic="test", text="two\r\nlines")


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "a.db") as opened:
        await opened.append(1, [SAID])
        yield opened


def put_second(store, kind, body):
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute("INSERT INTO entries VALUES (1, 2, ?, NULL, ?)", (kind, body))


def written(entry, **fields):
    return json.dumps({**entry.model_dump(mode="json"), "n": 2, **fields})


@pytest.mark.parametrize(("after", "limit"), [(0, 9), (0, 1), (1, 1), (1, 3), (5, 9)])
async def test_skimming_gives_what_reading_gives_with_less_of_each_message(store, after, limit):
    files = (chat.Attachment("a.py", 1, "x"), chat.Attachment("b.png", 9, None))
    with_files = SAID.model_copy(update={"key": "other", "attachments": files})
    await store.append(1, [NOTE, NOTE, with_files, NOTE])
    await store.append(2, [SAID, NOTE])
    read = await store.read(1, after, limit)
    expected = [skimmed(entry) if isinstance(entry, Message) else entry for entry in read]
    assert await store.skim(1, after, limit) == expected


@pytest.mark.parametrize(
    ("kind", "body", "complaint"),
    [
        ("message", "", "not a log entry"),
        ("message", written(SAID)[:-9], "not a log entry"),
        ("message", f"{written(SAID)},{written(SAID)}", "not a log entry"),
        ("message", written(SAID, text=7), "'text' is wrong"),
        ("message", written(SAID, t=float("inf")), "'t' is wrong"),
        ("message", written(SAID, version=2), "newer version"),
        ("noted", "", "not a log entry"),
        ("noted", written(NOTE, text=None), "'text' is wrong"),
        ("cheer", written(NOTE, kind="cheer"), "'cheer' is unknown"),
    ],
)
async def test_a_damaged_entry_is_named(store, kind, body, complaint):
    put_second(store, kind, body)
    with pytest.raises(StoreError, match=f"Entry 2 of tournament 1 .*{complaint}"):
        await store.skim(1, 0, 9)


async def test_an_older_message_is_upgraded(store, monkeypatch):
    monkeypatch.setitem(codec.UPGRADES, ("message", 0), lambda old: {**old, "text": "upgraded"})
    put_second(store, "message", written(SAID, version=0))
    assert (await store.skim(1, 0, 9))[1].text == "upgraded"
