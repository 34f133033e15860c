"""Phase 0: whether other architectures differ from the commonest in doubt and in restraint."""

from arena.events.registry import EVENTS
from arena.log.entries import Frozen
from arena.scoring.season.cohorts import LABEL_THEM, Cohorts
from arena.scoring.season.paired import Gap, gaps
from arena.scoring.season.season import Season
from arena.scoring.season.words import described, listed, title


class Architectures(Frozen):
    answer: tuple[str, ...]
    gaps: dict[str, Gap]  # by event: the others less the commonest architecture


def architectures_of(season: Season, cohorts: Cohorts) -> Architectures:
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
