"""The report as one HTML file. It runs no script and fetches nothing."""

from collections import Counter
from statistics import fmean

from arena.scoring.season import Report, words
from arena.web.pages import bundle, environment
from arena.web.report import geometry, outline

COLOURS = 8  # as many as base.css has


def as_html(report: Report) -> bytes:
    templates = environment("arena.web.report")
    templates.globals.update(
        geometry=geometry,
        outline=outline,
        words=words,
        colours={one.agent: f"series-{n % COLOURS}" for n, one in enumerate(report.profiles)},
    )
    cards = Counter((round(x), round(y)) for x, y in report.phase0.against_judges.cards)
    page = templates.get_template("report.html").render(
        report=report,
        base_style=bundle(("base.css",)),
        field={board.event: fmean(row.mean for row in board.rows) for board in report.events},
        correlations={
            pair: one.r
            for one in report.fairness.overlap.correlations
            for pair in (one.events, one.events[::-1])
        },
        cards=cards,
    )
    return page.encode()
