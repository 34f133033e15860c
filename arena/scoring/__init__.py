"""Turns marks and verdicts into standings and statistics, without any I/O.

A `Scoresheet` is fed a tournament's log, and knows the value with which each mark counts. `results`
adds those values up into standings, and lists the changes that were made after play. `agreement`
measures how well the judges agree, and `highlights` picks the moments worth watching again.

Two parts look at many tournaments: `league` builds the leaderboards on `ratings`, and `season`
builds the report that tests whether one agent is really ahead of another.
"""

from arena.scoring.results import Change, EventResult, Results, Standing, results_of, standings_of
from arena.scoring.scoresheet import JUDGES, Counted, Scoresheet

__all__ = [
    "JUDGES", "Change", "Counted", "EventResult", "Results", "Scoresheet", "Standing", "results_of",
    "standings_of",
]  # fmt: skip
