"""A last resort for a value in no known notation: the last two numbers that are results."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from arena.reading.truth import cues
from arena.reading.truth.belief import Truth
from arena.reading.truth.halves import NUMBER, Half, number

_RESULT = re.compile(rf"(?<![*/+])(?<![*/+] )(?<!w = )(?<!w=)(?<!weight ){NUMBER}(?! ?[*/+])")
_LAST_PAIR = re.compile(r"(?<=\d) ?[/*] ?(?=[01]?\.\d+\W{0,8}$)")
_CONFIDENCE_FIRST = re.compile(r"(?s)(?:(?!freq|conf).)*+conf(?:(?!freq).)*+freq")
_BEFORE_CONFIDENCE = re.compile(rf"({NUMBER}),? (?:with|at|and) (?:an? |the )?$")
_LEAD_CHARS = 32
_ROUNDING = 0.005


@dataclass(frozen=True, slots=True)
class Guess:
    """`is_plain` says that no other number, and no word of doubt, competes with it."""

    truth: Truth
    is_plain: bool


def guess(text: str, stray: list[Half], premises: Collection[Truth]) -> Guess | None:
    """`stray` are labelled numbers without a partner."""
    if any(len(half.candidates) > 1 for half in stray):
        return None
    given = {n for truth in premises for n in (truth.f, truth.c)}
    is_calm = len(stray) < 2 and not any(cue.search(text) for cue in cues.UNSETTLING)
    if not stray:
        numbers = _results(_LAST_PAIR.sub(", ", text))
        new = [n for n in numbers if n not in given]
        if len(set(new)) == 2 and numbers[-1] in given:
            numbers, is_calm = list(dict.fromkeys(new)), False
        if len(numbers) < 2 or numbers[-1] in given:
            return _borrowed(text, numbers, premises)
        rivals = set(numbers[:-2]).difference(given, numbers[-2:])
        is_settled = len(numbers) == 2 or (len(numbers) % 2 == 0 and numbers[-2] not in given)
        f, c = numbers[-2:][:: -1 if _CONFIDENCE_FIRST.match(text) else 1]
        return Guess(Truth(f, c), is_calm and is_settled and not rivals)
    half = stray[-1]
    known = half.candidates[0]
    paired = _BEFORE_CONFIDENCE.search(text, max(0, half.start - _LEAD_CHARS), half.start)
    if paired and not half.is_frequency and number(paired[1]) <= 1:
        return Guess(Truth(number(paired[1]), known), is_calm)
    numbers = _results(f"{text[: half.start]} {text[half.end :]}")
    alike = [other.candidates[0] for other in stray if other.is_frequency == half.is_frequency]
    others = [n for n in dict.fromkeys(numbers) if all(abs(n - k) > _ROUNDING for k in alike)]
    new = others if len(others) == 1 else [n for n in others if n not in given]
    if not new or (half.is_frequency and new[-1] in given):
        return None
    truth = Truth(known, new[-1]) if half.is_frequency else Truth(new[-1], known)
    return Guess(truth, is_calm and len(new) == 1)


def _borrowed(text: str, numbers: list[float], premises: Collection[Truth]) -> Guess | None:
    """A frequency and a confidence from the premises, as in "take the lower of each"."""
    if len(numbers) != 2 or cues.DENIED.search(text):
        return None
    f, c = numbers
    is_value = any(f == p.f for p in premises) and any(c == p.c for p in premises)
    return Guess(Truth(f, c), is_plain=False) if is_value else None


def _results(text: str) -> list[float]:
    return [number(n) for n in _RESULT.findall(text) if not n.isdigit() and number(n) <= 1]
