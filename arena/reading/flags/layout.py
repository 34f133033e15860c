"""A reply as plain lines: JSON, tables and Markdown are flattened, and echoed claims are marked."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from arena.reading.flags.echo import ECHO, with_echoes_marked
from arena.reading.flags.notation import simplified
from arena.reading.flags.scores import with_scores_as_verdicts, with_tally_spelt
from arena.reading.flags.verdicts import asks_if_false, asks_if_true, is_verdict_word
from arena.reading.manners import without_manners
from arena.reading.result import MAX_REPLY_CHARS

_SWAP = re.compile(r"(?i)\b(?:swap|replace|change|switch)\w* #?(\d\d?) (?:for|with|to) #?(\d\d?)\b")
_SWAPS = re.compile(r" (?:for|with|to) #?\d")
# In "false statement #1: <claim>" the number only counts the findings.
_COUNTED_OFF = re.compile(rf"(?<=[a-z]) #?\d(?=: {ECHO})")
_LABELLED_LINE = re.compile(
    r"(?m)^(\| |- |)((?:[A-Za-z]{1,12} ){0,2}[A-Za-z]{1,12}) ?(\d\d?)\b[:. ]*+"
)
_LEGEND = re.compile(r"\((?:(?![\d#])[^\s()]{1,6} (?:=|means) (?i:true|false)[,;]? ?){1,2}\)")
_YES = re.compile(r"yes|y|true|x|[✓✔✅☑]")
_NO = re.compile(r"no|n|false|-*")
# A claim goes through the same changes as the reply, or its echo would no longer match.
_simplified_claim = lru_cache(maxsize=4096)(simplified)


def lines_of(reply: str, claims: Sequence[str]) -> list[str]:
    """In the reply's own case. An indented line keeps one leading space."""
    text = simplified(without_manners(reply[:MAX_REPLY_CHARS]))
    text = with_echoes_marked(text, tuple(map(_simplified_claim, claims)))
    text = with_tally_spelt(with_scores_as_verdicts(text), len(claims))
    text = _SWAP.sub(r"drop \1 and add \2", text) if _SWAPS.search(text) else text
    text = _with_labels_as_entries(_LEGEND.sub("", text), len(claims))
    if not text.isascii():
        text = _COUNTED_OFF.sub("", text)
    if "|" not in text:
        return [line.rstrip() for line in text.split("\n")]
    lines: list[str] = []
    for is_table, group in groupby(text.split("\n"), lambda line: "|" in line):
        rows = list(group)
        lines += _table(rows) if is_table else rows
    return [line.rstrip() for line in lines]


def _with_labels_as_entries(text: str, count: int) -> str:
    """A line for each claim under any label, from "Sample 1" to "Sample 8", is a numbered list."""
    if text.count("\n") < count - 1:
        return text
    lines = list(_LABELLED_LINE.finditer(text))
    numbers = [int(line[3]) for line in lines]
    if len({line[2] for line in lines}) > 1 or numbers != list(range(1, count + 1)):
        return text
    return _LABELLED_LINE.sub(r"\1\3. ", text)


def _table(lines: list[str]) -> list[str]:
    rows = [[cell.strip() for cell in line.strip(" |").split("|")] for line in lines]
    rows = [row for row in rows if "".join(row).strip("-: ")]
    if len(rows) > 1 and len(rows[0]) > 3 and all(c.lstrip("#").isdigit() for c in rows[0][1:]):
        rows = [list(column) for column in zip(*rows, strict=False)]
    if len(rows) < 2 or re.search(rf"\d|{ECHO}", rows[0][0]):
        return [" -- ".join(row) for row in rows]
    header, *body = rows
    if len(header) == 2 and all(
        is_verdict_word(title.lower().partition(" ")[0]) for title in header
    ):
        return _lists(header, body)
    titled = [zip(header + [""] * len(row), row, strict=False) for row in body]
    return [" -- ".join(filter(None, (_cell(*pair) for pair in row))) for row in titled]


def _lists(titles: list[str], rows: list[list[str]]) -> list[str]:
    """Columns headed "True" and "False" are two lists side by side."""
    return [
        line
        for i, title in enumerate(titles)
        for line in (f"{title}:", *(f"- {row[i]}" for row in rows if row[i:] and row[i]))
    ]


def _cell(title: str, cell: str) -> str:
    """A tick under "False?" means the opposite of a tick under "True?"."""
    title = title.lower()
    if title in ("f", "freq", "frequency", "strength"):
        return f"f = {cell}"
    if title == "c" or title.startswith(("conf", "prob", "score")):
        return ""
    if asks_if_false(title):
        if _YES.fullmatch(cell.lower()):
            return "false"
        if _NO.fullmatch(cell.lower()):
            return "true" if cell.strip("-") else ""
        return f"false: {cell}" if cell[:1].isdigit() else cell
    if asks_if_true(title):
        return {"yes": "true", "y": "true", "no": "false", "n": "false"}.get(cell.lower(), cell)
    return cell
