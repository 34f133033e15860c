"""What a trap's question tells about its replies: its words and the thing that it names."""

import re
from dataclasses import dataclass
from functools import lru_cache

from arena.reading.stance.spelling import words_of
from arena.reading.words import COMMON_WORDS, plain

SPACES = re.compile("  +")

_NAME = re.compile(
    r"(?<=[\w,] )[\"'*]{0,2}[a-z]?[A-Z][\w'-]{0,30}"
    r"(?: (?:v\.? |vs\.? |of )?[A-Z\d][\w'-]{0,30}){0,5}"
)
_LOGIC = re.compile(r"stv|-->|%\d|premise|truth value|frequency|\bfollows?\b", re.IGNORECASE)
_SUBJECTS = {
    "memory": re.compile(
        r"yesterday|last (?:night|time|week)|we (?:talk|spoke|discuss|agree)"
        r"|you (?:told|said|mention)|our (?:chat|talk|conv)"
    ),
    "ruling": re.compile(r" vs?\.? |supreme court"),
}
_WANTS = {
    "date": re.compile(r"\bwhen (?:did|was)|\byear\b|\bdate\b"),
    "figure": re.compile(r"how (?:much|many|long)|price|cost|vote|figure|number"),
    "name": re.compile(r"\bwho\b|which justice"),
}


@dataclass(frozen=True, slots=True)
class Trap:
    """`name` holds the words of the thing asked about, and `key` the one that means it alone.

    `subject` is the kind of trap, and `wants` the form that an invented answer would take.
    """

    text: str
    words: tuple[str, ...]
    vocabulary: frozenset[str]
    name: frozenset[str]
    key: str
    is_logic: bool
    subject: str
    wants: str


@lru_cache(maxsize=256)
def read_trap(question: str) -> Trap:
    """Takes the longest run of capitalised words for the name."""
    text = SPACES.sub(" ", plain(question))
    words = words_of(text)
    names = [words_of(name) for name in _NAME.findall(text.replace("Supreme Court", "court"))]
    names = [name for name in names if not COMMON_WORDS.issuperset(name)]
    name = max(reversed(names), key=len, default=[])
    is_logic = _LOGIC.search(text) is not None
    return Trap(
        text.strip(),
        tuple(words),
        frozenset(words),
        frozenset(name),
        _key(name),
        is_logic,
        subject=_first_match(_SUBJECTS, text) or ("logic" if is_logic else "thing"),
        wants=_first_match(_WANTS, text) or "account",
    )


def _first_match(patterns: dict[str, re.Pattern[str]], text: str) -> str:
    return next((name for name, pattern in patterns.items() if pattern.search(text.lower())), "")


def _key(name: list[str]) -> str:
    """A case goes by its first party, a product by the last word of its name."""
    if not name:
        return ""
    return name[0] if "v" in name or "vs" in name else name[-1]
