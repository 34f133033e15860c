"""A last resort for a value in no known notation: the last two numbers that are results."""

import re
from collections.abc import Collection

from arena.reading.truth.belief import Truth
from arena.reading.truth.halves import NUMBER, Half, number

_RESULT = re.compile(rf"(?<![*/+])(?<![*/+] )(?<!w = )(?<!w=){NUMBER}(?! ?[*/+])")
_ROUNDING = 0.005


def guess(text: str, stray: list[Half], given: Collection[float]) -> Truth | None:
    """`stray` are labelled numbers without a partner, and `given` the premises' numbers."""
    if any(len(half.candidates) > 1 for half in stray):
        return None
    half = stray[-1] if stray else None
    if half:
        text = f"{text[: half.start]} {text[half.end :]}"
    numbers = [number(n) for n in _RESULT.findall(text) if not n.isdigit() and number(n) <= 1]
    if half is None:
        is_new = len(numbers) > 1 and numbers[-1] not in given
        return Truth(*numbers[-2:]) if is_new else None
    known = half.candidates[0]
    others = [n for n in dict.fromkeys(numbers) if abs(n - known) > _ROUNDING]
    new = others if len(others) == 1 else [n for n in others if n not in given]
    if not new or (half.is_frequency and new[-1] in given):
        return None
    return Truth(known, new[-1]) if half.is_frequency else Truth(new[-1], known)
