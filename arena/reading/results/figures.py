"""The numbers in a passage, and what the words around each one make of it."""

import re
from dataclasses import dataclass

from arena.reading.numbers import find_numbers, in_digits, shortest_form

_REFERENCE = re.compile(
    r"\b(?:step|part)s? ?#?\d\d?(?: ?(?:-|and|to|&) ?\d\d?)?\b(?![.,]\d)", re.IGNORECASE
)
_UNIT = r"(?: ?[A-Za-z%]++(?:[/-][A-Za-z]++)?){0,4}?"
_SIGN = r"(?:[+*/-]|x(?![a-z])|\b(?:times|plus|minus|less|(?:divided|multiplied) by)\b)"
_OPERATOR = re.compile(rf"{_UNIT}(?: ?\([^()\n]{{0,30}}\))?[ )]{{0,3}}{_SIGN}[ ($£€]{{0,4}}")
_LIKELY = r"(?:maybe|perhaps|possibly|alternatively|(?:could|might|may) (?:also )?be)"
_EITHER = re.compile(
    rf"{_UNIT}[ ,;(]{{0,3}}(?:or|{_LIKELY})\b[a-z ]{{0,16}}[$£€]?|-|/| to ", re.IGNORECASE
)
_LISTED = re.compile(rf"{_UNIT}(?:[ ,;|\n-]{{1,5}}|,? and )")
_HEDGED = re.compile(rf"\b(?:{_LIKELY}|or|either)\b[a-z ,:]{{0,14}}$", re.IGNORECASE)
_NEGATED = re.compile(r"(?:\bnot|n't|\brather than|\binstead of)(?: be)? $", re.IGNORECASE)
_WORKED = re.compile(
    r"(?:[=~]|->|\b(?:so|that's|gives|giving|leaves|leaving|makes|equals|total|result|answer)\b"
    r"[a-z :]{0,12})[ $£€]{0,3}$",
    re.IGNORECASE,
)
_BOLD = re.compile(r"(\*\*|__)([^\n]{1,120}?)\1|\\boxed\{([^\n]{1,60}?)\}")
_BRACKETED = re.compile(r"\([^()\n]{1,200}\)")
_NO_RESULT = re.compile(r"~~[^\n~]{1,120}~~|\b\d\d?:\d\d\b")  # struck out, or a time of day
_LATEX = {"\\times": "*", "\\cdot": "*", "\\div": "/", "\\approx": "~", "·": "*"}
_STRESS = "\x02"
_REACH = 40


@dataclass(frozen=True, slots=True)
class Figure:
    value: str  # in its shortest form
    at: int
    paragraph: int
    operand: bool  # goes into a sum
    worked: bool  # comes out of one
    stressed: bool
    aside: bool  # in brackets, or a percentage
    negated: bool
    hedged: bool
    either: frozenset[str]  # its neighbours across "or", or across a range
    listed: frozenset[str]  # its neighbours in a plain list


def tidy(text: str) -> str:
    """The passage as figures_in reads it: digits for words, and one sign for all emphasis."""
    for latex, sign in _LATEX.items():
        text = text.replace(latex, sign)
    text = _REFERENCE.sub("that", in_digits(_NO_RESULT.sub("", text)))
    return _BOLD.sub(lambda m: f"{_STRESS}{m[2] or m[3]}\x03", text).replace("**", "")


def figures_in(tidied: str) -> list[Figure]:
    bold = _covered(re.compile(f"{_STRESS}[^\x03]*"), tidied)
    bracketed = _covered(_BRACKETED, tidied)
    found = find_numbers(tidied)
    values = [shortest_form(match[0]) for match in found]
    percent = [tidied.startswith("%", match.end()) for match in found]
    starts = [0, *(match.end() for match in found)]
    gaps = [
        re.sub("[\x02\x03{}]", "", tidied[start : match.start()])
        for start, match in zip(starts, found, strict=False)
    ]
    in_sum = _sums(gaps)
    figures, paragraph = [], 0
    for n, match in enumerate(found):
        before = gaps[n][-_REACH:]
        paragraph += "\n\n" in gaps[n]
        sides = [(k, gaps[max(n, k)]) for k in (n - 1, n + 1) if 0 <= k < len(found)]
        sides = [(k, gap) for k, gap in sides if not in_sum[max(n, k)] and len(gap) < _REACH]
        sides = [(k, gap) for k, gap in sides if percent[k] == percent[n]]
        figures.append(
            Figure(
                value=values[n],
                at=match.start(),
                paragraph=paragraph,
                operand=in_sum[n] or in_sum[n + 1],
                worked=bool(_WORKED.search(before)),
                stressed=match.start() in bold,
                aside=match.start() in bracketed or percent[n],
                negated=bool(_NEGATED.search(before)),
                hedged=bool(_HEDGED.search(before)),
                either=frozenset(values[k] for k, gap in sides if _EITHER.fullmatch(gap)),
                listed=frozenset(values[k] for k, gap in sides if _LISTED.fullmatch(gap)),
            )
        )
    return figures


def _sums(gaps: list[str]) -> list[bool]:
    """Whether the gap before each number is an operator, and False for the gap after the last."""
    sums = [False] * (len(gaps) + 1)
    leads_on = False  # whether this run of numbers ends in "="
    for n in reversed(range(1, len(gaps))):
        gap = gaps[n]
        if len(gap) < 2 * _REACH and "--" not in gap and _OPERATOR.fullmatch(gap):
            # Without a result, "30-40" is a range and "30/40" a choice.
            follows = gaps[n - 1].rstrip(" (").endswith(("=", "("))
            sums[n] = leads_on or follows or not gap.rstrip().endswith(("-", "/"))
        else:
            leads_on = bool(_WORKED.search(gap[-_REACH:]))
    for n in range(1, len(gaps)):
        sums[n] |= sums[n - 1] and len(gaps[n]) < _REACH and bool(_OPERATOR.fullmatch(gaps[n]))
    return sums


def _covered(pattern: re.Pattern[str], text: str) -> set[int]:
    return {at for match in pattern.finditer(text) for at in range(*match.span())}
