"""Reads which sources a reply cites.

Each source's name in the text is marked with a zero byte. A marked name counts as cited unless its
clause sets it aside ("Birch was not needed"), or it stands in a list of unused sources.
"""

import re
from collections.abc import Sequence

from arena.reading.words import plain

_HEADING = re.compile(
    r"\b(?:sources|references|citations)(?: (?:used|cited|needed))?[*_\"]{0,2}(?::|\n)",
    re.IGNORECASE,
)
_SET_ASIDE = re.compile(
    r"(?:\bnot|n't|\bnever) (?:\w+ )?(?:use|need(?! to)|cite|rel[eyi]|appl|requir)"
    r"|\b(?:un(?:used|needed|related)|irrelevant|ignor|exclud|disregard|distract|red herring)"
    r"|\b(?:rather than|instead of|(?:set|left) (?:aside|out)|not (?:the )?(?=\x00))",
    re.IGNORECASE,
)
_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)]) ")
_CLAUSE = re.compile(r"[.;]|\b(?:but|while|whereas)\b")
_PLURAL = re.compile(r"\b(?:are|were)(?: \w+)? ?$")
_MARKED = re.compile(r"\x00(\w+)")
_REACH = 48  # from a name to the "not needed" that is about it


def read_sources(reply: str, names: Sequence[str]) -> frozenset[str]:
    """`names` are one word each. A list under a heading overrules mentions above it."""
    by_word = {name.lower(): name for name in names}

    def marked(word: re.Match[str]) -> str:
        return f"\x00{by_word[word[0].lower()]} " if word[0].lower() in by_word else word[0]

    text = re.sub(r"[^\W_]+", marked, plain(reply).replace("\x00", ""))
    heading = _HEADING.search(text)
    return (heading and _cited(text[heading.end() :])) or _cited(text)


def _cited(text: str) -> frozenset[str]:
    cited: set[str] = set()
    listing_unused = False
    for line in filter(str.strip, text.split("\n")):
        if listing_unused and _ITEM.match(line):
            continue
        listing_unused = bool(_SET_ASIDE.search(line)) and line.rstrip("*_ ").endswith(":")
        for clause in _CLAUSE.split(line):
            cited.update(_in_use(clause))
    return frozenset(cited)


def _in_use(clause: str) -> list[str]:
    """The clause's sources, except those after "I did not use" or before "was not needed"."""
    aside = _SET_ASIDE.search(clause)
    if not aside:
        return _MARKED.findall(clause)
    before, after = clause[: aside.start()], clause[aside.end() :]
    # Words in brackets set nothing aside beyond the closing bracket.
    opened = before.rfind("(") if before.rfind("(") > before.rfind(")") else None
    scope, _, rest = after.partition(")") if opened is not None else (after, "", "")
    kept = before
    if "\x00" not in scope and "\x00" in before[-_REACH:]:
        kept = before[: (opened or 0) if _PLURAL.search(before[-_REACH:]) else before.rfind("\x00")]
    return _MARKED.findall(kept + rest)
