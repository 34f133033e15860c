"""The points of every agent in every event and tournament, ready to be compared."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from arena.events.registry import EVENTS
from arena.log.entries import Agent
from arena.scoring.season.outcome import Outcome
from arena.scoring.season.paired import Series, Side
from arena.scoring.season.words import listed

TOTAL = "total"


class Season:
    """Totals come only from tournaments with the fullest set of events, so that they compare."""

    def __init__(self, outcomes: Sequence[Outcome], roster: Sequence[Agent] = ()) -> None:
        self.outcomes = outcomes
        sets = Counter(one.results.events for one in outcomes)
        self.events = tuple(event for event in EVENTS if any(event in events for events in sets))
        self.in_total = max(sets, key=lambda events: (len(events), sets[events]))
        self.agents = _agents(outcomes, roster)
        self._points: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
        for outcome in outcomes:
            for standing in outcome.results.standings:
                for event, result in standing.events.items():
                    self._points[standing.agent, event][outcome.number] = result.points
                if outcome.results.events == self.in_total:
                    self._points[standing.agent, TOTAL][outcome.number] = standing.total

    def out_of(self, event: str) -> int:
        return 100 * (len(self.in_total) if event == TOTAL else 1)

    def points(self, agent: Agent, event: str) -> Series:
        return self._points[agent.handle, event]

    def means(self, event: str) -> dict[str, float]:
        """By handle, for the agents that have a score in the event."""
        series = {agent.handle: self.points(agent, event) for agent in self.agents}
        return {handle: fmean(points.values()) for handle, points in series.items() if points}

    def side(self, agents: Sequence[Agent], event: str) -> Side:
        """A group's mean in each tournament that all of its members played."""
        series = [self.points(agent, event) for agent in agents]
        shared = [number for number in series[0] if all(number in one for one in series)]
        means = {number: fmean(one[number] for one in series) for number in shared}
        return Side(listed(agent.name for agent in agents), means)


def _agents(outcomes: Sequence[Outcome], roster: Sequence[Agent]) -> list[Agent]:
    """Each as it last played. Today's roster supplies labels that were forgotten then."""
    latest = {agent.handle: agent for one in outcomes for agent in one.players}
    for today in roster:
        if (agent := latest.get(today.handle)) and not agent.architecture:
            labels = {"architecture": today.architecture, "fresh": agent.fresh or today.fresh}
            latest[today.handle] = agent.model_copy(update=labels)
    names = Counter(agent.name.casefold() for agent in latest.values())
    return [
        agent.model_copy(update={"name": agent.address})
        if names[agent.name.casefold()] > 1
        else agent
        for agent in latest.values()
    ]
