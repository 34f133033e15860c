"""Spreadsheets, for judges who cannot reach the site.

`write_sheets` gives each judge their unscored cards as a workbook and as a CSV file. Agents' text
goes into the cells, so no cell may be taken for a formula.

`import_sheets` reads either back, however a spreadsheet program saved it. It looks only for the
columns card, score and comment. A card's id tells whose sheet it is, so file names do not matter.
All files are checked before anything is recorded, so one fault keeps them all out of the log.
"""

import csv
import io
import re
import sys
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile, zip_longest
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from arena.errors import ArenaError
from arena.files import MEGABYTE, read_text, write_file
from arena.judging.cards import TASK_VOICES, Card, is_id, label_of, points
from arena.judging.panel import MAX_COMMENT, QUESTIONS, Panel
from arena.log.entries import Entry, MarkId
from arena.scoring import JUDGES

# Cells


ROUNDING = 0.051  # 13.3 and 13.33 both mean a level of 13.3333
_YES = {"yes", "y", "true", "1", "ja", "wahr", "oui", "vrai", "si", "sí", "sim", "verdadero"}
_NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux", "não", "nee", "falso"}
_SCORE = re.compile(r"([+-]?(?:\d{1,6}(?:[.,]\d*)?|[.,]\d+)) ?(?:points?|pts?)?")
# A program that expects another separator starts a new cell at a semicolon, a tab or a line.
_CELL_START = re.compile(
    r"""\A(?=\s*[-+=@])|(?<=[;\t\n])(?=[ "]{0,9}(?:=|[-+@][^\s(|]{0,99}[(|]))"""
)


def inert(text: str) -> str:
    """The text with an apostrophe wherever a spreadsheet might see a formula."""
    return _CELL_START.sub("'", text)


def rubric_of(card: Card) -> str:
    lettered = zip(ascii_uppercase, card.levels, strict=False)
    return "\n".join(
        f"{letter} ({points(one.value)} points): {one.text}" for letter, one in lettered
    )


def bare(cell: str) -> str:
    """Without the spaces, quotes and case that people and programs add."""
    return (
        " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split()).strip("'\"").casefold()
    )


def read_score(cell: str, card: Card) -> float | None:
    """A level's letter, which no spreadsheet turns into a date, or its points."""
    typed = re.sub("[−–]", "-", bare(cell))
    for letter, level in zip(ascii_uppercase, card.levels, strict=False):
        if typed == letter.lower():
            return level.value
    if not (found := _SCORE.fullmatch(typed)):
        return None
    number = float(found[1].replace(",", "."))
    nearest = min((level.value for level in card.levels), key=lambda value: abs(value - number))
    return nearest if abs(nearest - number) <= ROUNDING else None


def read_yes_or_no(cell: str) -> bool | None:
    typed = bare(cell).rstrip(".")
    return True if typed in _YES else False if typed in _NO else None


# Workbooks. openpyxl is imported late, because most commands never see one.


MAX_SHEETS = 20
MAX_ROWS = 100_000
MAX_COLUMNS = 100
_TALLEST_ROW = 409  # points; the most that Excel takes
# What XML cannot hold, and text that a spreadsheet program would take for such an escape.
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class WorkbookError(Exception):
    """The file is damaged, too large, or another kind of archive."""


