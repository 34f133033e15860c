import json

import pytest

from arena.log.entries import Message
from arena.log.store import open_store
from arena.web import broadcaster as feed
from arena.web.broadcaster import Broadcaster, Feed
from arena.web.views import FullView, PublicView
from tests.web.logs import changed, first, in_play, own_rooms, shared_room


@pytest.fixture
async def store(tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "ENTRIES_A_FRAME", 25)
    async with open_store(tmp_path / "arena.db") as opened:
        yield opened


@pytest.fixture(params=[shared_room, own_rooms])
def playing(request):
    return in_play(request.param())


def rows_in(buffer):
    return [row for one in buffer.frames[1:] for row in json.loads(one.split(b"data: ", 1)[1])]


def scores_last(rows):
    """The page keeps marks and scores apart from the rest, so their place among it is free."""
    return sorted(rows, key=lambda row: row["kind"] in ("mark", "score"))


async def test_a_feed_holds_the_rows_that_the_views_make_of_whole_entries(playing, store):
    await store.create(playing)
    fed = await Feed.open(store, 1)
    while await fed.advance(store):
        pass
    view = FullView(1, playing[0])
    public_view, full, public = PublicView(playing[0], view), [], []
    for entry in playing:
        full += (rows := view.rows(entry))
        public += public_view.rows(entry, rows)
    full, public = json.loads(json.dumps([full + view.caught_up(), public]))
    assert scores_last(rows_in(fed.buffer(secret=True))) == scores_last(full)
    assert rows_in(fed.buffer(secret=False)) == public


async def test_the_clock_runs_on_from_a_last_message(log, store):
    said = first(log, Message)
    await store.create(changed(log[: said.n], said, t=10**9))
    fed = await Feed.open(store, 1)
    while await fed.advance(store):
        pass
    assert json.loads(fed.clock().split(b"data: ")[1]) >= 10**9


async def test_a_log_whose_page_is_loading_is_read_before_the_unwatched_latest(
    log, store, monkeypatch
):
    await store.create(log[:100])
    await store.create(changed(log[:100], log[0], uuid="second"))
    turns, read = [], store.read

    async def noting(number, after=0, limit=-1):
        turns.extend([number] * (limit > 1))
        return await read(number, after, limit)

    monkeypatch.setattr(store, "read", noting)
    monkeypatch.setattr("arena.web.broadcaster.IDLE_POLL", -1)
    broadcaster = Broadcaster(store)
    broadcaster.expect(1)
    await broadcaster.follow(lambda: 2 in turns)
    assert turns == [1] * 4 + [2] * 4
