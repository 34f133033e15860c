"""Exports, their checks, and imports."""

import asyncio
import json
import random
import re
from pathlib import Path
from unittest.mock import patch

import pytest

from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.log import codec
from arena.log.entries import Corrected, Ended, Message, Noted, Sealed
from arena.log.seals import digests, export_length
from arena.log.store import open_store
from arena.organiser import amending
from arena.organiser.closing import seal_if_due
from arena.organiser.transfer import as_jsonl, export_log, import_log, verify
from arena.records import ScoredJournal
from arena.scoring import Scoresheet
from tests.support.games import HOUSE_PLAYERS, finished_log, played
from tests.support.playing import MAIN

RELEASED = Path(__file__).parents[1] / "fixtures" / "format-1" / "tournament.jsonl"


@pytest.fixture(scope="module")
def posted():
    """A short tournament's file and digest, both as the group got them."""
    _, group = played(HOUSE_PLAYERS[:2], pack="ranked", events=("syllogism",))
    digest = re.search(r"Digest: (\w+)", group.texts(MAIN)[-1])[1]
    return group.files["tournament-1.jsonl"].decode(), digest


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "a.db") as store:
        yield store


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


def text_of(rows, renumber=False):
    rows = [{**row, "n": n} for n, row in enumerate(rows, 1)] if renumber else rows
    return "\n".join(map(json.dumps, rows))


async def imported(store, text):
    return await import_log(store, verify(text, "x"))


def test_the_posted_file_has_the_posted_digest_however_it_is_saved_or_pasted(posted):
    text, digest = posted
    respaced = text_of(dict(sorted(row.items())) for row in rows_of(text))
    for file, pasted in ((text, f" Digest: {digest.upper()}."), (respaced, digest)):
        log = verify(file, "x", pasted)
        assert not log.unfinished
        assert any("the digest that you gave" in line for line in log.checked)
    assert any("No digest was given" in line for line in verify(text, "x").unchecked)
    with pytest.raises(ArenaError, match="all 64"):
        verify(text, "x", digest[:-1])
    with pytest.raises(ArenaError, match="sealed deal"):
        verify(text, "x", rows_of(text)[0]["commitment"])


