"""A tournament as one file for other people and programs."""

from arena.web.exports.inspect_log import as_inspect, inspect_name
from arena.web.exports.page import as_html
from arena.web.exports.table import as_csv

__all__ = ["as_csv", "as_html", "as_inspect", "inspect_name"]
