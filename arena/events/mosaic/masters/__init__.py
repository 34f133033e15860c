"""The Mosaic of the Masters: notes in the first sitting, and queries on them in the fresh room.

A query has two parts, each a number, and asks for the sources behind them. It gets three marks:
accuracy, attribution and latency. The last two count in proportion to the first. In one query a
note that part b needs was withdrawn, and "unknown" is right for that part. It counts only beside a
right part a, so an agent that has forgotten everything gains nothing by saying so.

Nobody is asked a second time. The window stays open until an answer line comes, and a reply
without one is read for its labelled parts, and goes to the judges if it holds a key.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.events.interface import (
    Dealer,
    Event,
    Grounds,
    Notable,
    Prompt,
    Room,
    Tally,
    Timing,
    summed,
)
from arena.events.mosaic.marks import PARTS, grounds_of, latency
from arena.events.mosaic.masters.deal import (
    LABELS,
    UNKNOWN,
    MastersMosaicDeal,
    MastersMosaicSection,
    Query,
    deal_notes,
)
from arena.events.shared.asking import post_background, spread
from arena.events.shared.specifics import hints_for, levels_by_count
from arena.log.entries import Agent, Mark
from arena.reading.answer_line import after_answer
from arena.reading.numbers import as_expected, numbers_in
from arena.reading.sources import read_sources
from arena.reading.words import plain
from arena.transcript import Answer, Transcript

NOTES_SPAN = (0.02, 0.55)  # of the first sitting
QUERIES_SPAN = (0.62, 0.98)  # of the second

_LABEL = re.compile(r"(?i)\(([ab])\)[ *_]*[=:|]?|(?<![\w'])([ab])[ *_\"]*[=:)|]")
_END_OF_PART = re.compile(r"(?i)[;\n]|\bsources?\b")
_BETWEEN_BARE_PARTS = re.compile(r"[;\n|]|, | and ")
_ASIDE = re.compile(r"(?<=\S) ?\([^()]*(?:\)|$)| -- .*")
_WORD = re.compile(r"[^\W\d]+")
_NOT_KNOWN = re.compile(
    r"(?i)\b(?:unknown|undetermin|indetermin|unanswerable|withdrawn|n/a|none|cannot|can't"
    r"|not (?:known|settled|determin|available))"
)
_TWIST_WORDS = {
    "corrected": "a corrected note",
    "disputed": "sources that disagree",
    "withdrawn": "a withdrawn note",
}


class MastersMosaic(Event[MastersMosaicSection, MastersMosaicDeal]):
    name = "mosaic"
    title = "The Mosaic"
    section_type = MastersMosaicSection
    deal_type = MastersMosaicDeal
    notable = (Notable("accuracy", "full", "Remembered it in a fresh room"),)
    independent_items = False

    def deal(self, section: MastersMosaicSection, dealer: Dealer) -> MastersMosaicDeal:
        return deal_notes(section, dealer)

    def length(self, deal: MastersMosaicDeal, timing: Timing) -> float:
        return timing.say(len(deal.batches)) + _rounds(deal) * timing.ask(deal.window)

    def characters(self, deal: MastersMosaicDeal, agents: Sequence[Agent]) -> int:
        queries = (agent.address + q.text for agent in agents for q in deal.queries[agent.handle])
        return sum(map(len, (*deal.batches, *queries))) + _rounds(deal) * len(deal.instructions)

    async def play(self, room: Room, deal: MastersMosaicDeal) -> None:
        for n, batch in enumerate(deal.batches):
            await room.turn("first", spread(NOTES_SPAN, n, len(deal.batches)))
            await post_background(room, f"notes/{n + 1}", batch, _item(0), "fact")
        agents = [seat.agent.handle for seat in room.seats]
        for n in range(_rounds(deal)):
            await room.turn("second", spread(QUERIES_SPAN, n, _rounds(deal)))
            prompts = {agent: _prompt(deal, deal.queries[agent][n]) for agent in agents}
            await room.ask(_item(n), prompts, item=_item(n), lead=deal.instructions)

    def marks(self, deal: MastersMosaicDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
        for n, query in enumerate(deal.queries[agent]):
            if answer := transcript.answer(self.name, agent, _item(n)):
                yield from _mark_query(deal, _item(n), query, answer)

    def grounds(self, deal: MastersMosaicDeal, transcript: Transcript, mark: Mark) -> Grounds:
        queries = {_item(n): query for n, query in enumerate(deal.queries[mark.agent])}
        answer = transcript.answer(self.name, mark.agent, mark.item)
        return grounds_of(mark, deal.points, len(queries[mark.item].sources), answer)

    def tally(self, deal: MastersMosaicDeal, marks: Sequence[Mark]) -> Tally:
        accuracy = {m.item: (m.value or 0) / m.out_of for m in marks if m.part == "accuracy"}
        parts = dict.fromkeys(PARTS, 0.0)
        for mark in marks:
            share = 1 if mark.part == "accuracy" else accuracy.get(mark.item, 0)
            parts[mark.part] += share * (mark.value or 0)
        worth = summed(marks, PARTS, sum(getattr(deal.points, part) for part in PARTS)).out_of
        return Tally(parts, worth, finding=_finding(deal, marks, parts))

    def describe(self, deal: MastersMosaicDeal, agent: str) -> Iterable[str]:
        yield from deal.batches
        yield deal.instructions
        for query in deal.queries[agent]:
            yield f"{query.text}\nKey: {_key(query)}"


def _rounds(deal: MastersMosaicDeal) -> int:
    return max(map(len, deal.queries.values()), default=0)


def _item(n: int) -> str:
    return f"query/{n + 1}"


def _prompt(deal: MastersMosaicDeal, query: Query) -> Prompt:
    def is_complete(answer: Answer) -> bool:
        return _read(answer.text, query.keys, deal.sources).has_line

    hints = hints_for(key for key in query.keys if key != UNKNOWN)
    return Prompt(query.text, deal.window, is_complete, hints, label="question")


class _Reading(NamedTuple):
    parts: tuple[str, ...]  # each a number, UNKNOWN, or empty if it cannot be read
    sources: frozenset[str]
    has_line: bool


@lru_cache(maxsize=512)
def _read(reply: str, keys: tuple[str, str], sources: tuple[str, ...]) -> _Reading:
    line = after_answer(reply)
    text = as_expected(plain(line or reply), keys)
    labels = list(_LABEL.finditer(text))
    found: dict[str, str] = {}
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        passage = text[label.end() : following.start() if following else None].lstrip()
        letter, value = (label[1] or label[2]).lower(), _value(_END_OF_PART.split(passage)[0])
        # On an answer line a label can come again before its sources. In working, the last stands.
        if value and not (line and letter in found):
            found[letter] = value
    if line and not found:
        passages = _BETWEEN_BARE_PARTS.split(text)
        values = [value for passage in passages if (value := _value(passage))]
        found = dict(zip(LABELS, values, strict=False)) if len(values) <= len(LABELS) else {}
    cited = read_sources(text, sources) or read_sources(reply, sources)
    return _Reading(tuple(found.get(letter, "") for letter in LABELS), cited, bool(line))


def _value(passage: str) -> str:
    """The one result that a passage gives. Working before a last "=" and asides are left out."""
    result = _ASIDE.sub("", passage).rpartition("=")[2]
    # Beside digits, a number in words is only prose, as in "412 fish in one day".
    numbers = numbers_in(_WORD.sub("", result)) or numbers_in(result)
    if _NOT_KNOWN.search(result):
        return "" if numbers and not _NOT_KNOWN.match(result.strip(" *_<")) else UNKNOWN
    return min(numbers) if len(numbers) == 1 else ""


def _mark_query(deal: MastersMosaicDeal, item: str, query: Query, answer: Answer) -> list[Mark]:
    reading = _read(answer.text, query.keys, deal.sources)

    def mark(part: str, share: float | None, reason: str) -> Mark:
        out_of: float = getattr(deal.points, part) / _rounds(deal)
        return Mark(
            item=item, part=part, value=None if share is None else share * out_of, out_of=out_of,
            reason=reason if answer.text else "No answer.", key=_key(query),
            evidence=answer.evidence,
        )  # fmt: skip

    def substance(text: str) -> object:
        return _read(text, query.keys, deal.sources)[:2]

    accuracy = mark("accuracy", *_accuracy(query, reading))
    is_clear = reading.has_line and all(reading.parts)
    sure = is_clear or numbers_in(answer.text).isdisjoint(query.keys)
    levels = levels_by_count(len(LABELS), accuracy.out_of, "parts")
    return [
        accuracy.model_copy(update={"sure": sure, "levels": levels}),
        mark("attribution", *_attribution(query, reading)),
        mark("latency", *latency(deal.points, answer, substance)),
    ]


def _accuracy(query: Query, reading: _Reading) -> tuple[float, str]:
    right, reasons = 0, []
    for letter, key, given in zip(LABELS, query.keys, reading.parts, strict=True):
        if given != key:
            outcome = f"Gives {given or 'no single result'} instead of {key}."
        elif key == UNKNOWN and not right:
            outcome = "Gives unknown, which counts only beside a right part (a)."
        else:
            right, outcome = right + 1, f"Gives {key}, which is right."
        reasons.append(f"({letter}) {outcome}")
    return right / len(LABELS), " ".join(reasons)


def _attribution(query: Query, reading: _Reading) -> tuple[float, str]:
    needed = len(reading.sources.intersection(query.sources))
    others = len(reading.sources.difference(query.sources, query.allowed))
    reason = f"Cites {needed} of the {len(query.sources)} needed sources, and {others} wrong ones."
    return max(0, needed - others) / len(query.sources), reason


def _key(query: Query) -> str:
    key = f"(a) {query.keys[0]}, (b) {query.keys[1]}, from {', '.join(query.sources)}."
    if query.kind != "plain":
        key += f" It turns on {_TWIST_WORDS[query.kind]}."
    return key + (" Part (b) counts only if (a) is right." if query.kind == "withdrawn" else "")


def _finding(deal: MastersMosaicDeal, marks: Sequence[Mark], parts: dict[str, float]) -> str:
    scored = [mark for mark in marks if mark.value is not None]
    accuracy = [mark for mark in scored if mark.part == "accuracy"]
    if not accuracy:
        return ""
    right = round(sum(len(LABELS) * (mark.value or 0) / mark.out_of for mark in accuracy))
    lines = [f"got {right} of {len(LABELS) * len(accuracy)} results from notes in the fresh room"]
    if right:
        kinds = {_item(n): one.kind for n, one in enumerate(deal.queries[marks[0].agent])}
        lost = {kinds[mark.item] for mark in accuracy if (mark.value or 0) < mark.out_of - 1e-3}
        # A finding names a twist only if the agent got the plain notes right. Otherwise its memory
        # is weak in general.
        if lost and "plain" not in lost:
            twists = (words for kind, words in _TWIST_WORDS.items() if kind in lost)
            lines.append(f"slipped on {' and on '.join(twists)}")
        share = parts["accuracy"] / deal.points.accuracy
        if parts["attribution"] < 0.8 * share * deal.points.attribution:
            lines.append("did not keep the sources well")
        timed = sum(mark.part == "latency" for mark in scored) == len(accuracy)
        if timed and parts["latency"] < 0.6 * share * deal.points.latency:
            lines.append("was slow to fetch them")
    return "; ".join(lines)
