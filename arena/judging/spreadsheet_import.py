"""Reads the judges' filled-in spreadsheets, however a program saved them, and logs their verdicts.

Only the columns card, score, comment and rubric are read. A card's id tells whose sheet it is, so
file names do not matter. All files are checked before anything is recorded, so one fault keeps them
all out of the log.
"""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from arena.errors import ArenaError
from arena.files import MEGABYTE, read_text
from arena.judging.cards import Card, is_id, points
from arena.judging.panel import MAX_COMMENT, QUESTIONS, Panel
from arena.log.entries import Entry, MarkId
from arena.scoring import JUDGES

MAX_MEGABYTES = 20
MAX_SHEETS = 20
MAX_ROWS = 100_000
MAX_COLUMNS = 100
HEADINGS_WITHIN = 50  # rows
MAX_FAULTS = 10  # named in one message
ROUNDING = 0.051  # 13.3 and 13.33 both mean a level of 13.3333
_YES = ("yes", "y", "true", "1", "ja", "wahr", "oui", "vrai", "si", "sí", "sim", "verdadero")
_NO = ("no", "n", "false", "0", "nein", "falsch", "non", "faux", "não", "nee", "falso")
_YES_OR_NO = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_SCORE = re.compile(r"([+-]?(?:\d{1,6}(?:[.,]\d*)?|[.,]\d+)) ?(?:points?|pts?)?")
_LEVEL = re.compile(r"\b([A-Z]) \((-?\d+(?:\.\d+)?) points?\):")  # as the rubric lists it
_SEPARATORS = ",;\t|"
_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".pdf")
_SAVE_AGAIN = "In the spreadsheet program, save or download it as .xlsx or CSV."

Table = Iterable[Sequence[str]]  # rows of cells


class Row(NamedTuple):
    number: int  # as the spreadsheet program shows it
    card: str
    score: str
    comment: str
    rubric: str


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
    panel.check_ended()
    # A result that the judges made final still takes a sheet that changes nothing.
    if panel.sheet.judging_closed:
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
    """Collects the rows of all the files, and what is wrong with them."""

    def __init__(self, panel: Panel) -> None:
        self.faults: list[str] = []
        self.imported = Imported()
        self._panel = panel
        # What each id in a row's first cell stands for: a judge, a mark or question, and a hearing.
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
        value, wanted = _YES_OR_NO.get(bare(row.score).rstrip(".")), "yes or no"
    else:
        values = "; ".join(points(level.value) for level in subject.levels)
        last = ascii_uppercase[len(subject.levels) - 1]
        # A rescore or an upgrade can change a card's levels, so a letter means what the judge read.
        listed = dict(_LEVEL.findall(row.rubric)).get(bare(row.score).upper())
        value = read_score(listed or row.score, subject)
        wanted = f"a letter from A to {last}, or a level's points ({values})"
        if listed:
            wanted = f"one of the points {values}, because the levels have changed since this sheet"
    if value is None:
        what = f"{row.score[:20]!r} is not a score here" if row.score else "it has only a comment"
        raise _RowError(f"{what}. Write {wanted}.")
    return value


def read_score(cell: str, card: Card) -> float | None:
    """The value of the level that a cell names, by its letter or by its points.

    Judges are asked for the letter, because no spreadsheet program turns that into a date.
    """
    typed = re.sub("[−–]", "-", bare(cell))
    for letter, level in zip(ascii_uppercase, card.levels, strict=False):
        if typed == letter.lower():
            return level.value
    if not (found := _SCORE.fullmatch(typed)):
        return None
    number = float(found[1].replace(",", "."))
    nearest = min((level.value for level in card.levels), key=lambda value: abs(value - number))
    return nearest if abs(nearest - number) <= ROUNDING else None


def bare(cell: str) -> str:
    """A cell in lower case, without the spaces and quotes that people and programs add."""
    return (
        " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split()).strip("'\"").casefold()
    )


def read_rows(path: Path) -> list[Row]:
    """The rows in which the judge has written something."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise ArenaError(f"{path} is in a format that cannot be read. {_SAVE_AGAIN}")
    tables = _worksheets(path) if zipfile.is_zipfile(path) else _text_table(path)
    if not tables:
        raise ArenaError(
            f"{path} has no row with the headings card and score. "
            "Keep the first row of the sheet that `arena judge --sheets` wrote."
        )
    return [row for table, headings in tables for row in _filled(path, table, headings)]


def _worksheets(path: Path) -> list[tuple[Table, list[str]]]:
    """Each worksheet that has the headings, with them."""
    with path.open("rb") as file:
        tables = tables_in(file.read(MAX_MEGABYTES * MEGABYTE))
    if tables is None:
        raise ArenaError(f"{path} is damaged or over {MAX_MEGABYTES} MB. {_SAVE_AGAIN}")
    return [(table, headings) for table in tables if (headings := _headings(table))]


def _text_table(path: Path) -> list[tuple[Table, list[str]]]:
    """A text file's one table and its headings, split at the first separator that shows them."""
    text = read_text(path, MAX_MEGABYTES * MEGABYTE)
    for separator in _SEPARATORS:
        split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            if headings := _headings(split(io.StringIO(text))):
                return [(split(io.StringIO(text), strict=True), headings)]
    return []


def _headings(table: Table) -> list[str] | None:
    rows = ([bare(cell) for cell in cells] for cells in islice(table, HEADINGS_WITHIN))
    return next((names for names in rows if {"card", "score"} <= set(names)), None)


def _filled(path: Path, table: Table, names: list[str]) -> Iterator[Row]:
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
            yield Row(number, card, score, comment, named.get("rubric", ""))
    except csv.Error:
        raise ArenaError(
            f"{path}, row {number + 1}: a cell is cut short or wrongly quoted. {_SAVE_AGAIN}"
        ) from None


def tables_in(workbook: bytes, limit: int = MAX_MEGABYTES * MEGABYTE) -> list[Table] | None:
    """Each worksheet's rows, or None if the file is damaged or unpacks to over `limit` bytes."""
    from openpyxl import load_workbook  # imported late, because most commands never need it

    try:
        with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limit:
                return None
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
        return None


def _texts(values: Iterable[object]) -> list[str]:
    """A row as texts, without the empty cells at its end."""
    filled = {n: str(value) for n, value in enumerate(values) if value is not None}
    return [filled.get(n, "") for n in range(max(filled, default=-1) + 1)]
