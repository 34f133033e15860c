"""Marks and verdicts to standings and statistics. Pure."""

from arena.scoring.changes import Change
from arena.scoring.results import EventResult, Results, Scorer, Standing, event_result, results_of
from arena.scoring.scoresheet import JUDGES, Counted, Scoresheet

__all__ = [
    "JUDGES", "Change", "Counted", "EventResult", "Results", "Scorer", "Scoresheet", "Standing",
    "event_result", "results_of",
]  # fmt: skip
