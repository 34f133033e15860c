"""Which of a numbered list of claims a reply calls false, and why."""

from arena.reading.flags.reader import read_flags, reasons_by_claim

__all__ = ["read_flags", "reasons_by_claim"]
