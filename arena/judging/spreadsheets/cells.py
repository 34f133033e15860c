"""What is written into a cell, and what a judge may type into one."""

import re
from string import ascii_uppercase

from arena.judging.cards import Card, points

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
