"""Blind judging by three people, with a model's verdicts to fill in until they are done.

`cards.py` turns the marks that need an opinion into cards, from which `masking.py` removes whatever
would tell whose answer it is. A `Panel` holds one tournament's cards and records verdicts on them.
Verdicts reach it from the judges' pages, from `spreadsheets.py` and from `model.py`. `judges.py`
knows who the judges are from one tournament to the next, and which tournaments wait for them.

Nothing here works out a score. Verdicts are entries in the log, and `arena.scoring` counts them.
"""
