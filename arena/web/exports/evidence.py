"""The messages behind marks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.log.entries import Cue, Entry, Mark, Message
from arena.transcript import Transcript


class Turn(NamedTuple):
    by_agent: bool  # the marked one; otherwise the referee or a rival spoke
    text: str


class Evidence:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = {entry.n: entry for entry in entries}
        self._who = Transcript(entries[:1])

    def turns(self, agent: str, marks: Iterable[Mark]) -> list[Turn]:
        turns = []
        for n in sorted({n for mark in marks for n in mark.evidence}):
            match entry := self._entries.get(n):
                case Cue():
                    turns.append(Turn(False, entry.text))
                case Message():
                    files = (f"{file.name}:\n{file.text or ''}" for file in entry.attachments)
                    text = "\n\n".join(filter(None, (entry.text, *files)))
                    own = self._who.agent_of(entry.author) == agent
                    turns.append(Turn(own, text if own else f"{entry.author.name}: {text}"))
        return turns
