"""Blind judging by three people, with a model's verdicts to fill in until they are done.

`cards.py` turns the marks that need an opinion into cards, from which `masking.py` removes whatever
would tell whose answer it is. A `Panel` holds one tournament's cards and records verdicts on them.
Verdicts reach it from the judges' pages, from `model.py`, and from `spreadsheet_import.py`, which
reads back the files that `spreadsheets.py` writes.
Who the judges are, and their links, is the business of `arena.organiser.judges`.

Nothing here works out a score. Verdicts are entries in the log, and `arena.scoring` counts them.
"""
