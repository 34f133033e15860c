"""The view behind the secret link: all that has happened, and the seed once play is over.

`Scores` adds marks and points as rows, each at the moment when it became known.
"""

from collections import defaultdict
from collections.abc import Iterable

from arena.events.marking import COPY
from arena.events.registry import EVENTS
from arena.log.entries import (
    Closed,
    Corrected,
    Cue,
    Delivery,
    Disputed,
    Entry,
    JudgingClosed,
    Mark,
    MarkId,
    Message,
    Opened,
    Unscored,
    Verdict,
)
from arena.scoring import Counted, Scoresheet, results_of, standings_of
from arena.scoring.highlights import Chronology, highlights
from arena.scoring.results import event_result
from arena.web.views.play import Play, Row

Cell = tuple[str, str]  # of the scoreboard: an agent and an event


class Scores:
    """Counts again only the marks that an entry can have changed, so that a long log is quick."""

    def __init__(self, opened: Opened) -> None:
        self.sheet = Scoresheet([opened])
        self._seats = {agent.handle: seat for seat, agent in enumerate(opened.agents)}
        self._cells: dict[Cell, dict[MarkId, Mark]] = defaultdict(dict)
        self._touched: dict[Cell, dict[MarkId, Mark]] = defaultdict(dict)
        self._sent: dict[MarkId, Counted] = {}  # each mark as its latest row has it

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
        """Rows for the marks and points that have changed since the last call."""
        rows: list[Row] = []
        for marks in self._touched.values():
            for mark_id, mark in marks.items():
                if (counted := self.sheet.count(mark)) != self._sent.get(mark_id):
                    self._sent[mark_id] = counted
                    rows.append(self._mark_row(counted, t))
        rows += (self._score_row(agent, event, t) for agent, event in self._touched)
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

    def _score_row(self, agent: str, event: str, t: float) -> Row:
        marks = (self._sent[mark_id].as_mark() for mark_id in self._cells[agent, event])
        result, finding = None, ""
        if (event, "") not in self.sheet.unscored:
            result, finding = event_result(self.sheet, event, marks)
        return {
            "kind": "score", "t": t, "agent": self._seats[agent], "event": event,
            "result": result and result.model_dump(), "finding": finding,
        }  # fmt: skip


_CONVERSATION = (Message, Cue, Delivery, Closed)  # most of a log, and it changes no score


class FullView:
    def __init__(self, number: int, opened: Opened) -> None:
        self.play = Play(number, opened)
        self._number = number
        self._scores = Scores(opened)
        self._chronology = Chronology()
        self._t = 0.0
        self._results: Row = {}

    @property
    def is_over(self) -> bool:
        return self._scores.sheet.status != "unfinished"

    @property
    def is_public(self) -> bool:
        """Whether everyone may see this view."""
        if not self._results:
            return False
        return not (self._scores.sheet.opened.hold_files and self._results["provisional"])

    def rows(self, entry: Entry) -> list[Row]:
        rows = self.play.rows(entry)
        self._chronology.feed(entry)
        if entry.t > self._t:
            # Scores are sent once for each moment, when it has passed.
            rows, self._t = self._scores.news(self._t) + rows, entry.t
        if not isinstance(entry, _CONVERSATION):
            self._scores.feed(entry)
        return rows

    def totals(self) -> dict[str, float]:
        """Each agent's total now, by handle."""
        return {one.agent: one.total for one in standings_of(self._scores.sheet)}

    def caught_up(self) -> list[Row]:
        """Scores and results, which are only worth working out after the last entry at hand."""
        rows, sheet = self._scores.news(self._t), self._scores.sheet
        if self.is_over:
            results = results_of(self._number, sheet)
            moments = highlights(sheet, self._chronology) if sheet.status == "finished" else ()
            summary = {
                "seed": str(results.seed),
                "subtotals": {one.agent: one.subtotal for one in results.standings},
                "outside_subtotal": [e for e in results.events if not EVENTS[e].in_subtotal],
                "highlights": [moment.model_dump() for moment in moments],
                "commitment": sheet.opened.commitment,
                "warnings": results.other_warnings,
                "changes": [change.line() for change in results.changes],
                **results.model_dump(include={"provisional", "unscored", "judging", "digest"}),
            }
            if summary != self._results:
                self._results = summary
                rows.append({"kind": "results", "t": self._t, **summary})
        return rows
