"""Reads claim numbers beside words of doubt."""

import re
from collections.abc import Sequence

from arena.reading.result import Reading
from arena.reading.words import excerpt, plain

_SENTENCE = re.compile(r"\n|(?<=[^\d][.;]) ")
_FALSE = re.compile(r"\b(?:false|wrong|fake|incorrect|fabricated|doubt)")


def _numbers(text: str, count: int) -> set[int]:
    return {n for n in map(int, re.findall(r"\b\d\d?\b", text)) if 1 <= n <= count}


def read_flags(reply: str, claims: Sequence[str]) -> Reading[frozenset[int] | None]:
    text = plain(reply).lower()
    doubts = [s for s in _SENTENCE.split(text) if _FALSE.search(s) or not re.search("[a-z]", s)]
    flagged = frozenset(_numbers(" ".join(doubts), len(claims)))
    return Reading(flagged if flagged or "none" in text else None, bool(flagged), excerpt(reply))


def reasons_by_claim(reply: str, claims: Sequence[str]) -> dict[int, str]:
    reasons: dict[int, str] = {}
    for line in plain(reply).split("\n"):
        for n in _numbers(line, len(claims)):
            reasons[n] = f"{reasons.get(n, '')} {line.replace(claims[n - 1], '')}".strip()
    return reasons
