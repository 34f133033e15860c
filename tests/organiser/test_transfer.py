import json

import pytest

from arena.errors import ArenaError
from arena.log.entries import Noted
from arena.log.store import open_store
from arena.organiser.transfer import as_jsonl, import_log
from tests.support.games import finished_log


@pytest.fixture(scope="module")
def log():
    return finished_log("ranked")


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        yield store


async def test_an_export_imports_whole_once_and_a_longer_one_adds_the_rest(log, store):
    later = [*log, Noted(n=len(log) + 1, topic="test", text="one\u2028line")]
    text = as_jsonl(later).decode()
    assert len(text.splitlines()) == len(later)
    assert await import_log(store, as_jsonl(log).decode(), "x") == (1, len(log))
    assert await import_log(store, as_jsonl(log).decode(), "x") == (1, 0)
    assert await import_log(store, text, "x") == (1, 1)
    assert await store.read(1) == later


def other_seed(rows):
    rows[0]["seed"] = "8"


def other_deal(rows):
    rows[0]["deal"]["syllogism"]["window"] = 5


def missing_line(rows):
    del rows[40]


def stray_reference(rows):
    next(row for row in rows if row["kind"] == "closed")["cue"] = 99_999


def newer_format(rows):
    rows[0]["format"] = 99


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (other_seed, "does not match the hash"),
        (other_deal, "does not match the hash"),
        (missing_line, "line 41"),
        (stray_reference, "do not fit together"),
        (newer_format, "newer version"),
    ],
)
async def test_a_changed_export_is_refused_and_nothing_is_kept(log, store, change, complaint):
    rows = [json.loads(line) for line in as_jsonl(log).splitlines()]
    change(rows)
    with pytest.raises(ArenaError, match=complaint):
        await import_log(store, "\n".join(map(json.dumps, rows)), "x")
    assert await store.tournaments() == {}
