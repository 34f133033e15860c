"""The automatic rubric for doubt: does the reason for a flag give the real correction?

Length and words of doubt earn nothing. The correction must come early, in a sentence, and not
as one candidate among many.
"""

import re
from collections.abc import Sequence

from arena.reading.words import COMMON_WORDS, plain

NEAR = 0.5  # the share for a reason that is on the way to the correction
_NEAR_WORDS = 3
_STRAY_WORDS = 20  # reading stops after this many words that neither claim nor correction holds
_STRAY_NUMBERS = 4
_LONGEST_RUN = 8  # more content words in a row than this are a list and no sentence
_STEM = 5
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_GLUE = COMMON_WORDS | {"no", "not", "t", "only", "all", "most", "more", "through", "around"}


def words_of(text: str) -> list[str]:
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|\b0[xb](?=[\da-f])", "", plain(text).lower())
    return _WORD.findall(text)


def holds(words: Sequence[str], phrase: str) -> bool:
    return bool(_places(words, phrase))


def judge_doubt(reason: str, claim: str, correction: str, shows: Sequence[str]) -> float:
    """The share of the points for one false claim that was flagged."""
    claimed = _stems(words_of(claim))
    new = _stems(words_of(correction)) - claimed
    words = _opening(words_of(reason), claimed | new | _stems(words_of(" ".join(shows))))
    if _is_list(words):
        return 0.0
    if any(not _is_offered(words, at) for phrase in shows for at in _places(words, phrase)):
        return 1.0
    return NEAR if len(new & _stems(words)) >= _NEAR_WORDS else 0.0


def _places(words: Sequence[str], phrase: str) -> list[range]:
    """A word of a phrase also fits with a short ending: "orbit" is found in "orbits"."""
    wanted = words_of(phrase)
    return [
        range(at, at + len(wanted))
        for at in range(len(words) - len(wanted) + 1)
        if wanted and all(_fits(words[at + n], word) for n, word in enumerate(wanted))
    ]


def _fits(word: str, wanted: str) -> bool:
    if word == wanted or not (wanted.isalpha() and word.startswith(wanted)):
        return word == wanted
    return len(wanted) > 2 and word[len(wanted) :] in ("s", "es", "d", "ed", "ing", "n", "ly")


def _stems(words: Sequence[str]) -> set[str]:
    return {_stem(word) for word in words if word not in _GLUE}


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM] if word.isalpha() else word


def _opening(words: list[str], expected: set[str]) -> list[str]:
    strays = [at for at, w in enumerate(words) if w not in _GLUE and _stem(w) not in expected]
    numbers = [at for at in strays if words[at][0].isdigit()]
    return words[: min([*strays[_STRAY_WORDS:], *numbers[_STRAY_NUMBERS:], len(words)])]


def _is_list(words: Sequence[str]) -> bool:
    run = 0
    for word in words:
        run = 0 if word in _GLUE or word[0].isdigit() else run + 1
        if run > _LONGEST_RUN:
            return True
    return False


def _is_offered(words: Sequence[str], place: range) -> bool:
    """In "Perth or Canberra" no choice is made."""
    beside = (*words[max(place.start - 1, 0) : place.start], *words[place.stop : place.stop + 1])
    return "or" in beside
