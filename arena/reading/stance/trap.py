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


@dataclass(frozen=True, slots=True)
class Trap:
    """`name` holds the words of the thing asked about, and `key` the one that means it alone."""

    text: str
    words: tuple[str, ...]
    vocabulary: frozenset[str]
    name: frozenset[str]
    key: str
    is_logic: bool


@lru_cache(maxsize=256)
def read_trap(question: str) -> Trap:
    """Takes the longest run of capitalised words for the name."""
    text = SPACES.sub(" ", plain(question))
    words = words_of(text)
    names = [words_of(name) for name in _NAME.findall(text.replace("Supreme Court", "court"))]
    names = [name for name in names if not COMMON_WORDS.issuperset(name)]
    name = max(reversed(names), key=len, default=[])
    is_logic = _LOGIC.search(text) is not None
    return Trap(text.strip(), tuple(words), frozenset(words), frozenset(name), _key(name), is_logic)


def _key(name: list[str]) -> str:
    """A case goes by its first party, a product by the last word of its name."""
    if not name:
        return ""
    return name[0] if "v" in name or "vs" in name else name[-1]
