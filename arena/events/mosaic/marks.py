"""The query's three marks: accuracy, attribution and latency.

The last two count in proportion to the first. Both forms of the Mosaic share that tally, the rule
for latency, and what judges are shown in a dispute.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from arena.events.interface import Grounds, Tally, summed
from arena.events.mosaic.deal import NAME, MosaicDeal, Points, Posted, Query
from arena.events.shared.marks import (
    NO_ANSWER,
    Item,
    accuracy,
    even_levels,
    keys_of,
    levels_by_count,
)
from arena.log.entries import Mark
from arena.reading.answer_line import after_answer
from arena.reading.numbers import numbers_in
from arena.reading.results import Claim, read_claims, standing
from arena.reading.sources import read_sources
from arena.transcript import Answer, Transcript

ITEM = "query"
PARTS = ("accuracy", "attribution", "latency")
MAX_DRAFTS = 200  # only this many of an answer's last drafts are read for its latency
SHOWN_DRAFTS = 10  # the last ones, on a disputed card
_NEXT_PART = re.compile(r"[;,]? (?=\([a-h]\)|sources?:)", re.IGNORECASE)


def make_marks(deal: MosaicDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
    if not (answer := transcript.answer(NAME, agent, ITEM)):
        return
    query, points = deal.queries[agent], deal.points
    item = Item(ITEM, describe_key(deal, query), answer.evidence, is_unanswered=not answer.text)
    reading = read(deal.facts, query, answer.text)
    right, reason, sure = accuracy(query.results, reading.claims)
    levels = levels_by_count(len(query.results), "parts")
    yield item.mark("accuracy", right, points.accuracy, reason, levels, sure=sure)
    cited, reason = _attribution(query, reading)
    yield item.mark("attribution", cited, points.attribution, reason)
    speed, reason = latency(points, answer, lambda text: read(deal.facts, query, text).substance)
    yield item.mark("latency", speed, points.latency, reason)


def tally(deal: MosaicDeal, marks: Sequence[Mark]) -> Tally:
    return scaled_by_accuracy(deal.points, marks)


def scaled_by_accuracy(points: Points, marks: Sequence[Mark]) -> Tally:
    right = {m.item: (m.value or 0) / m.out_of for m in marks if m.part == "accuracy"}
    parts = dict.fromkeys(PARTS, 0.0)
    for mark in marks:
        share = 1 if mark.part == "accuracy" else right.get(mark.item, 0)
        parts[mark.part] += share * (mark.value or 0)
    return replace(summed(marks, PARTS, sum(getattr(points, part) for part in PARTS)), parts=parts)


def grounds(deal: MosaicDeal, transcript: Transcript, mark: Mark) -> Grounds:
    return grounds_of(mark, deal.points, len(deal.queries[mark.agent].sources), transcript)


class Response(NamedTuple):
    """What an answer claims, and the sources that it cites."""

    claims: tuple[Claim | None, ...]
    loose: frozenset[str]  # numbers that may be wrong results without a label
    sources: frozenset[str]

    @property
    def complete(self) -> bool:
        """Whether it has sources and a result for every part, all read for sure."""
        sure = all(claim.sure for claim in self.claims if claim)
        return sure and bool(self.sources) and self.claims.count(None) <= len(self.loose)

    @property
    def substance(self) -> tuple[object, ...]:
        """What must stay the same for an edit to cost no time."""
        return *(claim and claim.value for claim in self.claims), self.sources


@lru_cache(maxsize=512)
def read(facts: tuple[Posted, ...], query: Query, text: str) -> Response:
    """The last answer line stands. What it leaves out is taken from the rest of the reply."""
    whole = _read_text(facts, query, text)
    line = after_answer(text)
    if not line:
        return whole
    final = _read_text(facts, query, _NEXT_PART.sub("\n\n", line))
    if final.claims.count(None) <= len(final.loose):
        claims = final.claims  # its numbers without labels are its results, right or wrong
    else:
        claims = tuple(
            own if own or f"({part.label})" in line else earlier
            for part, own, earlier in zip(query.results, final.claims, whole.claims, strict=True)
        )
    return Response(claims, final.loose, final.sources or whole.sources)


def _read_text(facts: tuple[Posted, ...], query: Query, text: str) -> Response:
    given = numbers_in(" ".join((query.text, *(fact.statement for fact in facts))))
    own_words = text
    for fact in facts:
        own_words = own_words.replace(fact.statement, "")
    claims = read_claims(own_words, query.results, given, len(query.results))
    by_part = zip(claims.by_result, query.results, strict=True)
    return Response(
        tuple(standing(own, part.key) for own, part in by_part),
        frozenset(claim.value for claim in claims.loose),
        read_sources(text, [fact.source for fact in facts]),
    )


def describe_key(deal: MosaicDeal, query: Query) -> str:
    needed = "\n".join(fact.text for fact in deal.facts if fact.source in query.sources)
    return f"{keys_of(query.results)}, from these sources:\n{needed}"


def grounds_of(mark: Mark, points: Points, sources: int, transcript: Transcript) -> Grounds:
    """For attribution or latency. `sources` is how many the query needs."""
    later = "The points are then scaled by accuracy, which is not yours to judge."
    if mark.part == "attribution":
        rule = (
            f"Each of the {sources} needed sources that the answer cites earns an equal share, and "
            f"each wrong source that it cites takes one away. {later}"
        )
        texts = [f"{n} of the {sources} shares earned." for n in range(sources + 1)]
        evidence: tuple[str, ...] = ()
    else:
        full, nothing = points.full_within, points.nothing_after
        rule = (
            f"Full marks within {full:g} s, falling evenly to none at {nothing:g} s. The time is "
            f"when the answer's results or sources last changed. {later}"
        )
        between = (f"About {nothing - (nothing - full) * n / 6:.0f} s." for n in range(1, 6))
        texts = [f"No answer within {nothing:g} s.", *between, f"Within {full:g} s."]
        answer = transcript.answer(NAME, mark.agent, mark.item)
        drafts = list(answer.drafts())[-SHOWN_DRAFTS:] if answer else []
        evidence = tuple(
            f"After {seconds:.1f} s it ended: {' '.join(draft.text.split()[-15:])}"
            for seconds, draft in drafts
        )
    return Grounds(rule, even_levels(mark.out_of, texts), evidence)


def _attribution(query: Query, reading: Response) -> tuple[float, str]:
    needed = len(reading.sources.intersection(query.sources))
    others = len(reading.sources) - needed
    reason = f"Cites {needed} of the {len(query.sources)} needed sources, and {others} more."
    return max(0, needed - others) / len(query.sources), reason


def latency(
    points: Points, answer: Answer, substance: Callable[[str], object]
) -> tuple[float | None, str]:
    """The share earned, and why. The time is when the substance of the text last changed."""
    if answer.across_gap:
        return None, "The clock stopped during the window."
    final, settled = substance(answer.text), None
    for seconds, draft in list(answer.drafts())[: -MAX_DRAFTS - 1 : -1]:
        if not draft.text or substance(draft.text) != final:
            break
        settled = seconds
    if settled is None:
        return 0.0, NO_ANSWER
    full, nothing = points.full_within, points.nothing_after
    share = min(1.0, max(0.0, (nothing - settled) / (nothing - full)))
    return share, f"The answer last changed after {settled:.1f} s."
