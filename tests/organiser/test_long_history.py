"""What pages ask for again and again must not read a league's whole history."""

from unittest.mock import Mock

import pytest

from arena.log import store as store_module
from arena.log.entries import Attendance, Noted
from arena.log.store import open_store
from arena.organiser.attendance import latest_findings
from arena.organiser.judges import Judges
from tests.support.logs import opened

TOURNAMENTS = 10


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "arena.db") as store:
        for number in range(1, TOURNAMENTS + 1):
            attendance = Attendance(agent="@ada", present=True, hears=True)
            note = Noted(topic="roll_call", agent="@ada", text=f"Slow in {number}.")
            await store.create([opened("Ada", uuid=str(number)), attendance, note])
        yield store


@pytest.fixture
def decode(monkeypatch):
    counting = Mock(wraps=store_module.decode)
    monkeypatch.setattr(store_module, "decode", counting)
    return counting


async def test_an_owners_page_reads_only_the_latest_roll_call(store, decode):
    await store.openings()  # the store keeps these in memory
    decode.reset_mock()
    findings = await latest_findings(store, ["@ada"])
    assert findings["@ada"].diagnosis == [f"Slow in {TOURNAMENTS}."]
    assert decode.call_count == 2


async def test_a_judges_link_reads_only_its_own_tournament(store, decode):
    assert await Judges(store).links_to(3) == {}
    assert decode.call_count == 1
