"""The view that competitors may read: the conversation, the timeline and running totals.

Only the fields in `ALLOWED` pass. Where agents play in several rooms, the `Embargo` also holds back
what is said in one room until no other room can still gain from reading it.

Totals are sent when an event has ended in every room, so they cannot tell an agent whether an
answer was right while that still matters. Where events overlap, they are sent once, at the break.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping

from arena.events.interface import PROBE
from arena.events.registry import EVENTS
from arena.events.sittings import SITTINGS
from arena.log.entries import Adjourned, Attendance, Began, Closed, Cue, Ended, Entry, Opened
from arena.web.views.full import FullView
from arena.web.views.play import Row


class Embargo:
    """Each room has a queue of rows, with each item's name before the rows of that item.

    Rows leave the queue from its front, as far as the name of an item that has not closed.
    """

    def __init__(self, opened: Opened, rooms: Mapping[str, int]) -> None:
        self._events = opened.events
        self._overlapping = SITTINGS in opened.deal
        self._playing: set[str] = set()
        self._rooms = rooms
        self._players = {agent.handle: agent.room for agent in opened.agents}
        self._queues: dict[int, deque[Row | str]] = defaultdict(deque)
        self._items: dict[int, str] = {}  # by cue
        self._open: dict[str, set[tuple[int, str]]] = defaultdict(set)  # windows, by item
        self._past: dict[str, set[str]] = defaultdict(set)  # agents that are done, by item
        self._current: dict[str, str] = {}  # each agent's item

    def holds(self, row: Row) -> bool:
        queue = self._queues.get(row.get("room", -1))
        if queue:
            queue.append(row)
        return bool(queue)

    def released_by(self, entry: Entry) -> list[Row]:
        match entry:
            case Attendance(present=False):
                self._players.pop(entry.agent, None)
            case Cue() if entry.event in self._events and entry.label != PROBE:
                self._hold_back(entry)
                return self._release()
            case Closed() if entry.cue in self._items:
                self._open[self._items[entry.cue]].discard((entry.cue, entry.agent))
                return self._release()
            case Began():
                self._playing.add(entry.event)
            case Ended() if self._playing - {entry.event}:
                self._playing.discard(entry.event)
            case Ended():
                self._playing.clear()
                rows = [row for queue in self._queues.values() for row in queue]
                for record in (self._queues, self._items, self._open, self._past, self._current):
                    record.clear()
                return [row for row in rows if not isinstance(row, str)]
        return []

    def _hold_back(self, cue: Cue) -> None:
        """Hold back what follows in the cue's room until the cue's item has closed everywhere."""
        if len(set(self._players.values())) < 2:
            return
        # Where items build on each other, the whole event counts as one item. Not so in two
        # sittings, where one long event would then hold back all the others.
        is_known = cue.event in EVENTS
        independent = self._overlapping or (is_known and EVENTS[cue.event].independent_items)
        item = f"{cue.event}/{cue.item or f'step {cue.step}'}" if independent else ""
        self._items[cue.n] = item
        self._queues[self._rooms[cue.room]].append(item)
        self._open[item].update((cue.n, ask.agent) for ask in cue.asks)
        in_room = [agent for agent, room in self._players.items() if room == cue.room]
        for agent in [ask.agent for ask in cue.asks] or ([cue.scope] if cue.scope else in_room):
            if agent in self._current:
                self._past[self._current[agent]].add(agent)
            self._past[item].discard(agent)
            self._current[agent] = item

    def _release(self) -> list[Row]:
        rows = []
        for queue in self._queues.values():
            while queue and (not isinstance(queue[0], str) or self._has_closed(queue[0])):
                if not isinstance(first := queue.popleft(), str):
                    rows.append(first)
        return rows

    def _has_closed(self, item: str) -> bool:
        """Every agent has gone on to another item, so none can be asked about this one again."""
        return not self._open[item] and self._past[item] >= self._players.keys()


ALLOWED: dict[str, tuple[str, ...]] = {
    "opened": (
        "tournament", "agents", "events", "pack", "purpose", "exhibition", "speed", "sittings",
        "hold_files",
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
    def __init__(self, opened: Opened, full: FullView) -> None:
        play = full.play
        self._opened, self._full = opened, full
        self._agents_rooms = {play.rooms[agent.room] for agent in opened.agents}
        self._embargo = Embargo(opened, play.rooms)
        self._to_play = set(opened.events)
        self._summaries: set[int] = set()  # the cues in which the referee sums up for spectators
        self._over = False

    def rows(self, entry: Entry, full: Iterable[Row]) -> list[Row]:
        """`full` is what the full view made of the entry."""
        if isinstance(entry, Ended):
            self._to_play.discard(entry.event)
            self._over = not self._to_play
        elif isinstance(entry, Cue) and not entry.event and entry.step.startswith("digest/"):
            self._summaries.add(entry.n)
        return self._embargo.released_by(entry) + self._shown(full) + self._totals(entry)

    def _totals(self, entry: Entry) -> list[Row]:
        opened = self._opened
        ends_event = isinstance(entry, Ended) and entry.event in opened.events
        is_due = isinstance(entry, Adjourned) if SITTINGS in opened.deal else ends_event
        if not is_due or opened.hold_files:
            return []
        totals = self._full.totals()
        by_seat = [totals.get(agent.handle, 0.0) for agent in opened.agents]
        return [{"kind": "totals", "t": entry.t, "totals": by_seat}]

    def _shown(self, full: Iterable[Row]) -> list[Row]:
        rows = []
        for row in filter(self._is_shown, full):
            self._over |= row["kind"] == "over"
            fields = ("kind", "t", *ALLOWED[row["kind"]])
            allowed = {field: row[field] for field in fields if field in row}
            if not self._embargo.holds(allowed):
                rows.append(allowed)
        return rows

    def _is_shown(self, row: Row) -> bool:
        """The referee's summaries and results name events and scores, so they stay out."""
        if row["kind"] not in ALLOWED or row.get("n") in self._summaries:
            return False
        return "room" not in row or (row["room"] in self._agents_rooms and not self._over)
