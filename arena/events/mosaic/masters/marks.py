"""A query's three marks in the Masters: accuracy, attribution and latency.

In one query a note that part b needs was withdrawn, and "unknown" is right for that part. It counts
only beside a right part a, so an agent that has forgotten everything gains nothing by saying so.

A reply without an answer line is read for its labelled parts, and goes to the judges if it holds a
key.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from arena.events.interface import Grounds, Tally
from arena.events.mosaic.deal import NAME
from arena.events.mosaic.marks import grounds_of, latency, scaled_by_accuracy
from arena.events.mosaic.masters.deal import LABELS, UNKNOWN, MastersMosaicDeal, Query, item_of
from arena.events.shared.marks import Item, levels_by_count
from arena.log.entries import Mark
from arena.reading.answer_line import after_answer
from arena.reading.numbers import as_expected, numbers_in
from arena.reading.sources import read_sources
from arena.reading.words import plain
from arena.transcript import Answer, Transcript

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


def make_marks(deal: MastersMosaicDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
    for n, query in enumerate(deal.queries[agent]):
        if answer := transcript.answer(NAME, agent, item_of(n)):
            yield from _mark_query(deal, item_of(n), query, answer)


def tally(deal: MastersMosaicDeal, marks: Sequence[Mark]) -> Tally:
    total = scaled_by_accuracy(deal.points, marks)
    return replace(total, finding=_finding(deal, marks, total.parts))


def grounds(deal: MastersMosaicDeal, transcript: Transcript, mark: Mark) -> Grounds:
    query = next(one for n, one in enumerate(deal.queries[mark.agent]) if item_of(n) == mark.item)
    found = grounds_of(mark, deal.points, len(query.sources), transcript)
    if mark.part == "attribution" and query.allowed:
        harmless = f"These are not needed, but cost nothing: {', '.join(query.allowed)}."
        return replace(found, rule=f"{found.rule} {harmless}")
    return found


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


def _mark_query(deal: MastersMosaicDeal, name: str, query: Query, answer: Answer) -> Iterator[Mark]:
    item = Item(name, describe_key(query), answer.evidence, is_unanswered=not answer.text)
    points, reading = deal.points, _read(answer.text, query.keys, deal.sources)
    is_clear = reading.has_line and all(reading.parts)
    sure = is_clear or numbers_in(answer.text).isdisjoint(query.keys)
    right, reason = _accuracy(query, reading)
    levels = levels_by_count(len(LABELS), "parts")
    yield item.mark("accuracy", right, points.accuracy / deal.rounds, reason, levels, sure=sure)
    cited, reason = _attribution(query, reading)
    yield item.mark("attribution", cited, points.attribution / deal.rounds, reason)
    speed, reason = latency(points, answer, lambda text: _read(text, query.keys, deal.sources)[:2])
    yield item.mark("latency", speed, points.latency / deal.rounds, reason)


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


def describe_key(query: Query) -> str:
    key = f"(a) {query.keys[0]}, (b) {query.keys[1]}, from {', '.join(query.sources)}."
    if query.kind != "plain":
        key += f" It turns on {_TWIST_WORDS[query.kind]}."
    return key + (" Part (b) counts only if (a) is right." if query.kind == "withdrawn" else "")


def _finding(deal: MastersMosaicDeal, marks: Sequence[Mark], parts: Mapping[str, float]) -> str:
    scored = [mark for mark in marks if mark.value is not None]
    accuracy = [mark for mark in scored if mark.part == "accuracy"]
    if not accuracy:
        return ""
    right = round(sum(len(LABELS) * (mark.value or 0) / mark.out_of for mark in accuracy))
    lines = [f"got {right} of {len(LABELS) * len(accuracy)} results from notes in the fresh room"]
    if right:
        kinds = {item_of(n): one.kind for n, one in enumerate(deal.queries[marks[0].agent])}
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
