"""Finds the phrases in a clause. Each is filed under its rarest word, so few are ever tried."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from arena.reading.stance.phrases import PHRASES, WORD_LISTS, Sign
from arena.reading.words import COMMON_WORDS

_FREQUENT = COMMON_WORDS | {"not", "no", "xname"}


def signs_in(words: Sequence[str]) -> set[Sign]:
    """The signs whose phrases stand in these words."""
    index = _index()
    line = f"^ {' '.join(words)} $ "
    found: set[Sign] = set()
    for word in index.keys() & words:
        for sign, phrase in index[word]:
            if sign not in found and _pattern(phrase).search(line):
                found.add(sign)
    return found


@cache
def _index() -> dict[str, list[tuple[Sign, str]]]:
    index = defaultdict(list)
    for sign, phrases in PHRASES.items():
        for phrase in phrases.strip().splitlines():
            needed = [slot for slot in phrase.split() if slot[0].isalpha() and slot[-1] != "?"]
            for word in min(map(_keywords, needed), key=lambda words: len(words & _FREQUENT)):
                index[word].append((sign, phrase))
    return dict(index)


def _keywords(slot: str) -> set[str]:
    return {min(choice.split("_"), key=_FREQUENT.__contains__) for choice in _choices(slot)}


def _choices(slot: str) -> list[str]:
    spelt_out = "|".join(WORD_LISTS.get(choice, choice) for choice in slot.split("|"))
    return [choice.strip() for choice in spelt_out.split("|")]


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    slots = "".join(map(_slot_pattern, phrase.split()))
    return re.compile(slots if slots.startswith(r"\^") else f" {slots}")


def _slot_pattern(slot: str) -> str:
    if slot.startswith("~"):
        return f"(?:[^ ]+ ){{0,{slot[1:]}}}?"
    if slot in ("^", "$"):
        return f"\\{slot} "
    choices = "|".join(_choices(slot.removesuffix("?"))).replace("_", " ")
    choices = choices.replace("*", "[a-z]{2,20}").replace("#", r"\d[^ ]*").replace("$", r"\$")
    return f"(?:(?:{choices}) )?" if slot.endswith("?") else f"(?:{choices}) "
