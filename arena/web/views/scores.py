"""Marks and points as rows, each at the moment when it became known."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy

from arena.events.copies import COPY
from arena.log.entries import (
    Corrected,
    Disputed,
    Entry,
    JudgingClosed,
    Mark,
    MarkId,
    Opened,
    Unscored,
    Verdict,
)
from arena.scoring import Counted, Scorer, Sheet
from arena.web.views.play import Row

Cell = tuple[str, str]  # agent and event


class Scores:
    """Adds up only the cells that an entry touches, so that a long log costs no more per mark."""

    def __init__(self, opened: Opened) -> None:
        self.sheet = Sheet([opened])
        self._seats = {agent.handle: seat for seat, agent in enumerate(opened.agents)}
        self._alone = {a.handle: opened.model_copy(update={"agents": (a,)}) for a in opened.agents}
        self._cells: dict[Cell, dict[MarkId, Mark]] = defaultdict(dict)
        self._touched: dict[Cell, dict[MarkId, Mark]] = defaultdict(dict)
        self._told: dict[MarkId, Counted] = {}
        self._one_cell = copy(self.sheet)
        self._scorer = Scorer(self._one_cell)

    def feed(self, entry: Entry) -> None:
        if isinstance(entry, Mark):
            mark_id, cell = entry.id, (entry.agent, entry.event)
            earlier = self._cells[cell].get(mark_id)
            self._cells[cell][mark_id] = entry
            self._touched[cell][mark_id] = entry
            if entry.value is None or (earlier and earlier.value is None) or entry.part == COPY:
                self._touch(one for one in self._cells if one[1] == entry.event)
        elif isinstance(entry, Verdict | Corrected):
            self._touch([(entry.agent, entry.event)])
        elif isinstance(entry, Unscored | Disputed | JudgingClosed):
            self._touch(self._cells)
        self.sheet.feed(entry)

    def news(self, t: float) -> list[Row]:
        rows: list[Row] = []
        for cell, marks in self._touched.items():
            for mark_id, mark in marks.items():
                counted = self.sheet.count(mark)
                if counted != self._told.get(mark_id):
                    self._told[mark_id] = counted
                    rows.append(self._mark_row(counted, t))
            rows.append(self._score_row(cell, t))
        self._touched.clear()
        return rows

    def _touch(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            if cell in self._cells:
                self._touched[cell].update(self._cells[cell])

    def _mark_row(self, counted: Counted, t: float) -> Row:
        mark = counted.mark
        return {
            "kind": "mark", "t": t, "agent": self._seats[mark.agent], "event": mark.event,
            "item": mark.item, "part": mark.part, "value": counted.value, "out_of": mark.out_of,
            "reason": mark.reason, "key": mark.key, "evidence": mark.evidence,
            "source": counted.source, "provisional": counted.provisional, "note": counted.note,
        }  # fmt: skip

    def _score_row(self, cell: Cell, t: float) -> Row:
        """The scorer's own result, on a sheet that holds this cell and no other."""
        agent, event = cell
        narrowed = {"opened": self._alone[agent], "began": [event], "marks": self._cells[cell]}
        vars(self._one_cell).update(vars(self.sheet), attendance={}, **narrowed)
        (standing,) = self._scorer.standings()
        result = standing.events.get(event)
        return {
            "kind": "score", "t": t, "agent": self._seats[agent], "event": event,
            "result": result.model_dump() if result else None,
        }  # fmt: skip