def as_workbook(widths: Mapping[str, int], rows: Sequence[Sequence[str]], to_fill: range) -> bytes:
    """`widths` holds the headings. The columns `to_fill` are coloured beside a first cell."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Cards", "A2"
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    wrapped, yellow = Alignment(vertical="top", wrap_text=True), PatternFill("solid", "FFFFF2CC")
    for number, row in enumerate((list(widths), *rows), 1):
        # Not every program fits a row to its text.
        lines = max(map(lines_needed, row, widths.values()))
        sheet.row_dimensions[number].height = min(_TALLEST_ROW, 15 * (lines + 1))
        for column, text in enumerate(row):
            escaped = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            cell = sheet.cell(number, column + 1, escaped or None)
            cell.alignment = wrapped
            if text:
                cell.data_type = "s"  # or text that starts with "=" would be a formula
            if number == 1:
                cell.font = Font(name="Calibri", size=11, bold=True)
            elif row[0] and column in to_fill:
                cell.fill, cell.border = yellow, Border(top=Side("thin"))
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def lines_needed(text: str, width: int) -> int:
    return sum(1 + len(line) // width for line in text.splitlines())


def tables_in(workbook: bytes, limit: int) -> list[list[list[str]]]:
    """Each worksheet's rows of cells. `limit` is in bytes, after unpacking."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limit:
                raise WorkbookError
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and extensions that it drops
            closing(load_workbook(io.BytesIO(workbook), read_only=True, data_only=True)) as book,
        ):
            # The limits also stand in for the size that a file states, which may be wrong.
            return [
                list(map(_texts, sheet.iter_rows(1, MAX_ROWS, 1, MAX_COLUMNS, values_only=True)))
                for sheet in book.worksheets[:MAX_SHEETS]
            ]
    except Exception:  # a damaged file can make openpyxl raise nearly anything
        raise WorkbookError from None


def _texts(values: Iterable[object]) -> list[str]:
    """Without the empty cells at the row's end."""
    filled = {n: str(value) for n, value in enumerate(values) if value is not None}
    return [filled.get(n, "") for n in range(max(filled, default=-1) + 1)]


# Writing a judge's sheets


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

_Cells = tuple[str, ...]


def write_sheets(panel: Panel, folder: Path) -> dict[str, tuple[Path, Path]]:
    """Each judge's files. A file that differs is never replaced: it may hold a judge's work."""
    panel.check_open()
    paths: dict[str, tuple[Path, Path]] = {}
    contents: dict[Path, bytes] = {}
    for judge in JUDGES:
        stem = folder / f"tournament-{panel.journal.tournament}-judge-{judge}"
        workbook, plain = paths[judge] = stem.with_suffix(".xlsx"), stem.with_suffix(".csv")
        rows = list(_rows_to_write(panel, judge))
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


def _as_xlsx(rows: Sequence[_Cells]) -> bytes:
    cut = (map(_short_pieces, row, COLUMNS.values()) for row in rows)
    lines = [line for pieces in cut for line in zip_longest(*pieces, fillvalue="")]
    return as_workbook(COLUMNS, lines, TO_FILL)


def _as_csv(rows: Sequence[_Cells]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    for row in rows:
        pieces = (map(inert, _cut(cell, LONGEST_CELL)) for cell in row)
        writer.writerows(zip_longest(*pieces, fillvalue=""))
    return out.getvalue().encode("utf-8-sig")  # without the BOM Excel misreads UTF-8


def _rows_to_write(panel: Panel, judge: str) -> Iterator[_Cells]:
    """Only what the judge has still to do."""
    deck = panel.deck(judge)
    if judge not in panel.sheet.declarations:
        for name, question in QUESTIONS.items():
            yield deck.id_of(name), "", "", question, "Write yes or no under score.", "", "", ""
    for card_id, card in panel.open_cards(judge).items():
        if not panel.verdict(judge, card):
            yield _row(card_id, card)


def _row(card_id: str, card: Card) -> _Cells:
    task = list(takewhile(lambda passage: passage.voice in TASK_VOICES, card.passages))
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


# Finding the rows of a returned file


MAX_MEGABYTES = 20
HEADINGS_WITHIN = 50  # rows
_SEPARATORS = ",;\t|"
_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".pdf")
_SAVE_AGAIN = "In the spreadsheet program, save or download it as .xlsx or CSV."


class Row(NamedTuple):
    number: int  # as the spreadsheet program shows it
    card: str
    score: str
    comment: str


