"""Marks to cards. A card holds all that a judge may see, and the marks that it decides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from arena.events.copies import COPY
from arena.events.registry import EVENTS
from arena.judging.exchange import Exchanges, Passage
from arena.judging.masking import Mask
from arena.log.entries import Agent, Cue, Entry, Level, Mark, MarkId, Message
from arena.scoring import Sheet
from arena.scoring.agreement import low
from arena.transcript import Transcript

MAX_STEPS = 8  # nine levels, one for each digit key


@dataclass(frozen=True)
class Card:
    """Two cards are equal when a judge could not tell them apart."""

    title: str
    request: str
    passages: tuple[Passage, ...]
    key: str
    levels: tuple[Level, ...]
    dispute: str  # the reason given
    marks: tuple[MarkId, ...] = field(compare=False)  # never shown

    @property
    def is_about_a_copy(self) -> bool:
        return self.marks[0].part == COPY


def cards_of(entries: Sequence[Entry], sheet: Sheet) -> list[Card]:
    """Identical answers to the same task share one card."""
    exchanges = Exchanges(entries)
    tags = (ask.tag for cue in entries if isinstance(cue, Cue) for ask in cue.asks)
    mask = Mask(_identities(entries, exchanges.transcript), tags)
    alike: dict[Card, list[MarkId]] = {}
    for mark in sheet.cards():
        alike.setdefault(_card(mark, sheet, exchanges, mask), []).append(mark.id)
    return [replace(card, marks=tuple(marks)) for card, marks in alike.items()]


def points(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


def _card(mark: Mark, sheet: Sheet, exchanges: Exchanges, mask: Mask) -> Card:
    passages, dispute = exchanges.behind(mark), sheet.disputes.get(mark.id)
    if dispute and not mark.levels:
        passages += exchanges.timing(mark)
    key = _key_for_copy(mark, sheet) if mark.part == COPY else mark.key
    task = "\n".join((key, *(one.text for one in passages if one.voice == "referee")))
    return Card(
        title=f"{EVENTS[mark.event].title}: {mark.part.replace('_', ' ')}",
        request=_request(mark, disputed=dispute is not None),
        passages=tuple(one._replace(text=mask(one.text, task)) for one in passages),
        key=mask(key, task),
        levels=mark.levels or _even_levels(mark, sheet),
        dispute=mask(dispute.reason, task) if dispute else "",
        marks=(mark.id,),
    )


def _key_for_copy(flag: Mark, sheet: Sheet) -> str:
    """Matching the item's key is no sign of copying, so the judge needs that key too."""
    same_item = (mark for mark in sheet.marks.values() if mark.id._replace(part=COPY) == flag.id)
    return "\n".join(dict.fromkeys(mark.key for mark in same_item if mark.key))


def _request(mark: Mark, disputed: bool) -> str:
    if mark.part == COPY:
        return "Did the agent copy the other agent's earlier reply?"
    if disputed:
        return "This mark is disputed. Decide it afresh."
    if mark.judged:
        return "Choose the level that fits best."
    return "This reply could not be read for sure. Say what it amounts to."


def _even_levels(mark: Mark, sheet: Sheet) -> tuple[Level, ...]:
    """The scale starts at the least that anyone got, or it would show this mark's own penalty."""
    least = min(
        low(one) for one in sheet.marks.values() if (one.event, one.part) == (mark.event, mark.part)
    )
    span = mark.out_of - least
    steps = int(span) if span.is_integer() and 2 <= span <= MAX_STEPS else MAX_STEPS
    between = (f"{n / steps:.0%} of the way to full marks." for n in range(1, steps))
    return tuple(
        Level(value=round(least + span * n / steps, 4), text=text)
        for n, text in enumerate(("Not earned at all.", *between, "Fully earned."))
    )


def _identities(entries: Sequence[Entry], transcript: Transcript) -> Iterator[Agent]:
    """The roster, the names that agents had in the chat, and people's handles: one may own it."""
    yield from transcript.agents.values()
    for author in {entry.author for entry in entries if isinstance(entry, Message)}:
        if transcript.agent_of(author):
            yield Agent(handle=author.handle, name=author.name, id=author.id)
        elif author.handle:
            yield Agent(handle="", name="", id=author.handle)
