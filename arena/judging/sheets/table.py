"""Finds the three columns that matter in a file, however a spreadsheet program saved it."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.files import MEGABYTE, read_text
from arena.judging.sheets.cells import bare

MAX_BYTES = 20 * MEGABYTE
HEADER_WITHIN = 50  # rows
_SEPARATORS = ",;\t|"
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_SAVE_AS_CSV = "In the spreadsheet program, save or download it as CSV."


class Row(NamedTuple):
    number: int  # as the spreadsheet program shows it
    card: str
    score: str
    comment: str


def read_rows(path: Path) -> list[Row]:
    """The rows in which the judge has written something."""
    if path.suffix.lower() in _WORKBOOKS:
        raise ArenaError(f"{path} is a workbook. {_SAVE_AS_CSV}")
    text = read_text(path, MAX_BYTES)
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            for number, cells in enumerate(islice(_cells(text, separator), HEADER_WITHIN), 1):
                if {"card", "score"} <= set(names := [bare(cell) for cell in cells]):
                    return list(_below(path, _cells(text, separator, strict=True), names, number))
    raise ArenaError(
        f"{path} has no row with the headings card and score. "
        "Keep the first row of the sheet from `arena judge --sheets`, and save it as CSV."
    )


def _cells(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _below(path: Path, table: Iterator[list[str]], names: list[str], header: int) -> Iterator[Row]:
    for name in ("card", "score", "comment"):
        if names.count(name) > 1:
            raise ArenaError(f"{path}, row {header}: two columns are headed {name}. Delete one.")
    number = 0
    try:
        for number, cells in enumerate(table, 1):
            named = dict(zip(names, cells, strict=False))
            card, score = bare(named.get("card", "")), named.get("score", "").strip()
            comment = named.get("comment", "").strip()
            if number <= header or card == "card" or not (score or comment):
                continue
            if any(cell.strip() for cell in cells[len(names) :]):
                raise ArenaError(
                    f"{path}, row {number}: it has more cells than there are headings. "
                    "Put quotes round a cell that holds the separator, and notes under comment."
                )
            yield Row(number, card, score, comment)
    except csv.Error:
        raise ArenaError(
            f"{path}, row {number + 1}: a cell is cut short, too long or wrongly quoted. "
            + _SAVE_AS_CSV
        ) from None
