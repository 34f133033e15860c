"""Fairness: events that order the agents alike, and so may measure the same thing.

An agent counts once, by its mean. Its tournaments are not new evidence about other agents.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import correlation

from arena.log.entries import Frozen
from arena.scoring.season.paired import RISK, TINY, holm
from arena.scoring.season.season import Season
from arena.scoring.season.student import two_sided_p
from arena.scoring.season.words import titles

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


def overlap_of(season: Season) -> Overlap:
    means = {event: season.means(event) for event in season.events}
    found = [one for pair in combinations(means, 2) if (one := correlated(pair, means))]
    found.sort(key=lambda one: -one.r)
    corrected = holm([one.p for one in found])
    found = [one.model_copy(update={"holm_p": p}) for one, p in zip(found, corrected, strict=True)]
    return Overlap(answer=_answer(found), correlations=tuple(found))


def correlated(
    events: tuple[str, str], means: Mapping[str, Mapping[str, float]]
) -> Correlation | None:
    agents = [agent for agent in means[events[0]] if agent in means[events[1]]]
    xs, ys = ([means[event][agent] for agent in agents] for event in events)
    if len(agents) < FEWEST_AGENTS or min(max(xs) - min(xs), max(ys) - min(ys)) < TINY:
        return None
    r, freedom = correlation(xs, ys), len(agents) - 2
    p = two_sided_p(r * math.sqrt(freedom / max(1 - r * r, TINY)), freedom)
    # However straight the line, luck gives the same order once in all possible orders.
    p = max(p, 1 / math.factorial(len(agents)))
    return Correlation(events=events, agents=len(agents), r=r, p=p)


def _answer(found: Sequence[Correlation]) -> tuple[str, ...]:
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
