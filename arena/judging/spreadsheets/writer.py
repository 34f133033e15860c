"""A judge's cards as a workbook and as a CSV file, with a row for each card."""

import csv
import io
import sys
from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest
from pathlib import Path

from arena.errors import ArenaError
from arena.files import MEGABYTE, write_file
from arena.judging.cards import Card
from arena.judging.deck import label_of
from arena.judging.panel import QUESTIONS, Panel
from arena.judging.spreadsheets.cells import inert, rubric_of
from arena.judging.spreadsheets.table import MAX_MEGABYTES
from arena.judging.spreadsheets.workbook import WorkbookError, as_workbook, lines_needed, tables_in
from arena.scoring import JUDGES

# Each column's heading, and its width in a workbook.
COLUMNS = {
    "card": 12, "score": 7, "comment": 16, "question": 18,
    "rubric": 36, "key": 26, "task": 44, "answer": 72,
}  # fmt: skip
TO_FILL = range(1, 3)
# What does not fit goes on in the next row.
LONGEST_CELL = 15_000  # characters; Excel takes 32,767 UTF-16 units
TALLEST_CELL = 24  # lines; Excel cannot show a row of more than 27
_SPEAKERS = {"referee": "Referee", "rival": "Another agent, earlier", "note": "Note"}

Row = tuple[str, ...]


def write_sheets(panel: Panel, folder: Path) -> dict[str, tuple[Path, Path]]:
    """Each judge's files. A file that differs is never replaced: it may hold a judge's work."""
    panel.check_open()
    paths: dict[str, tuple[Path, Path]] = {}
    contents: dict[Path, bytes] = {}
    for judge in JUDGES:
        stem = folder / f"tournament-{panel.journal.tournament}-judge-{judge}"
        workbook, plain = paths[judge] = stem.with_suffix(".xlsx"), stem.with_suffix(".csv")
        rows = list(_rows(panel, judge))
        contents |= {workbook: _as_xlsx(rows), plain: _as_csv(rows)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = [p for p, content in contents.items() if p.exists() and _differs(p, content)]
    except OSError as error:
        raise ArenaError(f"Cannot write to {folder}: {error.strerror}. Name a folder.") from None
    if taken:
        raise ArenaError(f"{taken[0]} exists and may hold a judge's work. Name another folder.")
    for path, content in contents.items():
        write_file(path, content, private=True)  # it holds keys
    return paths


def _differs(path: Path, content: bytes) -> bool:
    """A workbook holds the time at which it was written, so only its cells are compared."""
    there = path.read_bytes()
    if path.suffix != ".xlsx":
        return there != content
    try:
        return tables_in(there, MAX_MEGABYTES * MEGABYTE) != tables_in(content, sys.maxsize)
    except WorkbookError:
        return True


def _as_xlsx(rows: Sequence[Row]) -> bytes:
    cut = (map(_short_pieces, row, COLUMNS.values()) for row in rows)
    lines = [line for pieces in cut for line in zip_longest(*pieces, fillvalue="")]
    return as_workbook(COLUMNS, lines, TO_FILL)


def _as_csv(rows: Sequence[Row]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    for row in rows:
        pieces = (map(inert, _cut(cell, LONGEST_CELL)) for cell in row)
        writer.writerows(zip_longest(*pieces, fillvalue=""))
    return out.getvalue().encode("utf-8-sig")  # without the BOM Excel misreads UTF-8


def _rows(panel: Panel, judge: str) -> Iterator[Row]:
    """Only what the judge has still to do."""
    deck = panel.deck(judge)
    if judge not in panel.sheet.declarations:
        for name, question in QUESTIONS.items():
            yield deck.id_of(name), "", "", question, "Write yes or no under score.", "", "", ""
    for card_id, card in panel.open_cards(judge).items():
        if not panel.verdict(judge, card):
            yield _row(card_id, card)


def _row(card_id: str, card: Card) -> Row:
    task = list(takewhile(lambda passage: passage.voice == "referee", card.passages))
    exchange = (
        f"{_SPEAKERS.get(one.voice, label_of(card_id))}"
        f"{' (the moment to judge)' * one.in_question}:\n{one.text}"
        for one in card.passages[len(task) :]
    )
    dispute = f"\nThe reason given: {card.dispute}" if card.dispute else ""
    return (
        card_id, "", "", f"{card.title}. {card.request}{dispute}",
        f"Write one letter under score.\n{rubric_of(card)}", card.key,
        "\n\n".join(passage.text for passage in task), "\n\n".join(exchange),
    )  # fmt: skip


def _short_pieces(text: str, width: int) -> list[str]:
    pieces, height = [""], 0
    for whole in text.splitlines(keepends=True):
        for line in _cut(whole, width * (TALLEST_CELL - 1)):
            wrapped = lines_needed(line, width)
            if height + wrapped > TALLEST_CELL:
                pieces, height = [*pieces, ""], 0
            pieces[-1], height = pieces[-1] + line, height + wrapped
    return pieces


def _cut(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(0, len(text), length)]
