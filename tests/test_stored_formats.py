"""What each released format stored must open whole. Add fixtures for a new one; change none."""

import json
import shutil
from pathlib import Path

import pytest

from arena.events.registry import EVENTS
from arena.judging.cards import cards_of
from arena.log.entries import Agent
from arena.log.journal import Journal
from arena.log.store import open_store
from arena.organiser.amending import remarked
from arena.organiser.calendar import Calendar
from arena.organiser.roster import RosterLog
from arena.organiser.transfer import export_log, import_log, verify
from arena.packs import deal_pack, load_pack
from arena.scoring import Scoresheet, results_of
from arena.web.exports import as_html

FORMATS = sorted((Path(__file__).parent / "fixtures").glob("*/"))
pytestmark = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


async def test_the_database_and_the_export_open_to_the_same_results(folder, tmp_path):
    shutil.copy(folder / "arena.sqlite", tmp_path / "old.db")
    export = (folder / "tournament.jsonl").read_text("utf-8")
    expected = json.loads((folder / "results.json").read_text())
    async with open_store(tmp_path / "old.db") as old, open_store(tmp_path / "new.db") as new:
        log = verify(export, "export", expected.get("digest"))
        assert not log.unfinished
        assert await import_log(new, log) == (1, export.count("\n"))
        entries, roster_log = await old.read(1), await RosterLog.load(old)
        assert entries[: len(log.entries)] == await new.read(1)
        for store in (old, new):
            assert (await export_log(await Journal.load(store, 1))).decode() == export
        assert Scoresheet(await old.read(2)).status == "aborted"
    assert [agent.name for agent in roster_log.agents()] == ["Lumen", "Tinker"]
    assert Calendar(roster_log.journal).scheduled.plan.pack == "ranked"
    sheet = Scoresheet(entries)
    assert results_of(1, sheet).model_dump(mode="json", include=set(expected)) == expected
    assert {mark.id for mark in remarked(entries)} <= sheet.marks.keys()
    assert cards_of(entries, sheet)
    assert b"Tinker" in as_html(1, entries)


def test_the_pack_still_deals(folder):
    agents = [Agent(handle="@ada", name="Ada", room="main")]
    dealt = deal_pack(load_pack(str(folder / "pack")), 1, agents, list(EVENTS))
    assert len(dealt.events) == 6
