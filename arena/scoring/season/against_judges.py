"""Phase 0: whether the automatic marks agree with what people gave the same answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from arena.events.marking import COPY
from arena.log.entries import Frozen
from arena.scoring.agreement import alpha, low, span
from arena.scoring.scoresheet import JUDGES
from arena.scoring.season.season import Season
from arena.scoring.season.words import counted, listed, part_title

FEWEST_CARDS = 10
RELIABLE, TENTATIVE = 0.8, 0.667  # the customary bars for Krippendorff's alpha


class _Card(NamedTuple):
    """Values run from 0 to 100 over the mark's range."""

    event: str
    part: str
    automatic: float
    verdicts: Sequence[float]

    @property
    def judged(self) -> float:
        return median(self.verdicts)


class PartAgreement(Frozen):
    event: str
    part: str
    cards: int
    automatic: float  # means, in hundredths of the mark's range
    judged: float
    apart: float  # the mean distance on a card
    alpha: float | None


class AgainstJudges(Frozen):
    answer: tuple[str, ...]
    alpha: float | None  # between the automatic value and the judges' median
    judges_alpha: float | None  # among the judges
    parts: tuple[PartAgreement, ...]
    cards: tuple[tuple[float, float], ...]  # automatic and judged


def against_judges(season: Season) -> AgainstJudges:
    every = list(_cards(season))
    cards = [card for card in every if card.verdicts]
    by_part: dict[tuple[str, str], list[_Card]] = defaultdict(list)
    for card in sorted(cards, key=lambda card: season.events.index(card.event)):
        by_part[card.event, card.part].append(card)
    pairs = tuple((card.automatic, card.judged) for card in cards)
    between, among = alpha(pairs), alpha(card.verdicts for card in cards)
    answer = _answer(cards, between, among) if cards else [_unjudged(len(every))]
    parts = tuple(_agreement(*key, some) for key, some in by_part.items())
    if weak := [part_title(part.event, part.part) for part in parts if _falls_short(part)]:
        answer.append(f"Under {TENTATIVE} when taken alone: {listed(weak)}.")
    if cards and (short := sum(len(card.verdicts) < len(JUDGES) for card in every)):
        answer.append(f"Cards with fewer than three verdicts: {short} of {len(every)}.")
    return AgainstJudges(
        answer=tuple(answer),
        alpha=between,
        judges_alpha=among,
        parts=parts,
        cards=pairs,
    )


def _cards(season: Season) -> Iterator[_Card]:
    for sheet in (outcome.sheet for outcome in season.outcomes):
        for mark in sheet.cards():
            if mark.part != COPY and mark.value is not None:
                values = (mark.value, *sheet.by_people(mark))
                automatic, *verdicts = (100 * (v - low(mark)) / span(mark) for v in values)
                yield _Card(mark.event, mark.part, automatic, verdicts)


def _agreement(event: str, part: str, cards: Sequence[_Card]) -> PartAgreement:
    return PartAgreement(
        event=event,
        part=part,
        cards=len(cards),
        automatic=fmean(card.automatic for card in cards),
        judged=fmean(card.judged for card in cards),
        apart=fmean(abs(card.automatic - card.judged) for card in cards),
        alpha=alpha((card.automatic, card.judged) for card in cards),
    )


def _falls_short(part: PartAgreement) -> bool:
    """Parts that differ in level raise the pooled alpha, which can hide a rubric that fails."""
    return part.cards >= FEWEST_CARDS and part.alpha is not None and part.alpha < TENTATIVE


def _unjudged(waiting: int) -> str:
    if not waiting:
        return "Cannot say: no answer in these tournaments needed a judge."
    return f"Cannot say: people have judged 0 of {counted(waiting, 'card')}. See `arena judge`."


def _answer(cards: Sequence[_Card], between: float | None, among: float | None) -> list[str]:
    if len(cards) < FEWEST_CARDS:
        answer = [f"Too few cards to say: {len(cards)} judged, and it takes {FEWEST_CARDS}."]
    elif between is None:
        answer = [f"Cannot say: all {len(cards)} judged cards have one and the same value."]
    else:
        word = "Yes" if between >= RELIABLE else "Roughly" if between >= TENTATIVE else "No"
        answer = [
            f"{word}: over {len(cards)} cards, alpha between the automatic value and the judges' "
            f"median is {between:.2f}, where {RELIABLE} counts as reliable."
        ]
        if among is not None:
            answer.append(f"Among the judges themselves it is {among:.2f}.")
    lean = fmean(card.automatic - card.judged for card in cards)
    if abs(lean) >= 0.5:
        way = "higher" if lean > 0 else "lower"
        answer.append(f"On average the automatic value is {way}, by {abs(lean):.0f}% of a mark.")
    return answer
