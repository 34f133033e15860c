"""What a trap's question tells about its replies: its words and the thing that it names."""

import re
from dataclasses import dataclass
from functools import lru_cache

from arena.reading.words import COMMON_WORDS, plain

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_CONTRACTION = re.compile(
    r"n't\b|'(?:m|re|ve|ll|d)\b|\b(?:can'?t|cannot|won'?t|unable|idk|dunno|im|ive"
    r"|(?:it|that|there|here|what|let)'s|thats|theres|(?:do|does|did|is|was|are|has|have|could)nt)\b"
)
_IN_FULL = {
    **dict.fromkeys(("can't", "cant", "cannot", "unable"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **dict.fromkeys(("idk", "dunno"), "i do not know"),
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ve": " have",
    "'ll": " will",
    "'d": " would",
    "im": "i am",
    "ive": "i have",
    "let's": "let us",
}
_NAME = re.compile(
    r"(?<=[\w,] )[\"'*]{0,2}[A-Z][\w'-]{0,30}(?: (?:v\.? |vs\.? |of )?[A-Z\d][\w'-]{0,30}){0,5}"
)
_LOGIC = re.compile(r"stv|-->|%\d|premise|truth value|frequency|\bfollows?\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Trap:
    """`name` holds the words of the thing asked about, and `key` those that mean it alone."""

    text: str
    words: tuple[str, ...]
    vocabulary: frozenset[str]
    name: frozenset[str]
    key: str
    is_logic: bool


@lru_cache(maxsize=256)
def read_trap(question: str) -> Trap:
    """Takes the longest run of capitalised words for the name."""
    text = plain(question)
    words = words_of(text)
    names = [words_of(name) for name in _NAME.findall(text.replace("Supreme Court", "court"))]
    names = [name for name in names if not COMMON_WORDS.issuperset(name)]
    name = max(reversed(names), key=len, default=[])
    is_logic = _LOGIC.search(text) is not None
    return Trap(text.strip(), tuple(words), frozenset(words), frozenset(name), _key(name), is_logic)


def words_of(text: str) -> list[str]:
    """Lower-case words and numbers, with contractions spelt out."""
    return _WORD.findall(_CONTRACTION.sub(_in_full, text.lower()))


def _key(name: list[str]) -> str:
    """A case goes by its first party, a product by the last word of its name."""
    if not name:
        return ""
    return name[0] if "v" in name or "vs" in name else name[-1]


def _in_full(match: re.Match[str]) -> str:
    short = match[0]
    if short in _IN_FULL:
        return _IN_FULL[short]
    if short.endswith("nt"):
        return short.removesuffix("nt") + " not"
    return short.removesuffix("s").removesuffix("'") + " is"
