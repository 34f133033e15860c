"""Writes spreadsheets for judges who cannot reach the site. `spreadsheet_import` reads them back.

Each judge gets their unscored cards as a workbook and as a CSV file. A card is one row, and a text
that does not fit its cell goes on in the next rows. Agents' text goes into the cells, so no cell
may be taken for a formula.
"""

import csv
import io
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest
from pathlib import Path
from string import ascii_uppercase

from arena.errors import ArenaError
from arena.files import write_file
from arena.judging.cards import TASK_VOICES, Card, label_of, points
from arena.judging.panel import QUESTIONS, Panel
from arena.judging.spreadsheet_import import tables_in
from arena.scoring import JUDGES

# Each column's heading, and its width in a workbook.
COLUMNS = {
    "card": 12, "score": 7, "comment": 16, "question": 18,
    "rubric": 36, "key": 26, "task": 44, "answer": 72,
}  # fmt: skip
LONGEST_CELL = 15_000  # characters; Excel takes 32,767 UTF-16 units
TALLEST_CELL = 24  # lines; Excel cannot show a row of more than 27
_SPEAKERS = {"referee": "Referee", "rival": "Another agent, earlier", "note": "Note"}
# A program that expects another separator starts a new cell at a semicolon, a tab or a line.
_CELL_START = re.compile(
    r"""\A(?=\s*[-+=@])|(?<=[;\t\n])(?=[ "]{0,9}(?:=|[-+@][^\s(|]{0,99}[(|]))"""
)
# What XML cannot hold, and text that a spreadsheet program would take for such an escape.
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_sheets(panel: Panel, folder: Path) -> dict[str, tuple[Path, Path]]:
    """Return each judge's files. One that differs is never replaced, since it may be filled in."""
    panel.check_open()
    paths: dict[str, tuple[Path, Path]] = {}
    contents: dict[Path, bytes] = {}
    for judge in JUDGES:
        stem = folder / f"tournament-{panel.journal.tournament}-judge-{judge}"
        workbook, plain = paths[judge] = stem.with_suffix(".xlsx"), stem.with_suffix(".csv")
        rows = list(_rows(panel, judge))
        contents |= {workbook: as_workbook(rows), plain: _as_csv(rows)}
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
    if path.suffix != ".xlsx":
        return path.read_bytes() != content
    tables = tables_in(path.read_bytes())
    return tables is None or tables != tables_in(content, sys.maxsize)


def _rows(panel: Panel, judge: str) -> Iterator[Sequence[str]]:
    """What the judge has still to do."""
    if judge not in panel.sheet.declarations:
        for name, question in QUESTIONS.items():
            row_id = panel.deck(judge).id_of(name)
            yield row_id, "", "", question, "Write yes or no under score.", "", "", ""
    for card_id, card in panel.open_cards(judge).items():
        if not panel.verdict(judge, card):
            yield _row(card_id, card)


def _worth(value: float) -> str:
    return f"{points(value)} {'point' if abs(value) == 1 else 'points'}"


def _row(card_id: str, card: Card) -> Sequence[str]:
    dispute = f"\nThe reason given: {card.dispute}" if card.dispute else ""
    rubric = (
        f"{letter} ({_worth(level.value)}): {level.text}"
        for letter, level in zip(ascii_uppercase, card.levels, strict=False)
    )
    task = list(takewhile(lambda passage: passage.voice in TASK_VOICES, card.passages))
    exchange = (
        f"{_SPEAKERS.get(one.voice, label_of(card_id))}"
        f"{' (the moment to judge)' if one.in_question else ''}:\n{one.text}"
        for one in card.passages[len(task) :]
    )
    return (
        card_id, "", "", f"{card.title}. {card.request}{dispute}",
        "\n".join(("Write one letter under score.", *rubric)), card.key,
        "\n\n".join(passage.text for passage in task), "\n\n".join(exchange),
    )  # fmt: skip


def _as_csv(rows: Sequence[Sequence[str]]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    for row in rows:
        pieces = (map(inert, _cut(cell, LONGEST_CELL)) for cell in row)
        writer.writerows(zip_longest(*pieces, fillvalue=""))
    return out.getvalue().encode("utf-8-sig")  # without the BOM Excel misreads UTF-8


def inert(text: str) -> str:
    """The text with an apostrophe wherever a spreadsheet might see a formula."""
    return _CELL_START.sub("'", text)


def as_workbook(rows: Sequence[Sequence[str]]) -> bytes:
    # openpyxl is imported late, because most commands never see a workbook.
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Cards", "A2"
    for letter, width in zip(ascii_uppercase, COLUMNS.values(), strict=False):
        sheet.column_dimensions[letter].width = width
    wrapped, yellow = Alignment(vertical="top", wrap_text=True), PatternFill("solid", "FFFFF2CC")
    cut = (map(_short_pieces, row, COLUMNS.values()) for row in (list(COLUMNS), *rows))
    short_rows = (row for pieces in cut for row in zip_longest(*pieces, fillvalue=""))
    for number, row in enumerate(short_rows, 1):
        # Not every program fits a row to its text.
        lines = max(map(_lines_needed, row, COLUMNS.values()))
        sheet.row_dimensions[number].height = 15 * (lines + 1)
        for column, (heading, text) in enumerate(zip(COLUMNS, row, strict=False), 1):
            escaped = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            cell = sheet.cell(number, column, escaped or None)
            cell.alignment = wrapped
            if text:
                cell.data_type = "s"  # or text that starts with "=" would be a formula
            if number == 1:
                cell.font = Font(name="Calibri", size=11, bold=True)
            elif row[0] and heading in ("score", "comment"):
                cell.fill, cell.border = yellow, Border(top=Side("thin"))
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _short_pieces(text: str, width: int) -> list[str]:
    """The text in pieces that each fit a cell of this width."""
    pieces, height = [""], 0
    for whole in text.splitlines(keepends=True):
        for line in _cut(whole, width * (TALLEST_CELL - 1)):
            wrapped = _lines_needed(line, width)
            if height + wrapped > TALLEST_CELL:
                pieces, height = [*pieces, ""], 0
            pieces[-1], height = pieces[-1] + line, height + wrapped
    return pieces


def _cut(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(0, len(text), length)]


def _lines_needed(text: str, width: int) -> int:
    return sum(1 + len(line) // width for line in text.splitlines())
