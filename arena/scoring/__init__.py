"""Marks and verdicts to standings and statistics. Pure."""

from arena.scoring.changes import Change
from arena.scoring.results import EventResult, Results, Scorer, Standing, results_of
from arena.scoring.sheet import JUDGES, Counted, Sheet

__all__ = [
    "JUDGES", "Change", "Counted", "EventResult", "Results", "Scorer", "Sheet", "Standing",
    "results_of",
]  # fmt: skip
