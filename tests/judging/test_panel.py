import pytest

from arena.judging.panel import Panel, RefusedError
from arena.log.entries import Aborted, Disputed, Finished
from arena.log.store import open_store
from arena.records import ScoredJournal
from tests.support.judging import panel_for, score_all, values_of


async def test_the_median_counts_once_all_three_are_done(panel):
    for judge, level in (("1", 0), ("2", 3), ("3", 1)):
        assert panel.sheet.provisional
        await score_all(panel, judge, level)
    assert not panel.sheet.provisional
    assert {panel.sheet.count(mark).value for mark in panel.sheet.cards()} == {2}


async def test_a_verdict_is_changed_by_another_entry_and_never_repeated(panel):
    await score_all(panel, "1", 1)
    length = len(panel.journal.entries)
    await score_all(panel, "1", 1)
    assert len(panel.journal.entries) == length
    await score_all(panel, "1", 2)
    assert len(panel.journal.entries) == length + 10
    assert values_of(panel, "1") == [4] * 10


@pytest.mark.parametrize(("end", "why"), [([], "has not ended"), ([Aborted(reason="")], "aborted")])
async def test_only_a_finished_tournament_is_judged(log, tmp_path, end, why):
    cut = next(entry.n for entry in log if isinstance(entry, Finished)) - 1
    async with panel_for(log[:cut] + end, tmp_path) as panel:
        for action in (panel.close, lambda: score_all(panel, "1", 0)):
            with pytest.raises(RefusedError, match=why):
                await action()


async def test_closing_elsewhere_stops_verdicts_until_a_dispute(panel, tmp_path):
    async with open_store(tmp_path / "arena.db") as store:
        await Panel(await ScoredJournal.load(store, 1)).close()
    with pytest.raises(RefusedError, match="is closed"):
        await score_all(panel, "1", 0)
    assert not panel.sheet.provisional
    mark = next(mark for mark in panel.sheet.marks.values() if not panel.sheet.is_card(mark))
    await panel.journal.append(Disputed(**mark.id._asdict(), by="Ann"))
    await score_all(panel, "1", 0)
    assert panel.progress("1") == (1, 1)
    assert [one for one, given in panel.sheet.verdicts.items() if given] == [mark.id]
