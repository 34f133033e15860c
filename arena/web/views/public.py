"""The view that competitors may read: the conversation and the timeline, and nothing else."""

from collections.abc import Iterable

from arena.log.entries import Cue, Ended, Entry, Opened
from arena.web.views.embargo import Embargo
from arena.web.views.play import Play, Row

ALLOWED: dict[str, tuple[str, ...]] = {
    "opened": (
        "tournament", "agents", "events", "pack", "purpose", "exhibition", "speed", "sittings",
    ),
    "attendance": ("agent", "present"),
    "began": ("place",),
    "ended": ("place",),
    "phase": ("title", "seconds"),
    "paused": ("paused",),
    "over": ("status",),
    "cue": ("n", "room", "text", "background"),
    "windows": ("cue", "windows"),
    "closed": ("cue", "agent", "room"),
    "message": ("n", "of", "room", "agent", "name", "text", "files", "notice"),
    "deletion": ("of", "room"),
    "reaction": ("of", "room", "emoji"),
}  # fmt: skip


class PublicView:
    def __init__(self, opened: Opened, play: Play) -> None:
        self._agents_rooms = {play.rooms[agent.room] for agent in opened.agents}
        self._embargo = Embargo(opened, play.rooms)
        self._to_play = set(opened.events)
        self._digests: set[int] = set()
        self._over = False

    def rows(self, entry: Entry, full: Iterable[Row]) -> list[Row]:
        """`full` is what the full view made of the entry."""
        if isinstance(entry, Ended):
            self._to_play.discard(entry.event)
            self._over = not self._to_play
        elif isinstance(entry, Cue) and not entry.event and entry.step.startswith("digest/"):
            self._digests.add(entry.n)
        return self._embargo.released_by(entry) + self.shown(full)

    def shown(self, full: Iterable[Row]) -> list[Row]:
        """All that a message needs, since it neither bars the way nor releases anything."""
        rows = []
        for row in filter(self._is_shown, full):
            self._over |= row["kind"] == "over"
            fields = ("kind", "t", *ALLOWED[row["kind"]])
            allowed = {field: row[field] for field in fields if field in row}
            if not self._embargo.holds(allowed):
                rows.append(allowed)
        return rows

    def _is_shown(self, row: Row) -> bool:
        """Digests tell the stage scores and events' names, and after play every room is told."""
        if row["kind"] not in ALLOWED or row.get("n") in self._digests:
            return False
        return "room" not in row or (row["room"] in self._agents_rooms and not self._over)
