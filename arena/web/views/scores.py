"""Marks and points as rows, each at the moment when it became known."""

from collections import defaultdict
from copy import copy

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
        self._touched: dict[Cell, None] = {}
        self._told: dict[MarkId, Counted] = {}
        self._one_cell = copy(self.sheet)
        self._scorer = Scorer(self._one_cell)

    def feed(self, entry: Entry) -> None:
        if isinstance(entry, Mark):
            earlier = self.sheet.marks.get(entry.id)
            self._cells[entry.agent, entry.event][entry.id] = entry
            self._touched[entry.agent, entry.event] = None
            if entry.value is None or (earlier and earlier.value is None):
                self._touch_all(entry.event)
        elif isinstance(entry, Verdict | Corrected):
            self._touched[entry.agent, entry.event] = None
        elif isinstance(entry, Unscored):
            self._touch_all(entry.event)
        elif isinstance(entry, Disputed | JudgingClosed):
            self._touched.update(dict.fromkeys(self._cells))
        self.sheet.feed(entry)

    def news(self, t: float) -> list[Row]:
        rows: list[Row] = []
        for cell in self._touched:
            for mark_id, mark in self._cells[cell].items():
                counted = self.sheet.count(mark)
                if counted != self._told.get(mark_id):
                    self._told[mark_id] = counted
                    rows.append(self._mark_row(counted, t))
            rows += self._score_rows(cell, t)
        self._touched.clear()
        return rows

    def _touch_all(self, event: str) -> None:
        self._touched.update(dict.fromkeys(cell for cell in self._cells if cell[1] == event))

    def _mark_row(self, counted: Counted, t: float) -> Row:
        mark = counted.mark
        return {
            "kind": "mark", "t": t, "agent": self._seats[mark.agent], "event": mark.event,
            "item": mark.item, "part": mark.part, "value": counted.value, "out_of": mark.out_of,
            "reason": mark.reason, "key": mark.key, "evidence": mark.evidence,
            "source": counted.source, "provisional": counted.provisional, "note": counted.note,
        }  # fmt: skip

    def _score_rows(self, cell: Cell, t: float) -> list[Row]:
        """The scorer's own result, on a sheet that holds this cell and no other."""
        agent, event = cell
        narrowed = {"opened": self._alone[agent], "began": [event], "marks": self._cells[cell]}
        vars(self._one_cell).update(vars(self.sheet), attendance={}, **narrowed)
        (standing,) = self._scorer.standings()
        result = standing.events.get(event)
        return [
            {
                "kind": "score", "t": t, "agent": self._seats[agent], "event": event,
                "result": result.model_dump() if result else None,
            }
        ]  # fmt: skip
