"""Fairness: whether one agent wins every event, which suggests a bias towards its design."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from arena.log.entries import Frozen
from arena.scoring.season.season import Season
from arena.scoring.season.words import counted, numbered


class Sweeps(Frozen):
    answer: tuple[str, ...]
    tournaments: dict[str, tuple[int, ...]]  # those that an agent swept, by its handle
    season: str | None  # the agent with the highest mean in every event


def sweeps_of(season: Season) -> Sweeps:
    contests = [
        o.results for o in season.outcomes if o.results.standings[1:] and o.results.events[1:]
    ]
    if not contests:
        answer = "Cannot say: it takes two agents and two events in one tournament."
        return Sweeps(answer=(answer,), tournaments={}, season=None)
    swept: dict[str, tuple[int, ...]] = defaultdict(tuple)
    for results in contests:
        scores = (
            {
                one.agent: one.events[event].points
                for one in results.standings
                if event in one.events
            }
            for event in results.events
        )
        if agent := _sweeper(scores):
            swept[agent] += (results.tournament,)
    overall = _sweeper(season.means(event) for event in season.events)
    names = {agent.handle: agent.name for agent in season.agents}
    lines = [f"{names[a]} won every event in {numbered(numbers)}." for a, numbers in swept.items()]
    if overall:
        lines.append(f"{names[overall]} has the highest mean in every event.")
    if lines:
        lines.append("The events may be biased towards a design that wins them all.")
    else:
        lines.append(f"No: nobody won every event, in {counted(len(contests), 'tournament')}.")
    return Sweeps(answer=tuple(lines), tournaments=dict(swept), season=overall)


def _sweeper(events: Iterable[Mapping[str, float]]) -> str | None:
    """The agent that is alone at the top of each."""
    winners = {a for points in events for a, own in points.items() if own == max(points.values())}
    return winners.pop() if len(winners) == 1 else None
