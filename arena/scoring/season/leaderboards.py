"""How the agents stand over a season.

An `EventLeaderboard` ranks them in the total or in one event, with means, ranges and the gap
between each pair. A `Profile` shows one agent across the events, beside its rivals.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from arena.log.entries import Agent, Frozen
from arena.scoring.grouping import grouped
from arena.scoring.season.paired import FEWEST, Gap, gaps
from arena.scoring.season.season import Season
from arena.scoring.season.words import TOO_FEW, counted, listed, opening, signed, title


class Row(Frozen):
    agent: str
    name: str
    mean: float
    low: float
    high: float
    points: dict[int, float]  # by tournament
    ranks: tuple[int, int]  # the best and the worst that the clear gaps allow
    regular: bool  # whether it has played enough, beside the others, for its mean to lead


class EventLeaderboard(Frozen):
    event: str
    out_of: int
    rows: tuple[Row, ...]  # the regulars and then the others, each with the highest mean first
    gaps: tuple[Gap, ...]  # every pair


def board_of(season: Season, event: str) -> EventLeaderboard:
    means = season.means(event)
    played = {agent.handle: len(season.points(agent, event)) for agent in season.agents}
    enough = min(FEWEST, max(played.values()) // 2 + 1)
    agents = [agent for agent in season.agents if agent.handle in means]
    agents.sort(key=lambda agent: (played[agent.handle] < enough, -means[agent.handle]))
    sides = [season.side([agent], event) for agent in agents]
    family = gaps(list(combinations(sides, 2)), season.out_of(event))
    wins, losses = _wins_and_losses(family)
    rows = (
        Row(
            agent=agent.handle,
            name=agent.name,
            mean=means[agent.handle],
            low=min(side.points.values()),
            high=max(side.points.values()),
            points=dict(side.points),
            ranks=(1 + losses[agent.name], len(agents) - wins[agent.name]),
            regular=played[agent.handle] >= enough,
        )
        for agent, side in zip(agents, sides, strict=True)
    )
    return EventLeaderboard(event=event, out_of=season.out_of(event), rows=tuple(rows), gaps=family)


def headline(board: EventLeaderboard) -> str:
    """Who leads, and how far that can be trusted. An agent that has hardly played cannot lead."""
    regulars = [row for row in board.rows if row.regular]
    lead = _lead(board, regulars)
    if rest := [row.name for row in board.rows if not row.regular]:
        who = counted(len(rest), "other agent") if rest[3:] else listed(rest)
        lead += f" {who} {'have' if rest[1:] else 'has'} played too little to be placed."
    return lead


def _lead(board: EventLeaderboard, rows: Sequence[Row]) -> str:
    first, *others = rows
    score = f"{first.mean:.1f} of {board.out_of}"
    if not others:
        return f"{first.name} {'has' if board.rows[1:] else 'played alone, for'} a mean of {score}."
    names = {row.name for row in rows}
    among = [gap for gap in board.gaps if {gap.first, gap.second} <= names]
    wins, losses = _wins_and_losses(among)
    if winner := next((row for row in rows if wins[row.name] == len(others)), None):
        return (
            f"{winner.name} is clearly first, with a mean of {winner.mean:.1f} of {board.out_of}."
        )
    top = [row.name for row in rows if round(row.mean, 1) == round(first.mean, 1)]
    lead = f"{listed(top)} {'share' if top[1:] else 'has'} the highest mean, {score}."
    if all(gap.p is None for gap in among):
        return f"{lead} {opening(TOO_FEW)} who is better: a comparison needs {FEWEST}."
    if all(gap.finding == "too_few" for gap in among):
        contest = f"{opening(TOO_FEW)} who is better: no gap is clear yet."
    else:
        contest = _contenders([row.name for row in rows], losses)
    needed = [gap.more for gap in among if gap.first == first.name and gap.finding == "too_few"]
    if needed and all(needed):
        more = counted(max(filter(None, needed)), "more tournament")
        contest += f" About {more} like these would settle it."
    return f"{lead} {contest}".strip()


def _contenders(names: Sequence[str], losses: Counter[str]) -> str:
    """Who could still be first. The names are in the order of the leaderboard."""
    rivals = [name for name in names if not losses[name]]
    if len(rivals) < 2:
        return ""
    if len(rivals) > 4:
        return f"First place is open between {counted(len(rivals), 'agent')}."
    text, last = f"First place is open between {listed(rivals)}.", rivals[-1]
    if skipped := [name for name in names[: names.index(last)] if losses[name]]:
        text += (
            f" {listed(skipped)} {'are' if skipped[1:] else 'is'} listed above {last} "
            f"but clearly behind a rival, while no gap against {last} is clear yet."
        )
    return text


def _wins_and_losses(family: Sequence[Gap]) -> tuple[Counter[str], Counter[str]]:
    """By name: how many agents each is clearly ahead of, and clearly behind."""
    clear = [(gap.first, gap.second) for gap in family if gap.finding == "ahead"]
    clear += [(gap.second, gap.first) for gap in family if gap.finding == "behind"]
    return Counter(pair[0] for pair in clear), Counter(pair[1] for pair in clear)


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
    own_results, leads = [], []
    for outcome in season.outcomes:
        results = {s.agent: s.events[event] for s in outcome.results.standings if event in s.events}
        if own := results.pop(agent.handle, None):
            own_results.append(own)
            if results:
                leads.append(own.points - fmean(rival.points for rival in results.values()))
    parts = grouped(pair for own in own_results for pair in own.parts.items())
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
