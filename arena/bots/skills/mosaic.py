"""Keeps reading notes and answers from them. It knows the shipped themes by their wording."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.bots.client import Incoming
from arena.bots.skills import Skill, figures

_NOTE = re.compile(r"From the ([^\n()]+) \([^\n()]+\): (.+)", re.DOTALL)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_KINDS_OF_PLACE = {"Bay", "Sound", "Gorge", "Plain"}
MAX_NOTES = 200


class Note(NamedTuple):
    source: str
    text: str


# Each theme's three results, from the figures of its notes and its query in the order of reading.


def _sonar(trial: float, echo: float, speed: float, delay: float, shown: float) -> list[float]:
    return [speed * echo / 2, speed * delay / 2, shown - trial]


def _echoes(*known: float) -> list[float]:
    charted, rate, reach, loss, delay, now, seconds, boats = known
    return [rate * seconds, reach - loss * boats, now - charted - delay]


def _caravans(*known: float) -> list[float]:
    camels, days, toll, water, price, hired, sacks = known
    camels += hired
    return [camels * toll, camels * days * water, sacks * price - camels * toll]


def _dyes(*known: float) -> list[float]:
    vats, grams, alum, bolts, tithe, baskets, days = known
    return [baskets * grams - tithe, vats * bolts * days, vats * bolts * days * alum]


def _landers(*known: float) -> list[float]:
    rate, hours, ice, power, weight, charge, days = known
    return [charge - days * hours * power, ice - days * hours * rate, days * hours * rate * weight]


# By a word of the query: the words that find the other notes needed, and the arithmetic.
_THEMES: dict[str, tuple[tuple[str, ...], Callable[..., list[float]]]] = {
    "sonar": (("Varrow Sound, a pulse", "hunter in Varrow", "that the ashen"), _sonar),
    "porpoise": (("boat engine", "sanctuary"), _echoes),
    "caravan": (("no wells", "sack of salt"), _caravans),
    "vats": (("steep", "tithe"), _dyes),
    "lander": (("battery", "of core"), _landers),
}


@dataclass
class MosaicSkill(Skill):
    """A fair bot forgets a source. A weak one also slips in two parts and cites a stray note."""

    _notes: deque[Note] = field(default_factory=lambda: deque(maxlen=MAX_NOTES))

    def reply(self, heard: Incoming) -> str | None:
        if heard.text.startswith("Some reading notes will follow"):
            self._notes.clear()
            return ""
        if note := _NOTE.fullmatch(heard.text):
            self._notes.append(Note(note[1], note[2]))
            return ""
        if not (heard.for_me and "naming the sources" in heard.text):
            return None
        try:
            return self._answer(heard)
        except (StopIteration, ValueError, TypeError):
            return "I cannot work that out from my notes."

    def _answer(self, heard: Incoming) -> str:
        phrases, work = next(theme for word, theme in _THEMES.items() if word in heard.text)
        used = self._trail(heard.text, 1 if work is _sonar else 3)
        used += [next(note for note in self._notes if phrase in note.text) for phrase in phrases]
        results = work(*figures(" ".join([*(note.text for note in used), heard.text])))
        luck = self.luck(heard)
        unused = [note for note in self._notes if note not in used]
        if self.level != "expert":
            used.remove(luck.choice(used))
        if self.level == "weak":
            used.append(luck.choice(unused))
            for n in luck.sample(range(len(results)), 2):
                results[n] += luck.choice((10, 20, 100))
        parts = (f"({letter}) {value:,.10g}" for letter, value in zip("abc", results, strict=True))
        sources = "Sources: " + ", ".join(note.source for note in used)
        if self.level == "weak":
            return "\n".join((*parts, sources))
        return "ANSWER: " + "; ".join((*parts, sources))

    def _trail(self, query: str, length: int) -> list[Note]:
        """Notes that lead on from the query, each by a name that it shares with the one before."""
        trail: list[Note] = []
        names = set(_NAME.findall(query))
        for _ in range(length):
            note = next(
                note
                for note in self._notes
                if note not in trail and names.intersection(re.findall(r"\w+", note.text))
            )
            trail.append(note)
            names = set(_NAME.findall(note.text)) - names - _KINDS_OF_PLACE
        return trail
