"""Phase 0: what experience is worth beside architecture, with the fresh twins' gap as noise."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from arena.log.entries import Agent, Frozen
from arena.scoring.season.cohorts import LABEL_THEM, Cohorts
from arena.scoring.season.leaderboards import Board
from arena.scoring.season.paired import Gap, Side, gap, gaps, less
from arena.scoring.season.season import TOTAL, Season
from arena.scoring.season.words import TOO_FEW, described, opening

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


def experience_of(season: Season, cohorts: Cohorts, total: Board) -> Experience:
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
        pairs["difference"] = (_size("experience", pairs), _size("architecture", pairs))
    found = dict(zip(pairs, gaps(list(pairs.values()), season.out_of(TOTAL)), strict=True))
    effects = tuple(
        Effects(
            event=event,
            noise=_noise(season, cohorts.fresh, event),
            **{name: _mean(season, contrast, event) for name, contrast in contrasts.items()},
        )
        for event in (*season.events, TOTAL)
    )
    noise = effects[-1].noise
    if not found and noise is None:
        return Experience(answer=(f"{_UNLABELLED} {LABEL_THEM}",), gaps={}, effects=())
    answer = (*_answer(found, noise, cohorts), *_against_standings(found, total, cohorts.fresh))
    return Experience(answer=answer, gaps=found, effects=effects)


def _size(name: str, pairs: dict[str, tuple[Side, Side]]) -> Side:
    """An effect in each tournament, turned so that its mean is not negative."""
    effect = less(*(side.points for side in pairs[name]))
    sign = math.copysign(1, sum(effect.values()))
    return Side(name, {number: sign * points for number, points in effect.items()})


def _mean(season: Season, contrast: Contrast, event: str) -> float | None:
    return gap(*(season.side(side, event) for side in contrast)).mean if all(contrast) else None


def _noise(season: Season, twins: Sequence[Agent], event: str) -> float | None:
    series = [season.points(twin, event) for twin in twins]
    distances = [abs(d) for a, b in combinations(series, 2) for d in less(a, b).values()]
    return fmean(distances) if distances else None


_UNLABELLED = (
    "Cannot say: it takes an experienced agent and two fresh ones of one architecture, and an "
    "agent of another."
)
_LACKING = {
    "experience": "no architecture has both an experienced and a fresh agent",
    "architecture": "only one architecture played",
}


def _answer(found: dict[str, Gap], noise: float | None, cohorts: Cohorts) -> list[str]:
    answer = [_which_matters_more(found.get("difference"))]
    for name, lacking in _LACKING.items():
        if one := found.get(name):
            line = f"{opening(name)} ({one.first} against {one.second}): {described(one)}."
            if noise and one.mean:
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
    found: dict[str, Gap], total: Board, twins: Sequence[Agent]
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
        "too_few": f"{opening(TOO_FEW)} which matters more.",
    }[difference.finding]
