"""What the model sees of a reply: each figure among its words, and the reply as a whole."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from arena.reading.truth import cues
from arena.reading.truth.choice import Choice
from arena.reading.truth.figures import Figure, numbers_of
from arena.reading.truth.places import Place, places_in
from arena.reading.truth.reply import IsAsked, Reply
from arena.reading.truth.signs import SIGNS, signs_in, signs_of
from arena.reading.truth.values import LEGEND

Features = list[tuple[str, Collection[str]]]
"""Each table of weights, with the names to look up in it."""

# A number is found as the empty string.
_TOKEN = re.compile(r" *+(?:([^\W\d]+(?:'[a-z]+)?|-->|[^\s.\d])|\d*\.?\d+%?)")
_STOP = re.compile(r"[.!?;\n](?:(?<=\n)| )\s*")
_LEAD, _NEAR, _TAIL = 14, 4, 8
_LEAD_CHARS, _TAIL_CHARS, _PARAGRAPH_CHARS = 80, 48, 300
_LASTING = frozenset({"MEND", "WRONG", "FINAL", "UNABLE"})
_LABELS = {word: sign for word, signs in SIGNS.items() for sign in signs if sign in ("F", "C")}


@dataclass(slots=True)
class Seen:
    figure: Figure
    value_end: int | None
    sentence: int
    form: list[str]
    setting: Features


class Scene:
    def __init__(self, read: Reply, choice: Choice, is_asked: IsAsked) -> None:
        self._read, self._choice = read, choice
        self._stand_ins = dict.fromkeys(read.terms, "T") | {"": "#"}
        self._given = numbers_of(premise.truth for premise in read.premises)
        self._premises = {(p.truth.f, p.truth.c) for p in read.premises if p.truth}
        self._echoes = [(echo.truth.f, echo.truth.c) for echo in read.offers.echoes]
        self._ruled = {(offer.truth.f, offer.truth.c) for offer in choice.offers}
        self._starts = [0, *(stop.end() for stop in _STOP.finditer(read.text)), len(read.text)]
        self._signs = [signs_in(read.text[start:end]) for start, end in pairwise(self._starts)]
        backwards = (signs & _LASTING for signs in reversed(self._signs))
        self._later = list(accumulate(backwards, set.union, initial=set[str]()))[::-1]
        self.figures = [self._seen(place) for place in places_in(read, is_asked)]
        self._new = min(len({seen.figure.value for seen in self.figures} - self._given), 5)
        self._is_turned = LEGEND.search(read.text) is not None
        self.whole: Features = [("none", list(self._whole(is_asked)))]

    def pair(self, f: Seen, c: Seen) -> Features:
        """How two figures stand to each other."""
        gap, numbers = c.figure.start - f.figure.start, (f.figure.value, c.figure.value)
        found = [
            f"gap {gap > 0} {min((abs(gap) // 4).bit_length(), 6)}",
            f"apart {min(abs(c.sentence - f.sentence), 3)}",
            f"given {numbers[0] in self._given} {numbers[1] in self._given}",
        ]
        if f.value_end is not None or c.value_end is not None:
            found.append(f"one value {f.value_end == c.value_end}")
        if numbers in self._ruled:
            found.append(f"ruled {len(self._ruled) == 1} {self._choice.sure}")
            found += ["picked"] * self._choice.picked + ["mended"] * self._choice.offers[0].corrects
        if numbers in self._premises:
            found += [
                f"premise new {min(self._new, 2)}",
                f"premise {self._read.shape}",
                self._echoed(numbers),
            ]
        if self._is_turned:
            found.append(f"turned {gap > 0}")
        if numbers[0] == numbers[1]:
            found.append("equal")
        return [("pair", found)]

    def _echoed(self, numbers: tuple[float, float]) -> str:
        """An agent that keeps one premise's value names it alone, or once more than the other."""
        mine = self._echoes.count(numbers)
        return f"echoed {self._read.shape} {mine > len(self._echoes) - mine}"

    def _seen(self, place: Place) -> Seen:
        text, start, end = self._read.text, place.figure.start, place.figure.end
        at = bisect_left(self._starts, end) - 1
        opening, close = self._starts[at : at + 2]
        lead = self._words(text[max(opening, start - _LEAD_CHARS) : start])[-_LEAD:]
        tail = self._words(text[end : min(close, end + _TAIL_CHARS)])[:_TAIL]
        (b2, b1), (a1, a2) = ["^", "^", *lead][-2:], [*tail, "$", "$"][:2]
        form = [*place.form, f"<{b1}", f"<{b2} {b1}", f">{a1}", f">{a1} {a2}"]
        form += [f"label< {_label(lead[::-1])}", f"label> {_label(tail[:3])}"]
        paragraph = text.rfind("\n\n", max(0, start - _PARAGRAPH_CHARS), start)
        heading = bisect_left(self._starts, paragraph + 1) if paragraph >= 0 else at
        is_question = "?" in text[max(end, close - 3) : close]
        setting: Features = [
            ("setting", [*place.setting, f"question {is_question}"]),
            ("lead words", set(lead)),
            ("tail words", set(tail)),
            ("lead", signs_of(lead)),
            ("near", signs_of(lead[-_NEAR:])),
            ("tail", signs_of(tail)),
            ("sentence", self._signs[at]),
            ("previous", self._signs[at - 1] if at else ()),
            ("next", self._signs[at + 1] if at + 1 < len(self._signs) else ()),
            ("heading", self._signs[heading] if heading < at else ()),
            ("later", self._later[at + 1]),
        ]
        return Seen(place.figure, place.value_end, at, form, setting)

    def _words(self, text: str) -> list[str]:
        words = _TOKEN.findall(text)
        return list(map(self._stand_ins.get, words, words))

    def _whole(self, is_asked: IsAsked) -> Iterator[str]:
        read = self._read
        own = [offer.truth for offer in read.offered(is_asked)]
        count = min(len(set(own)), 3)
        yield from ("always", f"new {self._new}", f"own {count}")
        yield f"ruled {min(len(self._ruled), 2)} {self._choice.sure}"
        yield f"own {bool(own)} others {len(read.placed) > len(own)}"
        for sign in set[str]().union(*self._signs):
            yield f"own {min(count, 2)} {sign}"
        rest = read.text[self.figures[-1].figure.end :] if self.figures else ""
        yield from (f"rest {sign}" for sign in signs_in(rest))
        if cues.WITHDRAWN.search(read.text):
            yield "withdrawn"
        if cues.is_undecided(read.text):
            yield "undecided"


def _label(words: list[str]) -> str:
    """The nearest word for frequency or confidence, and whether a number comes between."""
    for i, word in enumerate(words):
        if word in _LABELS:
            return f"{_LABELS[word]} {'#' in words[:i]}"
    return ""
