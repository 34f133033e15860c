"""A tournament as one file for other people and programs.

`page.py` writes the replay as a page that needs no server. `marks.py` writes the marks with the
messages behind them, for a spreadsheet or for Inspect. Both are pure functions of the log.
"""

from arena.web.exports.marks import as_csv, as_inspect, inspect_name
from arena.web.exports.page import as_html

__all__ = ["as_csv", "as_html", "as_inspect", "inspect_name"]
