"""Many tournaments to one report: rank ranges, the Phase 0 answers and checks of fairness.

`season.py` chooses the tournaments and lines up every agent's points in them. `paired.py` compares
two such series, and all findings rest on it. `leaderboards.py`, `phase0.py` and `fairness.py` each
work out one section of the report, as figures and as sentences that `words.py` helps to phrase.
`report.py` puts the sections together, and `outline.py` lays them out as questions and tables.
Nothing here reads a database or draws anything.
"""

from arena.scoring.season.report import Report, report_of
from arena.scoring.season.season import Outcome, Selection, outcome_of, select

__all__ = ["Outcome", "Report", "Selection", "outcome_of", "report_of", "select"]
