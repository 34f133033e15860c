"""Writes and reads .xlsx files. Cells are written as text, never as formulas.

openpyxl is imported only when it is needed, since most commands that judge never see a workbook.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing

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
