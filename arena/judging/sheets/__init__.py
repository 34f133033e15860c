"""Spreadsheets, for judges who cannot reach the organiser's machine."""

from arena.judging.sheets.reader import Imported, import_sheets
from arena.judging.sheets.writer import write_sheets

__all__ = ["Imported", "import_sheets", "write_sheets"]
