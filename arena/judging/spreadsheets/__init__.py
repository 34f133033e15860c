"""Spreadsheets, for judges who cannot reach the organiser's machine."""

from arena.judging.spreadsheets.reader import Imported, import_sheets
from arena.judging.spreadsheets.writer import write_sheets

__all__ = ["Imported", "import_sheets", "write_sheets"]
