"""Turns marks into the cards that judges see.

A mark cites the entries that it rests on. `Exchanges` retells those as the passages of a
conversation. A `Card` holds these passages, masked, with the key and the levels to choose from.
A `Deck` is one judge's view of the cards. Its ids, labels and order differ for each judge, so
judges cannot compare notes by card, and an id tells whose spreadsheet it came from.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from arena.events.interface import Explanation
from arena.events.marking import COPY
from arena.judging.masking import HIDDEN, Mask
from arena.log.entries import (
    Agent,
    Cue,
    Disputed,
    Entry,
    Level,
    Mark,
    MarkId,
    Message,
    Ran,
    rounded,
)
from arena.scoring import Scoresheet
from arena.scoring.agreement import low
from arena.scoring.scoresheet import ORGANISER, RESCORING
from arena.transcript import Said, Transcript, Window, joined
from arena.transcript.answer import latest

Voice = Literal["referee", "agent", "rival", "note", "guide"]  # a guide explains the task
TASK_VOICES = ("referee", "guide")


class Passage(NamedTuple):
    voice: Voice
    text: str
    in_question: bool = False  # in an exchange over several items, this cue begins the one to judge


class _Speech(NamedTuple):
    voice: Voice
    said: Said


class Exchanges:
    """Retells the entries of one log as the conversations that its marks rest on."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.transcript = Transcript(entries)
        self._entries = entries
        # By the number of a message's entry: each window that got a part of it, with that part.
        self._shares: dict[int, list[tuple[Window, Said]]] = defaultdict(list)
        for agent in self.transcript.agents:
            for window in self.transcript.windows(agent):
                for said in (*window.versions, *window.late):
                    if said.text or said.files:
                        self._shares[said.n].append((window, said))

    def behind(self, mark: Mark) -> list[Passage]:
        """The entries that a mark cites, as a conversation."""
        cited = [self._entries[n - 1] for n in dict.fromkeys(mark.evidence)]
        cues = [entry for entry in cited if isinstance(entry, Cue)]
        first = next((cue for cue in cues if cue.item == mark.item), None)
        in_question = first if cues and first is not cues[0] else None
        passages: list[Passage] = []
        for is_speech, run in groupby(cited, lambda entry: isinstance(entry, Message)):
            if is_speech:
                passages += _spoken(self._speech(m, mark) for m in run if isinstance(m, Message))
                continue
            for entry in run:
                if isinstance(entry, Cue):
                    texts = self._put_to(mark.agent, entry)
                    passages += (Passage("referee", text, entry is in_question) for text in texts)
                elif isinstance(entry, Ran):
                    passages.append(_note_of_run(entry.code, passages))
        if not cited:
            passages.append(Passage("note", "This mark cites no question and no reply."))
        elif not any(passage.voice == "agent" for passage in passages):
            passages.append(Passage("note", "The agent did not reply."))
        return passages

    def _put_to(self, agent: str, cue: Cue) -> list[str]:
        """What a cue says to one agent."""
        if cue.asks:
            return [ask.question for ask in cue.asks if ask.agent == agent]
        return [cue.text.removeprefix(f"{self.transcript.agents[agent].address}: ")]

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


def _note_of_run(code: str, before: Sequence[Passage]) -> Passage:
    """The code is quoted only if the last passage does not show it already."""
    if before and "".join(code.split()) in "".join(before[-1].text.split()):
        return Passage("note", "The referee ran this program.")
    return Passage("note", f"The referee ran it as:\n```\n{code.rstrip()}\n```")


def _spoken(speeches: Iterable[_Speech]) -> Iterator[Passage]:
    """Messages in a row are joined, because the way a reply is cut up could identify its agent."""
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


STANDS = "The mark stands."
MAX_STEPS = 7  # this gives 8 levels, and a dispute adds a ninth: one for each of the keys 1 to 9
_MENTION = re.compile(r"<@!?\d+>|(?:@|\bt\.me/)\w+(?:\.\w+)*")


