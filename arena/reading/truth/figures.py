"""Numbers that could be part of a truth value, and the plain signs that one is not."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from arena.reading.truth.belief import Truth
from arena.reading.truth.halves import NUMBER, number

_NUMBER = re.compile(NUMBER)
_OPERATOR = r"(?:[*/+^]|\b(?:x|times|plus|minus|over|divided by|multiplied by)\b)"
_OPERATOR_BEFORE = re.compile(
    rf"(?:{_OPERATOR}|\d ?-|\b(?:min|max|avg|mean|and|or|w|w2c|frac)\([\d., ]*|\)\()[ (]*$"
)
_OPERATOR_AFTER = re.compile(rf"[ )]*{_OPERATOR}|\(\d|\)\(")
_OTHER_QUANTITY = re.compile(
    r"(?:\b(?:w(?:[\d+-]|_\w{1,9})?|weights?|evidence|count|exp|expectation|e|priority|durability"
    r"|quality|budget)(?: (?:of|is))?(?:[ :=~]*|[ :=~][\d.*/+()=~ -]+|\W? ?=[^,;\n]*[=~] ?)|± ?"
    r"|\b(?:below|above|under|than|past|exceeds?|at most|at least|(?:caps?|capped|tops out) at"
    r"|(?:fell|falls|rose|rises|drops|dropped|up|down) (?:by|from)|shy of|short of"
    r"|(?:cap|ceiling|limit|maximum|threshold) (?:of|is)) (?:the |c ?= ?)?)$"
)
_OPERATOR_REACH = 20
_LOOK_BACK = 48


@dataclass(slots=True)
class Figure:
    """A number that could be a frequency or a confidence."""

    value: float
    start: int
    end: int


def figures(text: str) -> list[Figure]:
    return [
        Figure(value, found.start(), found.end())
        for found in _NUMBER.finditer(text)
        if not (digits := found[0]).isdigit() and (value := number(digits)) <= 1
    ]


def numbers_of(truths: Iterable[Truth | None]) -> set[float]:
    return {n for truth in truths if truth for n in (truth.f, truth.c)}


def is_operand(text: str, figure: Figure) -> bool:
    return bool(
        _OPERATOR_AFTER.match(text, figure.end)
        or _OPERATOR_BEFORE.search(text, max(0, figure.start - _OPERATOR_REACH), figure.start)
    )


def is_other_quantity(text: str, figure: Figure) -> bool:
    """A weight, an expectation, a bound or the like."""
    return bool(_OTHER_QUANTITY.search(text, max(0, figure.start - _LOOK_BACK), figure.start))
