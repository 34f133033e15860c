"""A season's report as one offline page.

`outline.py` turns the report's data into labels, questions and tables of plain text, which the
terminal shows too. `page.py` gives them to the templates, which draw the charts as SVG.
"""