def read_rows(path: Path) -> list[Row]:
    """The rows in which the judge has written something."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise ArenaError(f"{path} is in a format that cannot be read. {_SAVE_AGAIN}")
    rows = _from_workbook(path) if zipfile.is_zipfile(path) else _from_text(path)
    if rows is None:
        raise ArenaError(
            f"{path} has no row with the headings card and score. "
            "Keep the first row of the sheet that `arena judge --sheets` wrote."
        )
    return rows


def _from_workbook(path: Path) -> list[Row] | None:
    limit = MAX_MEGABYTES * MEGABYTE
    try:
        with path.open("rb") as file:
            tables = tables_in(file.read(limit), limit)
    except WorkbookError:
        raise ArenaError(f"{path} is damaged or over {MAX_MEGABYTES} MB. {_SAVE_AGAIN}") from None
    sheets = [(table, names) for table in tables if (names := _headings(table))]
    return [row for sheet in sheets for row in _filled(path, *sheet)] if sheets else None


def _from_text(path: Path) -> list[Row] | None:
    text = read_text(path, MAX_MEGABYTES * MEGABYTE)
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            if names := _headings(_split(text, separator, strict=False)):
                return list(_filled(path, _split(text, separator, strict=True), names))
    return None


def _split(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _headings(table: Iterable[Sequence[str]]) -> list[str] | None:
    rows = ([bare(cell) for cell in cells] for cells in islice(table, HEADINGS_WITHIN))
    return next((names for names in rows if {"card", "score"} <= set(names)), None)


def _filled(path: Path, table: Iterable[Sequence[str]], names: list[str]) -> Iterator[Row]:
    for name in ("card", "score", "comment"):
        if names.count(name) > 1:
            raise ArenaError(f"{path} has two columns with the heading {name}. Delete one.")
    number, below_headings = 0, False
    try:
        for number, cells in enumerate(table, 1):
            named = dict(zip(names, cells, strict=False))
            card, score = bare(named.get("card", "")), named.get("score", "").strip()
            comment = named.get("comment", "").strip()
            below_headings |= card == "card"
            # Above the headings stand titles, or cards if the headings were sorted with them.
            if card == "card" or not (score or comment) or not (below_headings or is_id(card)):
                continue
            if any(cell.strip() for cell in cells[len(names) :]):
                raise ArenaError(
                    f"{path}, row {number}: it has more cells than there are headings. "
                    "Put notes under comment, and in CSV put quotes round a decimal comma."
                )
            yield Row(number, card, score, comment)
    except csv.Error:
        raise ArenaError(
            f"{path}, row {number + 1}: a cell is cut short or wrongly quoted. {_SAVE_AGAIN}"
        ) from None


# Turning those rows into verdicts


MAX_FAULTS = 10  # named in one message


@dataclass
class Imported:
    scored: Counter[str] = field(default_factory=Counter)  # cards, by judge
    withdrawn: int = 0  # rows whose mark has since been corrected or voided
    disputed: int = 0  # rows written before their mark was disputed


class _Filled(NamedTuple):
    where: str
    value: float
    comment: str


class _RowError(Exception):
    """What is wrong with one row, and its fix."""


async def import_sheets(panel: Panel, paths: Sequence[Path]) -> Imported:
    """One fault in any file keeps all of them out of the log."""
    panel.check_ended()
    if panel.sheet.judging_closed:  # otherwise a sheet that changes nothing may come again
        panel.check_open()
    reading = _Reading(panel)
    for path in paths:
        reading.take(path)
    entries = reading.entries()
    if faults := reading.faults:
        more = [f"…and {len(faults) - MAX_FAULTS} more."] if len(faults) > MAX_FAULTS else []
        raise ArenaError("\n".join(("Nothing was imported.", *faults[:MAX_FAULTS], *more)))
    if entries:
        await panel.record(entries)
    return reading.imported


class _Reading:
    def __init__(self, panel: Panel) -> None:
        self.faults: list[str] = []
        self.imported = Imported()
        self._panel = panel
        # By the id in a row's first cell: its judge, its mark or question, and its hearing.
        self._subjects: dict[str, tuple[str, MarkId | str, int]] = {}
        for judge in JUDGES:
            deck = panel.deck(judge)
            self._subjects |= {
                deck.card_id(mark, hearing): (judge, mark, hearing)
                for mark in panel.sheet.marks
                for hearing in range(panel.sheet.hearing(mark) + 1)
            }
            self._subjects |= {deck.id_of(name): (judge, name, 0) for name in QUESTIONS}
        self._filled: dict[tuple[str, Card | str], _Filled] = {}
        self._files: dict[str, Path] = {}  # by judge

    def take(self, path: Path) -> None:
        rows = read_rows(path)
        if not rows:
            self.faults.append(f"{path} has nothing under score. Ask for the filled-in sheet.")
        elif not any(row.card in self._subjects for row in rows):
            self.faults.append(
                f"{path} has no card of tournament {self._panel.journal.tournament}. "
                "Give the number of the tournament for which it was written."
            )
        else:
            for row in rows:
                try:
                    self._take_row(path, row)
                except _RowError as fault:
                    self.faults.append(f"{path}, row {row.number}: {fault}")

    def entries(self) -> list[Entry]:
        entries = [entry for judge in self._files for entry in self._declaration(judge)]
        for (judge, card), filled in self._filled.items():
            if isinstance(card, Card):
                entries += self._panel.verdicts(judge, card, filled.value, filled.comment)
                self.imported.scored[judge] += 1
        return entries

    def _take_row(self, path: Path, row: Row) -> None:
        if row.card not in self._subjects:
            what = f"there is no card {row.card[:20]!r}" if row.card else "it names no card"
            raise _RowError(f"{what}. Restore its first cell, or empty its score and comment.")
        judge, about, hearing = self._subjects[row.card]
        self._files[judge] = path
        subject = about if isinstance(about, str) else self._panel.deck(judge).card_with(about)
        if subject is None:
            self.imported.withdrawn += 1
            return
        if isinstance(subject, Card) and hearing != subject.hearing:
            if self._panel.sheet.has_been_final:
                raise _RowError(
                    "its card was disputed after this sheet was written, and takes only a new "
                    "verdict. `arena judge --sheets DIR` writes the cards that wait for one."
                )
            self.imported.disputed += 1
            return
        if len(row.comment) > MAX_COMMENT:
            raise _RowError(f"its comment is over {MAX_COMMENT} characters. Shorten it.")
        filled = _Filled(f"{path}, row {row.number}", _value(row, subject), row.comment)
        if isinstance(subject, Card) and not self._panel.is_open(subject):
            given = self._panel.verdict(judge, subject)
            if given is None or given.value != filled.value:
                raise _RowError(
                    "the result is final for its card, so judging is closed. Restore or empty "
                    "its score, or open the card with `arena dispute`."
                )
        earlier = self._filled.setdefault((judge, subject), filled)
        if earlier.value != filled.value:
            raise _RowError(f"{earlier.where} scores the same card otherwise. Keep only one.")

    def _declaration(self, judge: str) -> list[Entry]:
        old = self._panel.sheet.declarations.get(judge)
        answers: dict[str, bool] = {}
        for name, question in QUESTIONS.items():
            if filled := self._filled.get((judge, name)):
                answers[name] = bool(filled.value)
            elif old:
                answers[name] = getattr(old, name)
            else:
                card = self._panel.deck(judge).id_of(name)
                self.faults.append(
                    f"{self._files[judge]}: the row {card} needs yes or no under score. {question}"
                )
        return self._panel.declaration(judge, **answers) if len(answers) == len(QUESTIONS) else []


def _value(row: Row, subject: Card | str) -> float:
    value: float | None
    if isinstance(subject, str):
        value, wanted = read_yes_or_no(row.score), "yes or no"
    else:
        values = "; ".join(points(level.value) for level in subject.levels)
        last = ascii_uppercase[len(subject.levels) - 1]
        value = read_score(row.score, subject)
        wanted = f"a letter from A to {last}, or a level's points ({values})"
    if value is None:
        what = f"{row.score[:20]!r} is not a score here" if row.score else "it has only a comment"
        raise _RowError(f"{what}. Write {wanted}.")
    return value
