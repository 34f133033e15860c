"""The score sheet: a fold of the latest marks and verdicts. It never reads a reply again."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from arena.events.copies import COPY
from arena.log.entries import (
    MODEL_JUDGE,
    Aborted,
    Agent,
    Attendance,
    Began,
    Corrected,
    Disputed,
    Entry,
    Finished,
    JudgeDeclared,
    JudgingClosed,
    Mark,
    MarkId,
    Noted,
    Opened,
    Reconvened,
    Unscored,
    Verdict,
)

JUDGES = ("1", "2", "3")

Source = Literal["machine", "rubric", "model", "judges", "organiser", "copy", "unscored"]
Status = Literal["unfinished", "finished", "aborted"]


@dataclass(frozen=True, slots=True)
class Counted:
    """The value with which a mark counts, and who decided it."""

    mark: Mark
    value: float | None
    source: Source
    provisional: bool = False
    note: str = ""


class Sheet:
    opened: Opened

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.status: Status = "unfinished"
        self.marks: dict[MarkId, Mark] = {}
        self.verdicts: dict[MarkId, dict[str, Verdict]] = defaultdict(dict)
        self.corrections: dict[MarkId, Corrected] = {}
        self.disputes: dict[MarkId, Disputed] = {}
        self.declarations: dict[str, JudgeDeclared] = {}
        self.judging_closed = False
        self.unscored: dict[tuple[str, str], str] = {}  # reasons, by event and item
        self.attendance: dict[str, Attendance] = {}
        self.stayed_in_room = False  # a second sitting was played without a fresh room
        self.began: list[str] = []
        self.notes: list[str] = []
        self._closed_on: set[MarkId] = set()  # a later dispute reopens its own mark and no other
        self._decided_before: dict[MarkId, Counted] = {}
        self._without_value: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
        for entry in entries:
            self.feed(entry)

    @property
    def players(self) -> list[Agent]:
        """The agents that have not failed the roll call."""
        absent = {handle for handle, one in self.attendance.items() if not one.present}
        return [agent for agent in self.opened.agents if agent.handle not in absent]

    @property
    def provisional(self) -> bool:
        return self.status != "finished" or any(self._awaits(mark) for mark in self.cards())

    def cards(self) -> list[Mark]:
        """The marks that are the judges' to decide."""
        return [mark for mark in self.marks.values() if self.is_card(mark)]

    def is_card(self, mark: Mark) -> bool:
        wanted = mark.judged or not mark.sure or mark.id in self.disputes
        return wanted and mark.id not in self.corrections and not self.why_unscored(mark)

    def why_unscored(self, mark: Mark) -> str:
        reasons = self._without_value.get((mark.event, mark.item, mark.part), {}).values()
        whole = self.unscored.get((mark.event, "")) or self.unscored.get((mark.event, mark.item))
        return whole or next(iter(reasons), "")

    def by_people(self, mark: Mark) -> list[float]:
        verdicts = self.verdicts.get(mark.id, {})
        return [verdicts[judge].value for judge in JUDGES if judge in verdicts]

    def count(self, mark: Mark) -> Counted:
        if why := self.why_unscored(mark):
            return Counted(mark, None, "unscored", note=why)
        if correction := self.corrections.get(mark.id):
            return Counted(mark, correction.value, "organiser", note=correction.reason)
        flag = self.marks.get(mark.id._replace(part=COPY))
        if flag and mark.part != COPY and self._is_copy(flag):
            return Counted(mark, min(0.0, mark.value or 0.0), "copy", note="Confirmed as a copy.")
        if not self.is_card(mark):
            return Counted(mark, mark.value, "machine")
        awaits = self._awaits(mark)
        if not awaits and (values := self.by_people(mark)):
            given = ", ".join(f"{value:g}" for value in sorted(values))
            return Counted(mark, statistics.median(values), "judges", note=f"Median of {given}.")
        if before := self._decided_before.get(mark.id):
            return Counted(mark, before.value, "judges", awaits, before.note)
        if model := self.verdicts.get(mark.id, {}).get(MODEL_JUDGE):
            return Counted(mark, model.value, "model", awaits, model.comment)
        return Counted(mark, mark.value, "rubric" if mark.judged else "machine", awaits)

    def feed(self, entry: Entry) -> None:
        match entry:
            case Mark():
                self.marks[entry.id] = entry
                reasons = self._without_value[entry.event, entry.item, entry.part]
                reasons.pop(entry.agent, None)
                if entry.value is None:
                    reasons[entry.agent] = entry.reason or "It could not be scored."
            case Verdict():
                self.verdicts[entry.id][entry.judge] = entry
            case Corrected():
                self.corrections[entry.id] = entry
            case Disputed():
                self.disputes[entry.id] = entry
                self._reopen(entry.id)
            case JudgeDeclared():
                self.declarations[entry.judge] = entry
            case JudgingClosed():
                self.judging_closed = True
                self._closed_on = set(self.marks)
            case Unscored():
                self.unscored[entry.event, entry.item] = entry.reason
            case _:
                self._follow_course(entry)

    def _follow_course(self, entry: Entry) -> None:
        match entry:
            case Opened():
                self.opened = entry
            case Attendance():
                self.attendance[entry.agent] = entry
            case Began() if entry.event in self.opened.events:
                self.began.append(entry.event)
            case Noted() if entry.text:
                self.notes.append(entry.text)
            case Reconvened():
                self.stayed_in_room = not entry.fresh
            case Finished():
                self.status = "finished"
            case Aborted():
                self.status = "aborted"
                self.notes.append(f"Aborted: {entry.reason}")

    def _reopen(self, mark_id: MarkId) -> None:
        """It is judged afresh, and keeps what was decided until it has been."""
        if (mark := self.marks.get(mark_id)) and (old := self.count(mark)).source == "judges":
            self._decided_before[mark_id] = old
        self.verdicts[mark_id] = {
            j: v for j, v in self.verdicts[mark_id].items() if j not in JUDGES
        }
        self._closed_on.discard(mark_id)
        self.judging_closed = False

    def _awaits(self, card: Mark) -> bool:
        is_closed = self.judging_closed or card.id in self._closed_on
        return not is_closed and len(self.by_people(card)) < len(JUDGES)

    def _is_copy(self, flag: Mark) -> bool:
        """Only people can confirm a copy."""
        counted = self.count(flag)
        return counted.source in ("judges", "organiser") and counted.value == 0
