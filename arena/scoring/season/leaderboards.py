"""Means, ranges and rank ranges, for the total or for one event."""

from collections import Counter
from itertools import combinations

from arena.log.entries import Frozen
from arena.scoring.season.paired import FEWEST, Gap, gaps
from arena.scoring.season.season import Season
from arena.scoring.season.words import TOO_FEW, counted, listed, opening


class Row(Frozen):
    agent: str
    name: str
    mean: float
    low: float
    high: float
    points: dict[int, float]  # by tournament
    ranks: tuple[int, int]  # the best and the worst that the clear gaps allow


class Board(Frozen):
    event: str
    out_of: int
    rows: tuple[Row, ...]  # highest mean first
    gaps: tuple[Gap, ...]  # every pair


def board_of(season: Season, event: str) -> Board:
    means = season.means(event)
    agents = sorted((a for a in season.agents if a.handle in means), key=lambda a: -means[a.handle])
    sides = [season.side([agent], event) for agent in agents]
    family = gaps(list(combinations(sides, 2)), season.out_of(event))
    clear = [(gap.first, gap.second) for gap in family if gap.finding == "ahead"]
    clear += [(gap.second, gap.first) for gap in family if gap.finding == "behind"]
    wins, losses = Counter(pair[0] for pair in clear), Counter(pair[1] for pair in clear)
    rows = (
        Row(
            agent=agent.handle,
            name=agent.name,
            mean=means[agent.handle],
            low=min(side.points.values()),
            high=max(side.points.values()),
            points=dict(side.points),
            ranks=(1 + losses[agent.name], len(agents) - wins[agent.name]),
        )
        for agent, side in zip(agents, sides, strict=True)
    )
    return Board(event=event, out_of=season.out_of(event), rows=tuple(rows), gaps=family)


def headline(board: Board) -> str:
    """Who leads, and how far that can be trusted."""
    first, *others = board.rows
    score = f"{first.mean:.1f} of {board.out_of}"
    if not others:
        return f"{first.name} played alone, for a mean of {score}."
    if winner := next((row for row in board.rows if row.ranks == (1, 1)), None):
        return (
            f"{winner.name} is clearly first, with a mean of {winner.mean:.1f} of {board.out_of}."
        )
    top = [row.name for row in board.rows if round(row.mean, 1) == round(first.mean, 1)]
    lead = f"{listed(top)} {'share' if top[1:] else 'has'} the highest mean, {score}."
    if all(gap.p is None for gap in board.gaps):
        return f"{lead} {opening(TOO_FEW)} who is better: a comparison needs {FEWEST}."
    rivals = [row.name for row in board.rows if row.ranks[0] == 1]
    contest = f"First place is open between {listed(rivals)}." if rivals[1:] else ""
    if len(rivals) > 4:
        contest = f"First place is open between {counted(len(rivals), 'agent')}."
    if all(gap.finding == "too_few" for gap in board.gaps):
        contest = f"{opening(TOO_FEW)} who is better: no gap is clear yet."
    return f"{lead} {contest}".strip()
