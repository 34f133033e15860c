"""Turns marks and verdicts into standings and statistics, without any I/O.

A `Scoresheet` is fed a tournament's log, and knows the value with which each mark counts. `results`
adds those values up into standings. It includes the judges' `agreement` and the `changes` that were
made after play. `highlights` picks the moments worth watching again.

Two parts look at many tournaments: `league` builds the leaderboards on `ratings`, and `season`
builds the report that tests whether one agent is really ahead of another.
"""

from arena.scoring.changes import Change
from arena.scoring.results import EventResult, Results, Scorer, Standing, event_result, results_of
from arena.scoring.scoresheet import JUDGES, Counted, Scoresheet

__all__ = [
    "JUDGES", "Change", "Counted", "EventResult", "Results", "Scorer", "Scoresheet", "Standing",
    "event_result", "results_of",
]  # fmt: skip
