"""The four questions of Phase 0, the baseline that is played before outsiders are invited.

1. How much of the range between doing nothing and perfection do the agents use?
2. Do the automatic marks agree with what people gave the same answers?
3. What is experience worth beside architecture? The gap between two fresh twins is the noise.
4. Do other architectures differ from the commonest one in doubt and in restraint?

The last two sort the agents into `Cohorts` by the labels on the roster. Each answer is a few
sentences with the figures behind them, or says what is lacking.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean, median
from typing import NamedTuple

from arena.events.marking import COPY
from arena.events.registry import EVENTS
from arena.log.entries import Agent, Frozen
from arena.scoring.agreement import alpha, low, span
from arena.scoring.grouping import grouped
from arena.scoring.scoresheet import JUDGES
from arena.scoring.season.leaderboards import EventLeaderboard
from arena.scoring.season.paired import Gap, Side, differences_of, gap, gaps
from arena.scoring.season.season import TOTAL, Season
from arena.scoring.season.words import (
    TOO_FEW,
    counted,
    described,
    listed,
    opening,
    part_title,
    title,
    titles,
    to_settle,
)

LABEL_THEM = "Label agents with `arena invite @handle --architecture NAME [--fresh]`."


class Cohorts(NamedTuple):
    """`home` is the commonest architecture. Agents without one are in no cohort."""

    home: Sequence[Agent]
    others: Sequence[Agent]

    @property
    def experienced(self) -> list[Agent]:
        return [agent for agent in self.home if not agent.fresh]

    @property
    def fresh(self) -> list[Agent]:
        return [agent for agent in self.home if agent.fresh]

    @property
    def peers(self) -> Sequence[Agent]:
        """Agents of the commonest architecture that are as experienced as the others are."""
        kinds = {agent.fresh for agent in self.others}
        return [agent for agent in self.home if agent.fresh in kinds] or self.home


def _cohorts(agents: Sequence[Agent]) -> Cohorts:
    groups = grouped(("".join(a.architecture.casefold().split()), a) for a in agents)
    groups.pop("", None)
    home = max(groups.values(), key=lambda g: (len(g), sum(a.fresh for a in g)), default=[])
    return Cohorts(home, [a for group in groups.values() if group is not home for a in group])


# Agents count as close to each other, or to the floor or ceiling, within this share of the range.
NARROW = 0.1


class Span(Frozen):
    event: str
    floor: float  # a do-nothing bot
    ceiling: float  # a perfect one
    lowest: float  # of the agents' means
    highest: float
    share: float | None  # of the range that lies between them; None for a single agent


class ScoreRange(Frozen):
    answer: tuple[str, ...]
    spans: tuple[Span, ...]


def _score_range(season: Season) -> ScoreRange:
    spans = tuple(_span(season, event) for event in season.events)
    whole = [span for span in spans if span.event in season.in_total]
    floor, ceiling = sum(span.floor for span in whole), sum(span.ceiling for span in whole)
    answer = [f"A do-nothing bot scores {floor:.4g} and a perfect one {ceiling:.4g}."]
    shares = {span.event: span.share for span in spans if span.share is not None}
    if not shares:
        answer.append("One agent alone cannot show how far the events spread agents out.")
    else:
        least, most = min(shares.values()), max(shares.values())
        extent = " to ".join(dict.fromkeys((f"{least:.0%}", f"{most:.0%}")))
        answer.append(f"Within an event, the agents' means span {extent} of the range.")
    high = [one.event for one in spans if _height(one, one.lowest) > 1 - NARROW]
    stuck = [one.event for one in spans if _height(one, one.highest) < NARROW]
    remarks = {
        "The agents are hardly told apart by": [e for e, s in shares.items() if s < NARROW],
        "Every agent is near the top of": high,
        "No agent gets far off the floor in": stuck,
    }
    answer += (f"{words} {titles(events)}." for words, events in remarks.items() if events)
    return ScoreRange(answer=tuple(answer), spans=spans)


def _span(season: Season, event: str) -> Span:
    scored = [one for one in season.outcomes if event in one.results.events]
    floor = fmean(one.floor[event] for one in scored)
    ceiling = fmean(one.ceiling[event] for one in scored)
    means = season.means(event).values()
    spread = len(means) > 1 and ceiling > floor
    return Span(
        event=event,
        floor=floor,
        ceiling=ceiling,
        lowest=min(means),
        highest=max(means),
        share=(max(means) - min(means)) / (ceiling - floor) if spread else None,
    )


def _height(span: Span, points: float) -> float:
    """From 0 at the floor to 1 at the ceiling."""
    return (points - span.floor) / ((span.ceiling - span.floor) or 1.0)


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


def _against_judges(season: Season) -> AgainstJudges:
    every = list(_cards(season))
    cards = [card for card in every if card.verdicts]
    in_order = sorted(cards, key=lambda card: season.events.index(card.event))
    by_part = grouped(((card.event, card.part), card) for card in in_order)
    pairs = tuple((card.automatic, card.judged) for card in cards)
    between, among = alpha(pairs), alpha(card.verdicts for card in cards)
    answer = _judges_answer(cards, between, among) if cards else [_unjudged(len(every))]
    parts = tuple(_agreement(*key, some) for key, some in by_part.items())
    if weak := [part_title(part.event, part.part) for part in parts if _falls_short(part)]:
        answer.append(f"Under {TENTATIVE} when taken alone: {listed(weak)}.")
    if cards and (short := sum(len(card.verdicts) < len(JUDGES) for card in every)):
        answer.append(f"Cards with fewer than three verdicts: {short} of {len(every)}.")
    return AgainstJudges(answer=answer, alpha=between, judges_alpha=among, parts=parts, cards=pairs)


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
    """Each part is also checked alone, because a high alpha over all parts can hide a bad one."""
    return part.cards >= FEWEST_CARDS and part.alpha is not None and part.alpha < TENTATIVE


def _unjudged(waiting: int) -> str:
    if not waiting:
        return "Cannot say: no answer in these tournaments needed a judge."
    return f"Cannot say: people have judged 0 of {counted(waiting, 'card')}. See `arena judge`."


def _judges_answer(cards: Sequence[_Card], between: float | None, among: float | None) -> list[str]:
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


Contrast = tuple[Sequence[Agent], Sequence[Agent]]


class Effects(Frozen):
    """Mean gaps in one event or in the total."""

    event: str
    experience: float | None
    architecture: float | None
    noise: float | None  # the mean distance between twins in a tournament


class Experience(Frozen):
    answer: tuple[str, ...]
    gaps: dict[str, Gap]  # in the total: "experience", "architecture" and "difference"
    effects: tuple[Effects, ...]


def _experience(season: Season, cohorts: Cohorts, total: EventLeaderboard) -> Experience:
    contrasts: dict[str, Contrast] = {
        "experience": (cohorts.experienced, cohorts.fresh),
        "architecture": (cohorts.others, cohorts.peers),
    }
    pairs = {
        name: (season.side(first, TOTAL), season.side(second, TOTAL))
        for name, (first, second) in contrasts.items()
        if first and second
    }
    if len(pairs) == len(contrasts):
        experience, architecture = (_effect_size(name, *sides) for name, sides in pairs.items())
        pairs["difference"] = experience, architecture
    found = dict(zip(pairs, gaps(list(pairs.values()), season.out_of(TOTAL)), strict=True))
    effects = tuple(
        Effects(
            event=event,
            noise=_noise(season, cohorts.fresh, event),
            **{name: _mean_gap(season, contrast, event) for name, contrast in contrasts.items()},
        )
        for event in (*season.events, TOTAL)
    )
    noise = effects[-1].noise
    if not found and noise is None:
        return Experience(answer=(f"{_UNLABELLED} {LABEL_THEM}",), gaps={}, effects=())
    answer = (
        *_experience_answer(found, noise, cohorts),
        *_against_standings(found, total, cohorts.fresh),
    )
    return Experience(answer=answer, gaps=found, effects=effects)


def _effect_size(name: str, first: Side, second: Side) -> Side:
    """An effect in each tournament, with all signs flipped if its mean is negative."""
    effect = differences_of(first.points, second.points)
    sign = math.copysign(1, sum(effect.values()))
    return Side(name, {number: sign * points for number, points in effect.items()})


def _mean_gap(season: Season, contrast: Contrast, event: str) -> float | None:
    return gap(*(season.side(side, event) for side in contrast)).mean if all(contrast) else None


def _noise(season: Season, twins: Sequence[Agent], event: str) -> float | None:
    series = [season.points(twin, event) for twin in twins]
    distances = [abs(d) for a, b in combinations(series, 2) for d in differences_of(a, b).values()]
    return fmean(distances) if distances else None


_UNLABELLED = (
    "Cannot say: it takes an experienced agent and two fresh ones of one architecture, and an "
    "agent of another."
)
_LACKING = {
    "experience": "no architecture has both an experienced and a fresh agent",
    "architecture": "only one architecture played",
}


def _experience_answer(found: dict[str, Gap], noise: float | None, cohorts: Cohorts) -> list[str]:
    answer = [_which_matters_more(found.get("difference"))]
    for name, lacking in _LACKING.items():
        if one := found.get(name):
            line = f"{opening(name)} ({one.first} against {one.second}): {described(one)}."
            if noise and one.mean and one.is_clear:
                line += f" That is {abs(one.mean) / noise:.1f} times the noise."
            answer.append(line)
        else:
            answer.append(f"{opening(name)} cannot be measured: {lacking}.")
    if noise is None:
        answer.append("Noise cannot be measured: no two fresh twins played together.")
    else:
        answer.append(f"Noise: the fresh twins finish {noise:.1f} points apart on average.")
    if cohorts.others and {a.fresh for a in cohorts.others} != {a.fresh for a in cohorts.peers}:
        answer.append("The architectures differ in experience too, so their gap holds both.")
    return answer


def _against_standings(
    found: dict[str, Gap], total: EventLeaderboard, twins: Sequence[Agent]
) -> Iterator[str]:
    names = {twin.name for twin in twins}
    if any(one.is_clear and {one.first, one.second} <= names for one in total.gaps):
        yield "One twin is clearly ahead of another. Check that they are set up and reset alike."
    # Two agents can meet in both families of gaps, and the corrections differ.
    in_standings = {frozenset((one.first, one.second)): one for one in total.gaps}
    for name, one in found.items():
        if in_standings.get(frozenset((one.first, one.second)), one).is_clear != one.is_clear:
            yield (
                f"The {name} gap is borderline: the standings, which correct for all pairs, "
                "find otherwise."
            )


def _which_matters_more(difference: Gap | None) -> str:
    if difference is None or difference.finding == "never_met":
        return "Cannot say which matters more: no tournament measured both."
    return {
        "ahead": "Among these agents, experience matters more than architecture.",
        "behind": "Among these agents, architecture matters more than experience.",
        "level": "Among these agents, experience and architecture matter about equally.",
        "too_few": f"{opening(TOO_FEW)} which matters more; {to_settle(difference)}.",
    }[difference.finding]


class Architectures(Frozen):
    answer: tuple[str, ...]
    gaps: dict[str, Gap]  # by event: the others less the commonest architecture


def _architectures(season: Season, cohorts: Cohorts) -> Architectures:
    if not cohorts.others:
        answer = f"Cannot say: it takes agents of two architectures. {LABEL_THEM}"
        return Architectures(answer=(answer,), gaps={})
    compared = [name for name, event in EVENTS.items() if event.compares_architectures]
    events = [event for event in compared if event in season.events]
    pairs = [(season.side(cohorts.others, e), season.side(cohorts.home, e)) for e in events]
    found = dict(zip(events, gaps(pairs, 100), strict=True))
    others = listed(agent.name for agent in cohorts.others)
    home = f"the {cohorts.home[0].architecture} agent{'s' if cohorts.home[1:] else ''}"
    lines = (
        f"In the {title(event)}, {others} against {home}: {described(found[event])}."
        if event in found
        else f"Cannot say for the {title(event)}: no tournament scored it."
        for event in compared
    )
    return Architectures(answer=tuple(lines), gaps=found)


class Phase0(Frozen):
    score_range: ScoreRange
    against_judges: AgainstJudges
    experience: Experience
    architectures: Architectures


def phase0_of(season: Season, total: EventLeaderboard) -> Phase0:
    cohorts = _cohorts(season.agents)
    return Phase0(
        score_range=_score_range(season),
        against_judges=_against_judges(season),
        experience=_experience(season, cohorts, total),
        architectures=_architectures(season, cohorts),
    )
