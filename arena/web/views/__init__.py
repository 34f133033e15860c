"""What spectators are sent: rows built from named fields of entries, never the entries."""

from arena.web.views.full import FullView
from arena.web.views.play import Row
from arena.web.views.public import PublicView

__all__ = ["FullView", "PublicView", "Row"]
