"""Many tournaments to one report: rank ranges, the Phase 0 answers and checks of fairness."""

from arena.scoring.season.outcome import Outcome, outcome_of
from arena.scoring.season.report import Report, report_of
from arena.scoring.season.selection import Selection, select

__all__ = ["Outcome", "Report", "Selection", "outcome_of", "report_of", "select"]
