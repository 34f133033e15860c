"""A final score changes only through a dispute, a correction, a void or a rescore."""

import csv
import random
from contextlib import suppress

import pytest

from arena.errors import ArenaError
from arena.events.marking import COPY
from arena.judging.panel import QUESTIONS, Panel
from arena.judging.spreadsheet_import import import_sheets
from arena.judging.spreadsheets import write_sheets
from arena.log.entries import MODEL_JUDGE, Mark, Verdict
from arena.organiser import amending
from arena.records import ScoredJournal
from arena.scoring import JUDGES, Scoresheet, results_of
from tests.support.judging import score_all
from tests.support.memory import MemoryStore


def filled_sheet(panel, folder, judge, score):
    """The judge's sheet as it comes back. Every card has the same score."""
    path = write_sheets(panel, folder)[judge][1]
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["card"]]
    scores = (f"{r['card']},{score if r['task'] or r['answer'] else 'no'}" for r in rows)
    path.write_text("\n".join(("card,score", *scores)))
    return path


def results(panel):
    return results_of(1, Scoresheet(panel.journal.entries))


def totals(found):
    return {one.agent: one.total for one in found.standings}


@pytest.fixture
async def sheets(panel, tmp_path):
    """The three sheets that made the panel's result final, with 2 points on every card."""
    paths = [filled_sheet(panel, tmp_path / judge, judge, "B") for judge in JUDGES]
    await import_sheets(panel, paths)
    assert not panel.sheet.provisional
    return paths


async def test_a_final_result_takes_the_same_sheet_again_but_no_changed_one(panel, sheets):
    length = len(panel.journal.entries)
    await import_sheets(panel, sheets)
    sheets[0].write_text(sheets[0].read_text().replace(",B", ",D", 1))
    with pytest.raises(ArenaError, match=r"row 4: the result is final.*arena dispute"):
        await import_sheets(panel, sheets)
    assert len(panel.journal.entries) == length


async def test_an_old_sheet_does_not_answer_a_dispute_and_a_new_one_does(panel, sheets, tmp_path):
    mark = panel.sheet.cards()[0]
    await amending.dispute(panel.journal, [mark], "Olga", "Too harsh")
    with pytest.raises(ArenaError, match="disputed after this sheet was written"):
        await import_sheets(panel, sheets)
    assert results(panel).warnings[-1].endswith("Too harsh. It waits for the judges.")
    new = [filled_sheet(panel, tmp_path / f"new{j}", j, "6") for j in JUDGES]
    assert (await import_sheets(panel, new)).scored == dict.fromkeys(JUDGES, 1)
    assert results(panel).warnings[-1] == (
        f"After the result was final, Olga disputed {mark.agent}'s syllogism {mark.item} (trace): "
        f"Too harsh. The mark went from 2 to 6. Totals: {mark.agent} +4.0."
    )


async def test_a_dispute_during_the_first_judging_costs_a_sheet_only_that_row(panel, tmp_path):
    path = filled_sheet(panel, tmp_path, "1", "B")
    await amending.dispute(panel.journal, panel.sheet.cards()[:1], "Olga", "")
    assert (await import_sheets(panel, [path])).disputed == 1
    assert panel.progress("1") == (9, 10)


async def test_a_change_is_kept_when_the_same_import_ends_the_judging(panel):
    for judge in JUDGES[:2]:
        await score_all(panel, judge, 0)
    cards = list(panel.deck("3").cards.values())
    last = [entry for card in cards for entry in panel.verdicts("3", card, 6, "")]
    await panel.record([*last, *panel.verdicts("1", cards[0], 6, "")])
    assert panel.sheet.count(panel.sheet.marks[cards[0].marks[0]]).value == 6


async def test_a_stray_verdict_counts_only_in_format_1_where_it_is_shown(panel, sheets):
    opened, *rest = panel.journal.entries
    mark = panel.sheet.cards()[0]
    rest += [Verdict(**mark.id._asdict(), judge=judge, value=6) for judge in JUDGES[:2]]
    new, old = (
        results_of(1, Scoresheet([opened.model_copy(update={"format": n}), *rest])) for n in (2, 1)
    )
    assert new == results(panel)
    assert totals(old)[mark.agent] == totals(new)[mark.agent] + 4
    assert [(one.kind, one.by, one.totals) for one in old.changes] == [
        ("verdict", "judge 2", {mark.agent: 4})
    ]


async def test_a_dispute_that_is_closed_or_overtaken_says_so(panel, sheets):
    one, other = panel.sheet.cards()[:2]
    await amending.dispute(panel.journal, [one, other], "Olga", "")
    await amending.correct(panel.journal, other, 5, "Seen myself.")
    await panel.close()
    stands, overtaken, corrected = results(panel).warnings[-3:]
    assert stands.endswith("no reason was given. The mark stands at 2. No total changed.")
    assert overtaken.endswith("before the judges had decided.")
    assert corrected.endswith(f"to 5: Seen myself. It was 2. Totals: {other.agent} +3.0.")


