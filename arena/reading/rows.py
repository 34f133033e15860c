"""Reads an answer that has one row for each numbered question, such as "Q7: 40%".

A row begins at a question's label ("Q7", "**Question 7**", or "7." at the start of a line) and
runs to the next label. That finds rows in lists and tables, and in a reply whose lines a gateway
has joined. Working often names the same questions, so a row counts only if the caller's function
can read it. Rows after the `ANSWER:` label outrank those before it, and otherwise the last stands.
"""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from arena.reading.answer_line import after_answer
from arena.reading.words import plain

T = TypeVar("T")

MAX_ROW_CHARS = 600
_LABEL = re.compile(r"(?<![^\W_])(?:Q|(?:question|query|claim) Q?)#?(\d{1,3})(?!\d)", re.IGNORECASE)
_BARE_LABEL = re.compile(r"^[|#>* \t-]{0,8}(\d{1,3})(?: ?[:)|]|\.(?!\d))", re.MULTILINE)
_AFTER_LABEL = re.compile(r"^(?:[\s:)\]|=>*_-]|\.(?!\d))+")
_BETWEEN_ROWS = re.compile(r"(?:^|[\n|;,%\d]|(?i:answer):)[^\w\n]{0,8}(?:\d{1,3}[.)] )?\Z")


def read_rows(reply: str, read: Callable[[str], T | None]) -> dict[int, T]:
    """What the reply says for each question, by its number. `read` gives None for a bad row."""
    rows: dict[int, T] = {}
    for part in (reply, after_answer(reply) or ""):
        opening: dict[int, T] = {}
        for number, text, opens in _rows(plain(part).replace("**", "")):
            first_line = text.partition("\n")[0]
            found = read(first_line)
            if found is None and first_line != text:
                found = read(text)
            if found is not None:
                (opening if opens else rows)[number] = found
        # A label within a sentence ("I checked Q3 twice") yields to one that opens a row.
        rows |= opening
    return rows


def _rows(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each label's number, the text that follows it, and whether it opens a row."""
    labels = list(_LABEL.finditer(text))
    bare = list(_BARE_LABEL.finditer(text))
    if len(bare) > 2 * len(labels):
        labels = bare
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        end = following.start() if following else len(text)
        row = text[label.end() : min(end, label.end() + MAX_ROW_CHARS)]
        before = text[max(0, label.start() - 30) : label.start()]
        opens = labels is bare or bool(_BETWEEN_ROWS.search(before))
        yield int(label[1]), _AFTER_LABEL.sub("", row).strip(), opens
