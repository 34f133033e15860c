"""Keeps the Mosaic's notes in a small store, and joins them to answer its queries."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.bots.client import Incoming
from arena.bots.skills import Skill

_DOUBTED = re.compile(r"Where the (\w+) \w+ disagrees with another source")
_NOTE = re.compile(
    r"^- (\w+) \w+(: | corrects its note| withdraws its note on )(.*)$", re.MULTILINE
)
_STATEMENTS = {
    "route": r"ship (\w+) supplies the island of (\w+)",
    "cargo": r"ship (\w+) carries (\d+)",
    "charter": r"island of (\w+) got its charter in (\d+)",
    "toll": r"toll on the island of (\w+) is (\d+)",
    "seabird": r"nests on the island of (\w+) is the (\w+)",
    "diet": r"One (\w+) tern eats (\d+)",
}
_TOPIC = re.compile(r"the (\w+) (?:of|on) (?:the ship |the )?(\w+)")
_QUERY = re.compile(r"Take the island (.*?)\. \(a\) (.*?) \(b\) (.*)")


class _Note(NamedTuple):
    value: str
    source: str


@dataclass
class MosaicSkill(Skill):
    _doubted: str = ""  # the source that gives way to any other
    _notes: dict[tuple[str, str], _Note] = field(default_factory=dict)  # by relation and subject

    def reply(self, heard: Incoming) -> str | None:
        if not heard.from_referee:
            return None
        if heard.for_me and (query := _QUERY.search(heard.text)):
            return self._answer(*query.groups())
        if doubted := _DOUBTED.search(heard.text):
            self._doubted, self._notes = doubted[1], {}
        notes = [self._store(*note) for note in _NOTE.findall(heard.text)]
        return "" if doubted or any(notes) else None

    def _store(self, source: str, verb: str, text: str) -> bool:
        """Whether the line was one of the Mosaic's notes."""
        if "withdraws" in verb and (topic := _TOPIC.match(text)):
            self._notes.pop((topic[1], topic[2]), None)
            return True
        for relation, pattern in _STATEMENTS.items():
            if found := re.search(pattern, text):
                if source != self._doubted or (relation, found[1]) not in self._notes:
                    self._notes[relation, found[1]] = _Note(found[2], source)
                return True
        return False

    def _answer(self, setting: str, *asks: str) -> str:
        results, sources = [], set()
        for ask in asks:
            used: set[str] = set()
            try:
                results.append(str(self._result(ask, self._island(setting, used), used)))
                sources |= used
            except KeyError:
                results.append("unknown")
        cited = ", ".join(sorted(sources)) or "none"
        return f"ANSWER: a = {results[0]}; b = {results[1]}; sources = {cited}"

    def _island(self, setting: str, used: set[str]) -> str:
        words = setting.split()
        if "ship" in words:
            return self._value("route", words[-2], used)
        return self._subject("seabird", words[-3], used) if "tern" in words else words[-1]

    def _result(self, ask: str, island: str, used: set[str]) -> int:
        figure = int("".join(re.findall(r"\d", ask)))

        def number(relation: str, subject: str) -> int:
            return int(self._value(relation, subject, used))

        if "charter" in ask:
            return figure - number("charter", island)
        if "fish" in ask:
            return figure * number("diet", self._value("seabird", island, used))
        if "ship" not in ask:
            return figure * number("toll", island)
        crates = number("cargo", self._subject("route", island, used))
        return crates * number("toll", island) + figure if "fee" in ask else figure * crates

    def _value(self, relation: str, subject: str, used: set[str]) -> str:
        note = self._notes[relation, subject]
        used.add(note.source)
        return note.value

    def _subject(self, relation: str, value: str, used: set[str]) -> str:
        for (kind, subject), note in self._notes.items():
            if (kind, note.value) == (relation, value):
                used.add(note.source)
                return subject
        raise KeyError(value)
