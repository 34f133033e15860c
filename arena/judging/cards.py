"""Marks to cards. A card holds all that a judge may see, and the marks that it decides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from arena.events.marking import COPY
from arena.events.registry import event_and_deal
from arena.judging.exchange import Exchanges, Passage
from arena.judging.giveaways import HIDDEN
from arena.judging.masking import Mask
from arena.log.entries import Agent, Cue, Disputed, Entry, Level, Mark, MarkId, Message
from arena.scoring import Scoresheet
from arena.scoring.agreement import low
from arena.scoring.scoresheet import ORGANISER, RESCORING
from arena.transcript import Transcript

STANDS = "The mark stands."
MAX_STEPS = 7  # with the level at which the mark stands, there is one for each digit key
_MENTION = re.compile(r"<@!?\d+>|(?:@|\bt\.me/)\w+(?:\.\w+)*")


@dataclass(frozen=True)
class Card:
    """Two cards are equal when a judge could not tell them apart."""

    title: str
    request: str
    passages: tuple[Passage, ...]
    key: str
    levels: tuple[Level, ...]
    dispute: str  # the reason given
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
    event, deal = event_and_deal(sheet.opened.deal, mark.event)
    passages, levels, reason = exchanges.behind(mark), mark.levels, ""
    key = _key_for_copy(mark, sheet) if mark.part == COPY else mark.key
    standing = sheet.disputed_values.get(mark.id)
    if not levels:
        # The machine computes such a mark, so the judges need its rule and what it found.
        grounds = event.grounds(deal, exchanges.transcript, mark)
        levels = grounds.levels or _even_levels(mark, sheet)
        key = "\n\n".join(filter(None, (grounds.rule and f"The rule: {grounds.rule}", key)))
        if standing is not None:
            found = "\n".join((f"The referee found: {mark.reason}", *grounds.evidence))
            passages.append(Passage("note", found))
    task = "\n".join((key, *(one.text for one in passages if one.voice == "referee")))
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


def _with_standing(levels: Sequence[Level], value: float) -> tuple[Level, ...]:
    """One level keeps the disputed value exactly. A level with that value lends it its words."""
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


def _people(entries: Sequence[Entry]) -> Iterator[Agent]:
    """The names of those who wrote in a room or disputed a mark."""
    names = {entry.author.name for entry in entries if isinstance(entry, Message)}
    names |= {entry.by for entry in entries if isinstance(entry, Disputed)}
    return (Agent(handle="", name=name) for name in names - {ORGANISER, RESCORING})
