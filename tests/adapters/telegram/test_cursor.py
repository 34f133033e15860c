import time

import pytest

from adapters.telegram import cursor_after, offset_of


def test_a_cursor_asks_for_the_next_update():
    assert offset_of(7, cursor_after(7, 41)) == 42


@pytest.mark.parametrize(
    "cursor", [None, "", "junk", cursor_after(8, 41)], ids=["none", "empty", "junk", "another bot"]
)
def test_a_foreign_cursor_confirms_nothing(cursor):
    assert offset_of(7, cursor) is None


def test_a_cursor_lapses_before_telegram_restarts_its_ids(monkeypatch):
    cursor, now = cursor_after(7, 41), time.time()
    monkeypatch.setattr(time, "time", lambda: now + 24 * 3600)
    assert offset_of(7, cursor) == 42
    monkeypatch.setattr(time, "time", lambda: now + 6 * 24 * 3600)
    assert offset_of(7, cursor) is None
