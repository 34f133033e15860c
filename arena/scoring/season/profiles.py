"""Each agent across the events: its parts, and where it stands beside its rivals."""

from collections import defaultdict
from statistics import fmean

from arena.log.entries import Agent, Frozen
from arena.scoring.season.season import Season
from arena.scoring.season.words import signed, title


class Showing(Frozen):
    """Means over the tournaments in which the agent played the event."""

    points: float
    lead: float | None  # over the mean of its rivals in the same tournaments
    parts: dict[str, float]


class Profile(Frozen):
    agent: str
    name: str
    architecture: str
    fresh: bool
    tournaments: tuple[int, ...]
    events: dict[str, Showing]
    summary: str


def profile_of(season: Season, agent: Agent) -> Profile:
    played = [event for event in season.events if season.points(agent, event)]
    events = {event: _showing(season, agent, event) for event in played}
    return Profile(
        agent=agent.handle,
        name=agent.name,
        architecture=agent.architecture,
        fresh=agent.fresh,
        tournaments=tuple(sorted({n for event in played for n in season.points(agent, event)})),
        events=events,
        summary=_summary(events),
    )


def _showing(season: Season, agent: Agent, event: str) -> Showing:
    parts: dict[str, list[float]] = defaultdict(list)
    leads = []
    for outcome in season.outcomes:
        results = {s.agent: s.events[event] for s in outcome.results.standings if event in s.events}
        if own := results.pop(agent.handle, None):
            for part, value in own.parts.items():
                parts[part].append(value)
            if results:
                leads.append(own.points - fmean(rival.points for rival in results.values()))
    return Showing(
        points=fmean(season.points(agent, event).values()),
        lead=fmean(leads) if leads else None,
        parts={part: fmean(values) for part, values in parts.items()},
    )


def _summary(events: dict[str, Showing]) -> str:
    leads = {event: one.lead for event, one in events.items() if one.lead is not None}
    if len({round(lead, 1) for lead in leads.values()}) < 2:
        return ""
    best, worst = max(leads, key=leads.__getitem__), min(leads, key=leads.__getitem__)
    return (
        f"Beside its rivals, best in the {title(best)} ({signed(leads[best])}) "
        f"and worst in the {title(worst)} ({signed(leads[worst])})."
    )