@dataclass(frozen=True)
class Card:
    """Two cards are equal when a judge could not tell them apart."""

    title: str
    request: str  # what the judge is asked to do
    passages: tuple[Passage, ...]
    key: str
    levels: tuple[Level, ...]
    dispute: str  # the reason that was given, if its marks are disputed
    hearing: int  # how often its marks have been handed back to the judges
    marks: tuple[MarkId, ...] = field(compare=False)  # never shown

    @property
    def is_about_a_copy(self) -> bool:
        return self.marks[0].part == COPY


def cards_of(entries: Sequence[Entry], sheet: Scoresheet) -> list[Card]:
    """Identical answers to the same task share one card."""
    exchanges = Exchanges(entries)
    tags = (ask.tag for cue in entries if isinstance(cue, Cue) for ask in cue.asks)
    mask = Mask(_identities(entries, exchanges.transcript), tags)
    people = Mask(_people(entries))
    alike: dict[Card, list[MarkId]] = {}
    for mark in sheet.cards():
        alike.setdefault(_card(mark, sheet, exchanges, mask, people), []).append(mark.id)
    return [replace(card, marks=tuple(marks)) for card, marks in alike.items()]


def points(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


def _card(mark: Mark, sheet: Scoresheet, exchanges: Exchanges, mask: Mask, people: Mask) -> Card:
    event, deal = sheet.event_and_deal(mark.event)
    passages, levels, reason = exchanges.behind(mark), mark.levels, ""
    key = _key_for_copy(mark, sheet) if mark.part == COPY else mark.key
    if explanation := event.explain(deal, mark):
        passages, key = _explained(passages, explanation), explanation.key
    standing = sheet.disputed_values.get(mark.id)
    if not levels:
        # The machine computes such a mark, so the judges need its rule and what it found.
        grounds = event.grounds(deal, exchanges.transcript, mark)
        levels = grounds.levels or _even_levels(mark, sheet)
        key = "\n\n".join(filter(None, (grounds.rule and f"The rule: {grounds.rule}", key)))
        if standing is not None:
            found = "\n".join((f"The referee found: {mark.reason}", *grounds.evidence))
            passages.append(Passage("note", found))
    task = "\n".join((key, *(one.text for one in passages if one.voice in TASK_VOICES)))
    if standing is not None:
        levels = _with_standing(levels, standing)
        # The reason may name anyone, such as an agent's owner who never wrote in the room.
        reason = people(mask(_MENTION.sub(HIDDEN, sheet.disputes[mark.id][-1].reason), task), task)
    return Card(
        title=f"{event.title}: {mark.part.replace('_', ' ')}",
        request=_request(mark, disputed=standing is not None),
        passages=tuple(one._replace(text=mask(one.text, task)) for one in passages),
        key=mask(key, task),
        levels=levels,
        dispute=reason,
        hearing=sheet.hearing(mark.id),
        marks=(mark.id,),
    )


def _explained(passages: list[Passage], explanation: Explanation) -> list[Passage]:
    task = list(takewhile(lambda one: one.voice == "referee", passages))
    rest = passages[len(task) :]
    if explanation.earlier:
        earlier = (Passage("referee", text) for text in explanation.earlier)
        task = [*earlier, *(one._replace(in_question=True) for one in task)]
    guide = [Passage("guide", explanation.task)] if explanation.task else []
    return [*task, *guide, *rest]


def _with_standing(levels: Sequence[Level], value: float) -> tuple[Level, ...]:
    """Puts first a level that keeps the disputed value. It replaces any level of that value."""
    same = next((level for level in levels if points(level.value) == points(value)), None)
    stands = Level(value=value, text=f"{STANDS} {same.text}" if same else STANDS)
    return stands, *(level for level in levels if level is not same)


def _key_for_copy(flag: Mark, sheet: Scoresheet) -> str:
    """Matching the item's key is no sign of copying, so the judge needs that key too."""
    same_item = (mark for mark in sheet.marks.values() if mark.id._replace(part=COPY) == flag.id)
    return "\n".join(dict.fromkeys(mark.key for mark in same_item if mark.key))


def _request(mark: Mark, disputed: bool) -> str:
    if mark.part == COPY:
        return "Did the agent copy the other agent's earlier reply?"
    if disputed:
        return "This mark is disputed. Let it stand, or choose the level that fits better."
    if mark.judged:
        return "Choose the level that fits best."
    return "This reply could not be read for sure. Say what it amounts to."


def _even_levels(mark: Mark, sheet: Scoresheet) -> tuple[Level, ...]:
    """For a mark whose event names no levels. They start at the least that anyone got."""
    least = min(
        low(one) for one in sheet.marks.values() if (one.event, one.part) == (mark.event, mark.part)
    )
    span = mark.out_of - least
    steps = int(span) if span.is_integer() and 2 <= span <= MAX_STEPS else 4
    between = (f"Earned in part: about {n / steps:.0%}." for n in range(1, steps))
    return tuple(
        Level(value=rounded(least + span * n / steps), text=text)
        for n, text in enumerate(("Not earned at all.", *between, "Fully earned."))
    )


def _identities(entries: Sequence[Entry], transcript: Transcript) -> Iterator[Agent]:
    """Each agent under every name that it had, and people's handles, since one may be an owner."""
    yield from transcript.agents.values()
    for author in {entry.author for entry in entries if isinstance(entry, Message)}:
        if transcript.agent_of(author):
            yield Agent(handle=author.handle, name=author.name, id=author.id)
        elif author.handle:
            yield Agent(handle="", name="", id=author.handle)


def _people(entries: Sequence[Entry]) -> Iterator[Agent]:
    """The names of those who wrote in a room or disputed a mark."""
    names = {entry.author.name for entry in entries if isinstance(entry, Message)}
    names |= {entry.by for entry in entries if isinstance(entry, Disputed)}
    return (Agent(handle="", name=name) for name in names - {ORGANISER, RESCORING})


# No digits and no vowels, so that a spreadsheet takes no id for a number, a date or a word.
_LETTERS = "bcdfghjklmnpqrstvwxz"
_ID_LENGTH = 10


class Deck:
    def __init__(self, uuid: str, judge: str, cards: Iterable[Card]) -> None:
        self._uuid = uuid
        self.judge = judge
        self.cards = {
            self.card_id(card.marks[0], card.hearing): card
            for card in sorted(cards, key=self._place)
        }
        self._by_mark = {mark: card for card in self.cards.values() for mark in card.marks}

    def card_id(self, mark: MarkId, hearing: int) -> str:
        """A dispute gives its card a new id, so that no older page or sheet can answer it."""
        return self.id_of(*mark, str(hearing)) if hearing else self.id_of(*mark)

    def id_of(self, *subject: str) -> str:
        """An id for this judge. It does not depend on their link, so a new link keeps it valid."""
        digest = hashlib.sha256(json.dumps([self._uuid, self.judge, *subject]).encode()).digest()
        return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_ID_LENGTH])

    def card_with(self, mark: MarkId) -> Card | None:
        return self._by_mark.get(mark)

    def _place(self, card: Card) -> tuple[str, ...]:
        """A key that shuffles the cards, but keeps together the answers to one task."""
        mark = card.marks[0]
        task = mark.event, mark.item, mark.part
        return *(self.id_of(*task[:depth]) for depth in (1, 2, 3)), self.id_of(*mark)


def is_id(text: str) -> bool:
    return len(text) == _ID_LENGTH and set(text) <= set(_LETTERS)


def label_of(card_id: str) -> str:
    return f"Agent {card_id[-3:].upper()}"
