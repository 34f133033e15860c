"""What spectators are sent: rows, which are built from named fields of entries, never the entries.

`play.py` makes the rows of the conversation and the course of play. `FullView` adds marks, scores
and results to them, for the secret link and for everyone once play is over. `PublicView` takes
the full view's rows and lets through only what competitors may read. The page (`static/story.js`)
folds the rows of either view, and can then show any moment.
"""

from arena.web.views.full import FullView
from arena.web.views.play import Row
from arena.web.views.public import PublicView

__all__ = ["FullView", "PublicView", "Row"]
