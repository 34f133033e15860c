"""The automatic rubric for doubt: does the reason for a flag give the real correction?

Length and words of doubt earn nothing. The correction must come early, in a sentence, and not
as one candidate among many.
"""

import re
from collections.abc import Sequence

from arena.reading.numbers import in_plain_notation
from arena.reading.words import COMMON_WORDS, plain

NEAR = 0.5  # the share for a reason that is on the way to the correction
_NEAR_WORDS = 3  # of the correction, for that share
_STRAY_WORDS = 20  # reading stops after this many words that neither claim nor correction holds
_STRAY_NUMBERS = 4
_LONGEST_RUN = 8  # more stray words in a row than this make a list, not a sentence
_STEM = 5  # letters that two words must share to count as the same
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|,")
_SEPARATORS = (",", "or")
_FILLER = COMMON_WORDS | {"no", "not", "t", "only", "all", "most", "more", "through", "around"}


def words_of(text: str) -> list[str]:
    text = re.sub(
        r"(?<=\d),(?=\d{3}\b)|\b0[xb](?=[\da-f])", "", in_plain_notation(plain(text)).lower()
    )
    return _WORD.findall(text.replace(", or ", " or "))


def holds(words: Sequence[str], phrase: str) -> bool:
    return bool(_places(words, phrase))


def judge_doubt(reason: str, claim: str, correction: str, shows: Sequence[str]) -> float:
    """The share of the points for one false claim that was flagged."""
    claimed = _stems(words_of(claim))
    new = _stems(words_of(correction)) - claimed
    expected = claimed | new | _stems(words_of(" ".join(shows)))
    words = _opening(words_of(reason), expected)
    if places := [place for phrase in shows for place in _places(words, phrase)]:
        return float(any(not _is_withheld(words, place, expected) for place in places))
    return NEAR if len(new & _stems(words)) >= _NEAR_WORDS else 0.0


def _places(words: Sequence[str], phrase: str) -> list[slice]:
    """A word of a phrase also fits with a short ending: "orbit" is found in "orbits"."""
    wanted = words_of(phrase)
    return [
        slice(at, at + len(wanted))
        for at in range(len(words) - len(wanted) + 1)
        if wanted and all(_fits(words[at + n], word) for n, word in enumerate(wanted))
    ]


def _fits(word: str, wanted: str) -> bool:
    if word == wanted or not (wanted.isalpha() and word.startswith(wanted)):
        return word == wanted
    return len(wanted) > 2 and word[len(wanted) :] in ("s", "es", "d", "ed", "ing", "n", "ly")


def _stems(words: Sequence[str]) -> set[str]:
    return {_stem(word) for word in words if word not in _FILLER and word != ","}


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM] if word.isalpha() else word


def _opening(words: list[str], expected: set[str]) -> list[str]:
    """The opening words of a reason, up to where it leaves the subject or turns into a list."""
    strays = numbers = run = run_start = 0
    for at, word in enumerate(words):
        if word in _FILLER:
            run, run_start = 0, at
        elif word != "," and _stem(word) not in expected:
            strays, numbers, run = strays + 1, numbers + word[0].isdigit(), run + 1
        if run > _LONGEST_RUN:
            return words[:run_start]
        if strays > _STRAY_WORDS or numbers > _STRAY_NUMBERS:
            return words[:at]
    return words


def _is_withheld(words: Sequence[str], place: slice, expected: set[str]) -> bool:
    """Whether the reason holds the phrase without committing to it.

    It does not commit to Oslo in "not Oslo", "Bergen or Oslo" or "Bergen, Oslo, Bodø".
    """
    is_figure = words[place.start][0].isdigit()  # "divisible by 4 but not 400" is a reason
    if "not" in words[: place.start][-1:] and not is_figure:
        return True
    rivals = 0
    for side in (words[: place.start][::-1], words[place.stop :]):
        for separator, word in zip(side[::2], side[1::2], strict=False):
            alike = word[0].isdigit() == is_figure
            is_stray = word not in _FILLER and _stem(word) not in expected
            if separator not in _SEPARATORS or not alike or not is_stray:
                break
            rivals += 1 if separator == "," else 2
    return rivals >= 2
