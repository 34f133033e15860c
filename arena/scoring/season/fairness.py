"""Three checks on the events themselves.

- An agent that wins every event suggests that the events favour its design.
- Two events that order the agents alike may measure the same thing. Here an agent counts once, by
  its mean, because its tournaments are no new evidence about other agents.
- An item that everyone or no one gets right tells no agent from another. It counts once for each
  of its parts that the machine scores, and right means full marks.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import correlation
from typing import Literal

from arena.events.marking import COPY
from arena.log.entries import Frozen
from arena.scoring.grouping import grouped
from arena.scoring.results import Results
from arena.scoring.season.paired import RISK, TINY, holm, two_sided_p
from arena.scoring.season.season import Outcome, Season
from arena.scoring.season.words import counted, listed, numbered, part_title, titles


class Sweeps(Frozen):
    answer: tuple[str, ...]
    tournaments: dict[str, tuple[int, ...]]  # those that an agent swept, by its handle
    season: str | None  # the agent with the highest mean in every event


def _sweeps(season: Season) -> Sweeps:
    contests = [
        o.results for o in season.outcomes if o.results.standings[1:] and o.results.events[1:]
    ]
    if not contests:
        answer = "Cannot say: it takes two agents and two events in one tournament."
        return Sweeps(answer=(answer,), tournaments={}, season=None)
    swept = grouped((agent, one.tournament) for one in contests if (agent := _swept_by(one)))
    overall = _sweeper(season.means(event) for event in season.events)
    names = {agent.handle: agent.name for agent in season.agents}
    lines = [f"{names[a]} won every event in {numbered(numbers)}." for a, numbers in swept.items()]
    if overall:
        lines.append(f"{names[overall]} has the highest mean in every event.")
    if lines:
        lines.append("The events may be biased towards a design that wins them all.")
    else:
        lines.append(f"No: nobody won every event, in {counted(len(contests), 'tournament')}.")
    return Sweeps(answer=tuple(lines), tournaments=swept, season=overall)


def _swept_by(results: Results) -> str | None:
    return _sweeper(
        {one.agent: one.events[event].points for one in results.standings if event in one.events}
        for event in results.events
    )


def _sweeper(events: Iterable[Mapping[str, float]]) -> str | None:
    """The agent that is alone at the top of each."""
    winners = {a for points in events for a, own in points.items() if own == max(points.values())}
    return winners.pop() if len(winners) == 1 else None


FEWEST_AGENTS = 4
ALIKE = 0.9
ENOUGH_AGENTS = 8  # with fewer, a correlation of ALIKE does not stand out among 15 pairs


class Correlation(Frozen):
    events: tuple[str, str]
    agents: int
    r: float
    p: float
    holm_p: float = 1.0


class Overlap(Frozen):
    answer: tuple[str, ...]
    correlations: tuple[Correlation, ...]  # highest first


def _overlap(season: Season) -> Overlap:
    means = {event: season.means(event) for event in season.events}
    found = [one for pair in combinations(means, 2) if (one := correlated(pair, means))]
    found.sort(key=lambda one: -one.r)
    corrected = holm([one.p for one in found])
    found = [one.model_copy(update={"holm_p": p}) for one, p in zip(found, corrected, strict=True)]
    return Overlap(answer=_overlap_answer(found), correlations=tuple(found))


def correlated(
    events: tuple[str, str], means: Mapping[str, Mapping[str, float]]
) -> Correlation | None:
    agents = [agent for agent in means[events[0]] if agent in means[events[1]]]
    xs, ys = ([means[event][agent] for agent in agents] for event in events)
    if len(agents) < FEWEST_AGENTS or min(max(xs) - min(xs), max(ys) - min(ys)) < TINY:
        return None
    r, freedom = correlation(xs, ys), len(agents) - 2
    p = two_sided_p(r * math.sqrt(freedom / max(1 - r * r, TINY)), freedom)
    # Even a perfect correlation can be luck: by chance, one in n! orders of n agents matches.
    p = max(p, 1 / math.factorial(len(agents)))
    return Correlation(events=events, agents=len(agents), r=r, p=p)


def _overlap_answer(found: Sequence[Correlation]) -> tuple[str, ...]:
    if not found:
        return (f"Cannot say: it takes {FEWEST_AGENTS} agents whose scores vary in two events.",)
    alike = [one for one in found if one.r >= ALIKE]
    sure = [one for one in alike if one.holm_p < RISK]
    agents = max(one.agents for one in found)
    lines = [f"Yes, these order the agents alike: {_named(sure)}."] if sure else []
    if not sure and agents < ENOUGH_AGENTS:
        lines.append(f"Too few agents to say: among {agents}, events often line up by chance.")
    if watched := [one for one in alike if one not in sure]:
        lines.append(f"Worth watching: {_named(watched)}.")
    if not alike:
        lines.append(f"No pair reaches a correlation of {ALIKE}. Closest: {_named(found[:1])}.")
    return tuple(lines)


def _named(some: Sequence[Correlation], most: int = 3) -> str:
    named = [f"{titles(one.events)} ({one.r:.2f})" for one in some[:most]]
    return "; ".join(named) + (f"; and {len(some) - most} more" if some[most:] else "")


MOSTLY, FEWEST_ITEMS = 0.8, 3  # to call a whole part too easy or too hard
ROUNDING = 1e-3


class Item(Frozen):
    tournament: int
    event: str
    item: str
    part: str
    right: Literal["everyone", "some", "no_one"]


class PartItems(Frozen):
    event: str
    part: str
    items: int
    everyone: int
    no_one: int


class Items(Frozen):
    answer: tuple[str, ...]
    parts: tuple[PartItems, ...]
    undivided: tuple[Item, ...]


def _items(season: Season) -> Items:
    items = [item for outcome in season.outcomes for item in _items_in(outcome)]
    items.sort(key=lambda item: season.events.index(item.event))
    by_part = grouped(((item.event, item.part), item.right) for item in items)
    parts = tuple(
        PartItems(
            event=event,
            part=part,
            items=len(rights),
            everyone=rights.count("everyone"),
            no_one=rights.count("no_one"),
        )
        for (event, part), rights in by_part.items()
    )
    undivided = tuple(item for item in items if item.right != "some")
    return Items(answer=_items_answer(parts), parts=parts, undivided=undivided)


def _items_in(outcome: Outcome) -> Iterator[Item]:
    sheet = outcome.sheet
    by_item = grouped(
        ((mark.event, mark.item, mark.part), mark)
        for mark in sheet.marks.values()
        if mark.part != COPY and mark.out_of > 0 and not sheet.why_unscored(mark)
    )
    for (event, item, part), marks in by_item.items():
        if event in outcome.results.events and marks[1:] and not any(m.judged for m in marks):
            rights = [(sheet.count(m).value or 0.0) >= m.out_of - ROUNDING for m in marks]
            yield Item(
                tournament=outcome.number,
                event=event,
                item=item,
                part=part,
                right="everyone" if all(rights) else "some" if any(rights) else "no_one",
            )


def _items_answer(parts: tuple[PartItems, ...]) -> tuple[str, ...]:
    if not parts:
        return ("Cannot say: it takes two agents in one tournament.",)
    everyone, no_one = sum(part.everyone for part in parts), sum(part.no_one for part in parts)
    lines = [
        f"Of {sum(part.items for part in parts)} items and parts that the machine scored, "
        f"everyone had full marks on {everyone} and no one on {no_one}."
    ]
    common = [part for part in parts if part.items >= FEWEST_ITEMS]
    lopsided = {
        "Nearly always right for all": [p for p in common if p.everyone >= MOSTLY * p.items],
        "Hardly ever right for anyone": [p for p in common if p.no_one >= MOSTLY * p.items],
    }
    lines += (
        f"{words}: {listed(part_title(part.event, part.part) for part in some)}."
        for words, some in lopsided.items()
        if some
    )
    return tuple(lines)


class Fairness(Frozen):
    sweeps: Sweeps
    overlap: Overlap
    items: Items


def fairness_of(season: Season) -> Fairness:
    return Fairness(sweeps=_sweeps(season), overlap=_overlap(season), items=_items(season))