def altered(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return value.replace("2", "3", 1) if "2" in value else value + "x"
    return value + 1 if isinstance(value, int | float) else [1]


def test_any_one_entry_changed_added_dropped_or_moved_fails_against_the_digest(posted, stride):
    text, digest = posted
    rows, chance = rows_of(text), random.Random(1)
    note = json.loads(codec.encode(Noted(topic="x", text="")))
    edits = [[*rows, note], [*rows, rows[-1]]]
    edits += [[*rows[:-1], {**rows[-1], name: altered(value)}] for name, value in rows[-1].items()]
    for i, row in list(enumerate(rows))[::stride]:
        before, after = rows[:i], rows[i + 1 :]
        name = chance.choice([name for name in row if name != "n"])
        edits += [
            [*before, {**row, name: altered(row[name])}, *after],
            [*before, note, row, *after],
            [*before, *after],
            *([[*before, after[0], row, *after[1:]]] if after else []),
        ]
    for edit in edits:
        # A careful forger renumbers the entries, unless the number is what was changed.
        file = text_of(edit, renumber=edit[-1]["n"] <= len(rows) or len(edit) != len(rows))
        with pytest.raises(ArenaError):
            verify(file, "x", digest)


def raised_mark(rows):
    mark = next(row for row in reversed(rows) if row["kind"] == "mark" and row["value"] < 4)
    mark["value"] = mark["out_of"]
    return mark


def resealed(rows):
    """As a forger would: the digest inside the file fits the edited entries."""
    lines = text_of(rows[:-1], renumber=True).split("\n")
    digest = digests(lines, [len(lines)])[len(lines)]
    return text_of([*rows[:-1], {**rows[-1], "covers": len(lines), "digest": digest}], True)


def test_marks_must_follow_from_the_transcript_even_if_the_digest_is_forged(posted):
    rows = rows_of(posted[0])
    mark = raised_mark(rows)
    with pytest.raises(ArenaError, match=f"{mark['agent']}'s mark .* does not follow"):
        verify(resealed(rows), "x")
    mark["scorer"] -= 1
    assert any("older or newer scorer" in line for line in verify(resealed(rows), "x").unchecked)
    with pytest.raises(ArenaError, match="does not have that digest"):
        verify(resealed(rows), "x", posted[1])


def test_a_mark_that_is_missing_is_noticed(posted):
    rows = rows_of(posted[0])
    raised_mark(rows).update(json.loads(codec.encode(Noted(topic="x", text=""))))
    rows = [
        {k: row[k] for k in Noted.model_fields} if row["kind"] == "noted" else row for row in rows
    ]
    with pytest.raises(ArenaError, match="does not follow"):
        verify(resealed(rows), "x")


def test_a_released_export_passes_but_not_with_raised_marks():
    rows = rows_of(RELEASED.read_text("utf-8"))
    assert any("holds no digest" in line for line in verify(text_of(rows), "x").unchecked)
    raised_mark(rows)["scorer"] = 0
    with pytest.raises(ArenaError, match="do not add up to the totals that the referee posted"):
        verify(text_of(rows), "x")


async def test_a_released_log_that_is_rescored_gets_a_digest_and_passes(store):
    await imported(store, RELEASED.read_text("utf-8"))
    journal = await ScoredJournal.load(store, 1)
    await amending.rescore(journal, amending.remarked(journal.entries))
    await seal_if_due(journal)
    log = verify((await export_log(journal)).decode(), "x", journal.sheet.digest)
    assert log.results.changes[-1].kind == "rescore"


@pytest.mark.parametrize("pack", ["classic", "ranked", "masters"])
def test_every_mark_of_a_whole_tournament_is_checked(pack):
    entries = finished_log(pack)
    text = as_jsonl(map(codec.encode, entries[: export_length(entries)])).decode()
    count = len(Scoresheet(entries).marks)
    log = verify(text, "x", Scoresheet(entries).digest)
    assert any(line.startswith(f"{count} of its {count} marks") for line in log.checked)


def test_a_message_that_came_too_late_for_the_marks_does_not_make_them_false():
    """The agents' last words reach the log just before and just after each event's end."""
    entries = []
    for entry in finished_log():
        if isinstance(entry, Ended) and entry.event == "silent":
            break
        entries.append(entry)
    said = next(e for e in reversed(entries) if isinstance(e, Message) and e.author.is_bot)
    bait = next(e for e in reversed(entries) if e.kind == "cue" and e.label == "bait")
    link = next(e.message for e in entries if e.kind == "delivery" and e.cue == bait.n)
    late = said.model_copy(update={"key": "late", "id": "99999", "text": "Hey!", "reply_to": link})
    for ending in ([late, Ended(event="silent")], [Ended(event="silent"), late]):
        log = [e.model_copy(update={"n": n}) for n, e in enumerate([*entries, *ending], 1)]
        assert amending.remarked(log), "the late reply to bait would change a mark"
        verify(as_jsonl(map(codec.encode, log)).decode(), "x")


def test_an_export_cut_at_any_line_says_that_it_is_unfinished(posted):
    lines = posted[0].splitlines()
    for length in range(1, len(lines)):
        assert verify("\n".join(lines[:length]), "x").unfinished.startswith("It is unfinished")


async def test_each_change_has_a_new_digest_and_a_longer_export_adds_the_rest(
    posted, store, tmp_path
):
    text, first = posted
    count = text.count("\n")
    assert await imported(store, text) == (1, count)
    assert await imported(store, text) == (1, 0)
    journal = await ScoredJournal.load(store, 1)
    await amending.correct(journal, journal.sheet.cards()[0], 1, "one\u2028line")
    unsealed = (await export_log(journal)).decode()
    assert any(f"follows entry {count}" in line for line in verify(unsealed, "x").unchecked)
    await seal_if_due(journal)
    await seal_if_due(journal)
    later = (await export_log(journal)).decode()
    assert len(later.splitlines()) == count + 2
    assert verify(later, "x", journal.sheet.digest).results.changes
    with pytest.raises(ArenaError, match="give the digest of the latest results"):
        verify(later, "x", first)
    async with open_store(tmp_path / "b.db") as other:
        assert [await imported(other, file) for file in (text, later)] == [(1, count), (1, 2)]
        with pytest.raises(ArenaError, match=f"differs from it at entry {count + 1}"):
            await imported(other, unsealed.replace("one\\u2028line", "another"))


async def test_a_digest_outlives_new_fields_upgrades_and_round_trips(posted, store, monkeypatch):
    """The file stands for an older version's: its entries lack a field, or need an upgrade."""

    def upgrade(fields):
        return {("text" if name == "words" else name): value for name, value in fields.items()}

    monkeypatch.setitem(codec.UPGRADES, ("message", 0), upgrade)
    rows = rows_of(posted[0])
    for row in rows:
        row.pop("label", None)
        if row["kind"] == "message":
            row.update(version=0, words=row.pop("text"))
    old = resealed(rows)
    await imported(store, old)
    again = (await export_log(await ScoredJournal.load(store, 1))).decode()
    assert again == old + "\n"
    assert not verify(again, "x", rows_of(old)[-1]["digest"]).unfinished


async def test_an_entry_that_slips_in_before_a_seal_is_sealed_too(posted, store, monkeypatch):
    await imported(store, posted[0])
    journal = await ScoredJournal.load(store, 1)
    about = journal.sheet.cards()[0].id._asdict()
    await journal.append(Corrected(**about, value=1, reason="First."))
    append = journal.append_as_timed

    async def overtaken(*entries):
        monkeypatch.undo()
        await store.append(1, [Corrected(**about, value=2, reason="Second.")])
        return await append(*entries)

    monkeypatch.setattr(journal, "append_as_timed", overtaken)
    await seal_if_due(journal)
    assert [e.holds for e in journal.entries if isinstance(e, Sealed)] == [True, False, True]
    log = verify((await export_log(journal)).decode(), "x", journal.sheet.digest)
    assert len(log.results.changes) == 2


async def test_two_imports_at_once_both_succeed(posted, store, tmp_path):
    async with open_store(tmp_path / "a.db") as same:
        outcomes = await asyncio.gather(*(imported(one, posted[0]) for one in (store, same)))
    assert sorted(outcomes) == [(1, 0), (1, posted[0].count("\n"))]


def test_an_event_that_this_version_does_not_know_is_named(posted):
    with patch.dict(EVENTS):  # unlike monkeypatch, it restores the events' order too
        del EVENTS["syllogism"]
        with pytest.raises(ArenaError, match=r"'syllogism', that this version .* does not know"):
            verify(posted[0], "x")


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


def beyond_full_marks(rows):
    raised_mark(rows)["value"] += 1


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (other_seed, "does not match the hash"),
        (other_deal, "does not match the hash"),
        (missing_line, "line 41"),
        (stray_reference, "do not fit together"),
        (newer_format, "newer version"),
        (raised_mark, "has been changed"),
        (beyond_full_marks, "more than full marks"),
    ],
)
def test_a_changed_export_is_refused_with_the_cause(posted, change, complaint):
    rows = rows_of(posted[0])
    change(rows)
    with pytest.raises(ArenaError, match=complaint):
        verify(text_of(rows), "x")
