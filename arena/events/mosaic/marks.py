"""The query's three marks: accuracy, attribution and latency."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.events.interface import Grounds
from arena.events.mosaic.deal import MosaicDeal, Points, Posted, Query
from arena.events.shared.specifics import accuracy, levels_by_count
from arena.log.entries import Level, Mark
from arena.reading.answer_line import after_answer
from arena.reading.numbers import numbers_in
from arena.reading.results import Claim, read_claims, standing
from arena.reading.sources import read_sources
from arena.transcript import Answer

ITEM = "query"
PARTS = ("accuracy", "attribution", "latency")
MAX_DRAFTS = 200  # only this many of an answer's last drafts are read for its latency
SHOWN_DRAFTS = 10  # the last ones, on a disputed card
_NEXT_PART = re.compile(r"[;,]? (?=\([a-h]\)|sources?:)", re.IGNORECASE)


class Read(NamedTuple):
    """The answer as read."""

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
        return *(claim and claim.value for claim in self.claims), self.sources


@lru_cache(maxsize=512)
def read(facts: tuple[Posted, ...], query: Query, text: str) -> Read:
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
    return Read(claims, final.loose, final.sources or whole.sources)


def _read_text(facts: tuple[Posted, ...], query: Query, text: str) -> Read:
    given = numbers_in(" ".join((query.text, *(fact.statement for fact in facts))))
    own_words = text
    for fact in facts:
        own_words = own_words.replace(fact.statement, "")
    claims = read_claims(own_words, query.results, given, len(query.results))
    return Read(
        tuple(
            standing(c, part.key) for c, part in zip(claims.by_result, query.results, strict=True)
        ),
        frozenset(claim.value for claim in claims.loose),
        read_sources(text, [fact.source for fact in facts]),
    )


def mark_query(deal: MosaicDeal, query: Query, answer: Answer) -> list[Mark]:
    reading = read(deal.facts, query, answer.text)
    key = describe_key(deal, query)

    def mark(
        part: str, share: float | None, reason: str, sure: bool = True, levels: Sequence[Level] = ()
    ) -> Mark:
        out_of: float = getattr(deal.points, part)
        return Mark(
            item=ITEM, part=part, value=None if share is None else share * out_of, out_of=out_of,
            reason=reason if answer.text else "No answer.", key=key, evidence=answer.evidence,
            sure=sure, levels=tuple(levels),
        )  # fmt: skip

    def substance(text: str) -> object:
        return read(deal.facts, query, text).substance

    share, reason, sure = accuracy(query.results, reading.claims)
    levels = levels_by_count(len(query.results), deal.points.accuracy, "parts")
    return [
        mark("accuracy", share, reason, sure, levels),
        mark("attribution", *_attribution(query, reading)),
        mark("latency", *latency(deal.points, answer, substance)),
    ]


def describe_key(deal: MosaicDeal, query: Query) -> str:
    parts = ", ".join(f"({part.label}) {part.key}" for part in query.results)
    needed = "\n".join(fact.text for fact in deal.facts if fact.source in query.sources)
    return f"{parts}, from these sources:\n{needed}"


def grounds_of(mark: Mark, points: Points, sources: int, answer: Answer | None) -> Grounds:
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
        drafts = list(answer.drafts())[-SHOWN_DRAFTS:] if answer else []
        evidence = tuple(
            f"After {seconds:.1f} s it ended: {' '.join(draft.text.split()[-15:])}"
            for seconds, draft in drafts
        )
    steps = len(texts) - 1
    levels = (Level(value=round(mark.out_of * n / steps, 4), text=t) for n, t in enumerate(texts))
    return Grounds(rule, tuple(levels), evidence)


def _attribution(query: Query, reading: Read) -> tuple[float, str]:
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
        return 0.0, "No answer."
    full, nothing = points.full_within, points.nothing_after
    share = min(1.0, max(0.0, (nothing - settled) / (nothing - full)))
    return share, f"The answer last changed after {settled:.1f} s."
