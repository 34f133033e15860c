"""Finds the three columns that matter in a file, however a spreadsheet program saved it."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.files import MEGABYTE, read_text
from arena.judging.deck import is_id
from arena.judging.spreadsheets.cells import bare
from arena.judging.spreadsheets.workbook import WorkbookError, tables_in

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
