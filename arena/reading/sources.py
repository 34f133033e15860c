"""Which sources a reply cites."""

import re
from collections.abc import Sequence

from arena.reading.words import plain

_HEADING = re.compile(
    r"\b(?:sources?|references?|citations?)(?: (?:used|cited|needed|i used))?[*_\"]{0,2}(?::|\n)",
    re.IGNORECASE,
)
_SET_ASIDE = re.compile(
    r"(?:\bnot|n't|\bnever) (?:\w+ )?(?:use|need|cite|rel[eyi]|appl|requir)|\bnot\b(?= the | [A-Z])"
    r"|\b(?:un(?:used|needed|related)|irrelevant|ignor|exclud|disregard|distract|red herring)"
    r"|\b(?:rather than|instead of|(?:set|left) (?:aside|out))",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[^.;()\n]+")
_PASSIVE = re.compile(r"\b(?:is|are|was|were)(?: \w+)? ?$|(?:--?|:) $", re.IGNORECASE)


def read_sources(reply: str, names: Sequence[str]) -> frozenset[str]:
    """`names` are one word each. Those that the reply names only to set aside are not cited."""
    by_word = {name.lower(): name for name in names}
    lines = plain(reply).split("\n")
    cited: set[str] = set()
    listing_unused = False
    for line in lines:
        item = bool(re.match(r"\s*(?:[-*•]|\d+[.)]) ", line))
        if listing_unused and item and not _HEADING.search(line):
            continue
        if line.strip():
            listing_unused = bool(_SET_ASIDE.search(line)) and line.rstrip("*_ ").endswith(":")
        for clause in _CLAUSE.findall(line):
            words = re.findall(r"[^\W_]+", _in_use(clause).lower())
            cited.update(by_word[word] for word in words if word in by_word)
    return frozenset(cited)


def _in_use(clause: str) -> str:
    """All but what follows "I did not use", or what precedes "was not needed"."""
    aside = _SET_ASIDE.search(clause)
    if not aside:
        return clause
    before = clause[: aside.start()]
    return "" if _PASSIVE.search(before[-24:]) else before
