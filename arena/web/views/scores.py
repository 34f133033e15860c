"""Marks and points as rows, each at the moment when it became known."""

from collections import defaultdict
from collections.abc import Iterable

from arena.events.copies import COPY
from arena.log.entries import (
    Agent,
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
from arena.scoring import Counted, Results, Scorer, Scoresheet
from arena.web.views.play import Row

Cell = tuple[str, str]  # agent and event


class _Counted(Scoresheet):
    """Shows the scorer a sheet, or a part of it, whose marks need not be counted again."""

    def __init__(self) -> None:
        self.counts: dict[int, Counted] = {}  # by the mark's identity, which is quick to look up
        self._players: list[Agent] = []

    def show(self, sheet: Scoresheet, players: list[Agent], **narrowed: object) -> None:
        vars(self).update(vars(sheet), _players=players, **narrowed)

    @property
    def players(self) -> list[Agent]:
        return self._players

    def count(self, mark: Mark) -> Counted:
        return self.counts[id(mark)]


class Scores:
    """Adds up only the cells that an entry touches, so that a long log costs no more per mark."""

    def __init__(self, opened: Opened) -> None:
        self.sheet = Scoresheet([opened])
        self._agents = opened.agents
        self._seats = {agent.handle: seat for seat, agent in enumerate(opened.agents)}
        self._cells: dict[Cell, dict[MarkId, Mark]] = defaultdict(dict)
        self._touched: dict[Cell, dict[MarkId, Mark]] = defaultdict(dict)
        self._told: dict[MarkId, Counted] = {}
        self._counted = _Counted()
        self._scorer = Scorer(self._counted)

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
        agents: dict[str, list[str]] = defaultdict(list)  # by event
        for (agent, event), marks in self._touched.items():
            agents[event].append(agent)
            for mark_id, mark in marks.items():
                counted = self._counted.counts[id(mark)] = self.sheet.count(mark)
                if counted != self._told.get(mark_id):
                    self._told[mark_id] = counted
                    rows.append(self._mark_row(counted, t))
        for event, touched in agents.items():
            rows += self._score_rows(event, touched, t)
        self._touched.clear()
        return rows

    def results(self, number: int) -> Results:
        """Ask for the news first, which counts the marks."""
        self._counted.show(self.sheet, self.sheet.players)
        return self._scorer.results(number)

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

    def _score_rows(self, event: str, agents: list[str], t: float) -> list[Row]:
        """The scorer's own results, on a sheet that holds these cells and no others."""
        marks: dict[MarkId, Mark] = {}
        for agent in agents:
            marks |= self._cells[agent, event]
        players = [self._agents[self._seats[agent]] for agent in agents]
        self._counted.show(self.sheet, players, began=[event], marks=marks)
        results = {one.agent: one for one in self._scorer.standings()}
        return [
            {
                "kind": "score", "t": t, "agent": self._seats[agent], "event": event,
                "result": one.model_dump() if (one := results[agent].events.get(event)) else None,
                "finding": results[agent].findings.get(event, ""),
            }
            for agent in agents
        ]  # fmt: skip
