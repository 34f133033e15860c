"""Cuts a reply at the labels of its results: "(b)", "Step 3:", a table's row, a list's number."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_LINE = r"^[^\w\n(]{0,12}"  # bullets, headings, emphasis and a table's edge
_NAME = (
    r"(?:step|part|question) ?#?\(?(\d\d?|[a-h])\b\)?(?![.,]\d|'s)"
    r"(?:(?:/| of )\d\b)?"
)
_NAMED = re.compile(
    rf"{_LINE}{_NAME}(?! ?(?:[+*/x] |- ?step|(?:-|and|to|&) ?\d\d?\b(?![.,]\d)))"
    rf"|(?:(?<=[.!;,:|] )|(?<=\*\*)|(?<=\bfor )|(?<=\bnow ))(?<![+*/=-] ){_NAME}"
    rf"(?=\**(?: result)?(?: ?[:=,]| is\b| gives\b| -))"
    rf"|\b{_NAME}(?=\**:)",
    re.IGNORECASE | re.MULTILINE,
)
_LETTERED = re.compile(
    rf"{_LINE}\(?([a-h])\**(?:[).:]| ?[|=])|(?:(?<=[.!;,:] )|(?<=\*\*)|(?<=\band )|(?<=\bfor ))"
    r"\(?([a-h])[):]|(?<![+*/-] )(?<!from )(?<!in )\(([a-h])\)(?=:| [\d*])|\"([a-h])\":",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBERED = re.compile(rf"{_LINE}\(?(\d\d?)\**(?:[).:](?!\d)| ?\|)", re.MULTILINE)
_LETTERS = "abcdefgh"


class Passage(NamedTuple):
    place: int | None  # which result it is about, from 0
    text: str
    explicit: bool = False  # a bare list number may only count the lines of some working


def passages_of(text: str, labels: Sequence[str]) -> list[Passage]:
    """`labels` are all letters from "a", or all numbers from "1"."""
    lettered = labels[0] in _LETTERS
    named = [match for match in _NAMED.finditer(text) if _label(match) in labels]
    if lettered:
        named += [match for match in _LETTERED.finditer(text) if _label(match) in labels]
    marks = sorted(named, key=re.Match.start) or list(_NUMBERED.finditer(text))
    places = {label: n for n, own in enumerate(labels) for label in (own, str(n + 1))}
    ends = [*(mark.start() for mark in marks), len(text)]
    passages = [Passage(None, text[: ends[0]])]
    for mark, end in zip(marks, ends[1:], strict=True):
        body = text[mark.end() : end]
        if body.partition("\n")[0].count("**") % 2:  # the emphasis began before the label
            body = "**" + body
        passages.append(Passage(places.get(_label(mark)), body.removeprefix("****"), bool(named)))
    return passages


def _label(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group).lower()
