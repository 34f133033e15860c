"""A season's report as one HTML file, which runs no script and fetches nothing.

Its words come from the report's `outline`, which the terminal shows too. The templates draw the
charts as SVG, and the functions here work out where their dots and corners go.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from arena.scoring.season import Report, outline
from arena.scoring.season.paired import Gap
from arena.web.pages import render, static


class Scale(NamedTuple):
    """Places are percentages of a chart's width, so that dots and text keep their size."""

    low: float
    high: float

    def at(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    @property
    def ticks(self) -> list[float]:
        steps = round(self.high / 100) if self.low == 0 and self.high > 200 else 4
        return [self.low + (self.high - self.low) * n / steps for n in range(steps + 1)]


def around_zero(gaps: Iterable[Gap]) -> Scale:
    """Wide enough for every interval, and ending on a round number."""
    reach = max((abs(end) for gap in gaps for end in gap.interval or [gap.mean or 0]), default=0)
    unit = 10 ** math.floor(math.log10(max(reach, 10)))
    end = next(unit * n for n in (1, 2, 3, 4, 6, 8, 10) if unit * n >= reach)
    return Scale(-end, end)


def spoke(n: int, spokes: int, length: float) -> tuple[float, float]:
    """A point on a radar chart. The first spoke points up."""
    angle = 2 * math.pi * n / spokes
    return round(length * math.sin(angle), 1), round(-length * math.cos(angle), 1)


def polygon(lengths: Sequence[float | None]) -> str:
    """SVG points. A spoke without a value is passed over, not drawn as 0."""
    corners = (spoke(n, len(lengths), one) for n, one in enumerate(lengths) if one is not None)
    return " ".join(f"{x},{y}" for x, y in corners)


COLOURS = 8  # as many as base.css has


def as_html(report: Report) -> bytes:
    cards = Counter((round(x), round(y)) for x, y in report.phase0.against_judges.cards)
    return render(
        "report/report.html",
        report=report,
        outline=outline,
        geometry={"Scale": Scale, "around_zero": around_zero, "spoke": spoke, "polygon": polygon},
        colours={one.agent: f"series-{n % COLOURS}" for n, one in enumerate(report.profiles)},
        base_style=static("base.css"),
        field={board.event: fmean(row.mean for row in board.rows) for board in report.events},
        correlations={
            pair: one.r
            for one in report.fairness.overlap.correlations
            for pair in (one.events, one.events[::-1])
        },
        cards=cards,
    ).encode()
