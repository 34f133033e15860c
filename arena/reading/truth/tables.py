"""Tables rewritten as lines in which each number stands beside its label."""

import re
from itertools import groupby

from arena.reading.truth.halves import CONFIDENCE, FREQUENCY

_HEADINGS = {
    "f": re.compile(rf"\W*(?:f|s|{FREQUENCY})\b(?!.{{0,12}}\b(?:c|{CONFIDENCE})\b)"),
    "c": re.compile(rf"\W*(?:c|{CONFIDENCE})\b"),
    "subject": re.compile(r"\W*subject\b"),
    "predicate": re.compile(r"\W*predicate\b"),
}
_VALUES = ("f", "c")
_WORKING = re.compile(r"formula|calc|comput|working|expression|substit|note|why|meaning")
_CELL_BORDER = re.compile(r"[|│]|[ \t]{2,}+|\t")
_MAX_ROW_CHARS = 600


def without_tables(text: str) -> str:
    if "\n" not in text or not ("|" in text or "  " in text or "\t" in text or "│" in text):
        return text
    lines: list[str] = []
    for is_table, group in groupby(text.split("\n"), _is_row):
        rows = list(group)
        lines += _rewritten(rows) if is_table and len(rows) > 1 else rows
    return "\n".join(lines)


def _is_row(line: str) -> bool:
    if len(line) > _MAX_ROW_CHARS:
        return False
    return bool(_CELL_BORDER.search(line.strip())) or (
        bool(line.strip()) and not line.strip("-+=─┼├┤ ")
    )


def _rewritten(lines: list[str]) -> list[str]:
    rows = [_cells(line) for line in lines]
    labels = [None if re.search(r"\d\.\d|=", cell) else _label(cell) for cell in rows[0]]
    if "f" in labels and "c" in labels:
        return ["", *(_labelled(labels, row) for row in rows[1:])]
    by_label = {_label(row[0]): row for row in rows if len(row) > 1}
    if "f" in by_label and "c" in by_label and "|" in lines[0]:
        return _by_column(rows, by_label["f"], by_label["c"])
    return lines


def _cells(line: str) -> list[str]:
    line = line.strip()
    if "|" in line or "│" in line:
        return [cell.strip() for cell in re.split("[|│]", line.strip("|│"))]
    return _CELL_BORDER.split(line)


def _label(cell: str) -> str | None:
    return next((label for label, heading in _HEADINGS.items() if heading.match(cell)), None)


def _labelled(labels: list[str | None], row: list[str]) -> str:
    """The numbers go last, since the statement that they belong to may be in any column."""
    cells = list(zip([None] * (len(row) - len(labels)) + labels, row, strict=False))
    words = [f"{label}: {cell}" if label else cell for label, cell in cells if label not in _VALUES]
    numbers = [f"{label} = {cell}" for label, cell in cells if label in _VALUES]
    return ", ".join(words + numbers)


def _by_column(rows: list[list[str]], f: list[str], c: list[str]) -> list[str]:
    """One row holds the frequencies and one the confidences: each column is a belief."""
    header = [""] * len(f) if rows[0] in (f, c) else rows[0]
    columns = [
        f"{title}: f = {frequency}, c = {confidence}"
        for title, frequency, confidence in list(zip(header, f, c, strict=False))[1:]
        if not _WORKING.search(title)
    ]
    others = ["" if row in (header, f, c) else ": ".join(row) for row in rows[1:]]
    return [*others, ". ".join(columns)]
