"""The entries behind a mark, as the passages of a conversation. Nothing is masked yet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from arena.log.entries import Cue, Entry, Mark, Message, Ran
from arena.transcript import Said, Transcript, Window, joined
from arena.transcript.answer import latest

Voice = Literal["referee", "agent", "rival", "note"]


class Passage(NamedTuple):
    voice: Voice
    text: str
    in_question: bool = False  # in an exchange over several items, the cue that began this one


class _Speech(NamedTuple):
    voice: Voice
    said: Said


class Exchanges:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.transcript = Transcript(entries)
        self._entries = entries
        self._shares: dict[int, list[tuple[Window, Said]]] = defaultdict(list)
        for agent in self.transcript.agents:
            for window in self.transcript.windows(agent):
                for said in (*window.versions, *window.late):
                    if said.text or said.files:
                        self._shares[said.n].append((window, said))

    def behind(self, mark: Mark) -> list[Passage]:
        cited = [self._entries[n - 1] for n in dict.fromkeys(mark.evidence)]
        cues = [entry for entry in cited if isinstance(entry, Cue)]
        first = next((cue for cue in cues if cue.item == mark.item), None)
        turning_point = first if cues and first is not cues[0] else None
        passages: list[Passage] = []
        for is_speech, run in groupby(cited, lambda entry: isinstance(entry, Message)):
            if is_speech:
                passages += _spoken([self._speech(m, mark) for m in run if isinstance(m, Message)])
            else:
                for entry in run:
                    for voice, text in self._step(entry, mark, passages[-1:]):
                        passages.append(Passage(voice, text, entry is turning_point))
        if not any(passage.voice == "agent" for passage in passages):
            passages.append(Passage("note", "The agent did not reply."))
        return passages

    def _step(
        self, entry: Entry, mark: Mark, before: Sequence[Passage]
    ) -> Iterator[tuple[Voice, str]]:
        if isinstance(entry, Cue) and entry.asks:
            yield from (("referee", a.question) for a in entry.asks if a.agent == mark.agent)
        elif isinstance(entry, Cue):
            address = self.transcript.agents[mark.agent].address
            yield "referee", entry.text.removeprefix(f"{address}: ")
        elif isinstance(entry, Ran):
            if before and "".join(entry.code.split()) in "".join(before[-1].text.split()):
                yield "note", "The referee ran this program."
            else:
                yield "note", f"The referee ran it as:\n```\n{entry.code.rstrip()}\n```"

    def _speech(self, message: Message, mark: Mark) -> _Speech:
        """A message that answers several cues counts here only with its share for this mark."""
        voice: Voice = (
            "agent" if self.transcript.agent_of(message.author) == mark.agent else "rival"
        )
        if shares := self._shares.get(message.n):
            fitting = (said for window, said in shares if window.cue.n in mark.evidence)
            return _Speech(voice, next(fitting, shares[0][1]))
        text = self.transcript.sieve.words(message.text)
        return _Speech(voice, Said(message.n, message.t, message.id, text, message.attachments))


def _spoken(speeches: Sequence[_Speech]) -> Iterator[Passage]:
    """Messages in a row are joined, since the way a reply is cut up is a habit of its agent."""
    for voice, run in groupby(speeches, lambda speech: speech.voice):
        messages = latest(speech.said for speech in run)
        files = (
            f"Attached file {file.name}:\n```\n{file.text.rstrip()}\n```"
            if file.text is not None
            else f"Attached file {file.name}, which is not text or is too large."
            for said in messages
            for file in said.files
        )
        if text := "\n".join(filter(None, (joined(messages), *files))):
            yield Passage(voice, text)