async def test_a_rescore_withdraws_a_copy_flag_that_has_lost_its_ground(panel):
    about = panel.sheet.cards()[0].id._replace(part=COPY)._asdict()
    before = totals(results(panel))
    confirmed = [Verdict(**about, judge=judge, value=0) for judge in JUDGES]
    await panel.journal.append(Mark(**about, value=1, out_of=1, reason="", sure=False), *confirmed)
    assert totals(results(panel)) != before
    entries = panel.journal.entries
    await amending.rescore(panel.journal, amending.remarked(entries))
    assert totals(results(panel)) == before
    assert COPY not in [card.part for card in panel.sheet.cards()]
    assert amending.remarked(entries) == []


class Meddling:
    """Judges and an organiser at work, some on pages, sheets or processes that are out of date."""

    def __init__(self, store, panel, folder, seed):
        self.store, self.panel, self.folder = store, panel, folder
        self.chance = random.Random(seed)
        self.forgotten = [panel]  # processes that have not looked at the log for a while
        self.files = []
        self.opened = set()  # marks that an amendment has named since the result was last final
        self.reasons = []

    def mark(self):
        return self.chance.choice(list(self.panel.sheet.marks.values()))

    def reason(self):
        return f"Reason {self.chance.random()}."

    async def give_verdicts(self):
        """Straight to `record`, on any card, as a page with no checks of its own would."""
        panel = self.chance.choice([self.panel, self.panel, *self.forgotten[-2:]])
        for judge in self.chance.sample([*JUDGES, MODEL_JUDGE], 3):
            cards = (
                panel.open_cards(judge) if self.chance.random() < 0.8 else panel.deck(judge).cards
            )
            await panel.record(
                [
                    Verdict(**mark._asdict(), judge=judge, value=self.chance.choice(c.levels).value)
                    for c in cards.values()
                    for mark in c.marks
                ]
            )

    async def write_sheets(self):
        """Only the two columns that are read back, which is much quicker to write."""
        judge, path = self.chance.choice(JUDGES), self.folder / f"{len(self.files)}.csv"
        rows = [f"{self.panel.deck(judge).id_of(question)},no" for question in QUESTIONS]
        rows += [f"{card},{self.chance.choice('AB')}" for card in self.panel.open_cards(judge)]
        path.write_text("\n".join(("card,score", *rows)))
        self.files.append(path)

    async def import_sheet(self):
        if self.files:
            path = self.chance.choice(self.files)
            if self.chance.random() < 0.5:
                path.write_text(path.read_text().replace(",A", ",B"))
            await import_sheets(self.panel, [path])

    async def close(self):
        await self.panel.close()

    async def dispute(self):
        mark, reason = self.mark(), self.reason()
        await amending.dispute(self.panel.journal, [mark], "Olga", reason)
        self.note(reason, mark.id)

    async def correct(self):
        mark, reason = self.mark(), self.reason()
        await amending.correct(self.panel.journal, mark, self.chance.randint(0, 6), reason)
        self.note(reason, mark.id)

    async def void(self):
        item, reason = self.mark().item, self.reason()
        await amending.void(self.panel.journal, "syllogism", item, reason)
        self.note(reason, *(mark for mark in self.panel.sheet.marks if mark.item == item))

    async def rescore(self):
        reading = {"value": float(self.chance.randint(0, 6)), "sure": self.chance.random() < 0.5}
        mark, reason = self.mark().model_copy(update=reading), self.reason()
        await amending.rescore(self.panel.journal, [mark], reason)
        self.note(reason, mark.id)

    async def restart(self):
        self.forgotten.append(self.panel)
        self.panel = Panel(await ScoredJournal.load(self.store, 1))

    def note(self, reason, *marks):
        self.reasons.append(reason)
        self.opened.update(marks)

    async def act(self):
        weights = {
            self.give_verdicts: 8, self.write_sheets: 3, self.import_sheet: 5, self.close: 2,
            self.dispute: 4, self.correct: 2, self.void: 0.3, self.rescore: 1, self.restart: 2,
        }  # fmt: skip
        (action,) = self.chance.choices(list(weights), list(weights.values()))
        with suppress(ArenaError):
            await action()
        await self.panel.journal.catch_up()


async def test_no_final_score_changes_without_a_line_that_accounts_for_it(log, tmp_path, seeds):
    for seed in seeds[: len(seeds) // 10]:
        await meddle_and_check(log, tmp_path, seed)


async def meddle_and_check(log, tmp_path, seed):
    store = MemoryStore()
    run = Meddling(
        store, Panel(await ScoredJournal.load(store, await store.create(log))), tmp_path, seed
    )
    while run.panel.sheet.provisional:
        await run.act()
    first = results(run.panel)
    for _ in range(40):
        if not run.panel.sheet.provisional:
            final = run.panel.sheet.values().marks
            run.opened.clear()
        await run.act()
        now, marks = results(run.panel), run.panel.sheet.values().marks
        assert {one for one in marks if marks[one].value != final[one].value} <= run.opened
        assert now.changes[: len(first.changes)] == first.changes
        later = now.changes[len(first.changes) :]
        assert all(change.after_final for change in later)
        for agent, total in totals(now).items():
            told = sum(change.totals.get(agent, 0) for change in later)
            assert total == pytest.approx(totals(first)[agent] + told)
        lines = now.warnings[len(now.other_warnings) :]
        assert all(reason in line for reason, line in zip(run.reasons, lines, strict=True))
    assert later
