"""The score sheet, which keeps the latest marks and verdicts and never reads a reply.

A mark counts with the organiser's value if there is one, and otherwise with the judges' median, the
model judge's verdict or its own value. The result is final once no card waits for a verdict. From
then on a card takes verdicts only if a dispute or a rescore has opened it again.

Each dispute, correction, void and rescore is kept as an `Amendment`. Whenever the log turns from
one amendment's entries to another's, the sheet keeps the values as they stood, so the results can
say how far each amendment moved each total.
"""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from arena.events.interface import Event
from arena.events.marking import COPY
from arena.events.registry import event_and_deal
from arena.log.entries import (
    MODEL_JUDGE,
    Aborted,
    Adjourned,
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
    Message,
    Noted,
    Opened,
    Reconvened,
    Sealed,
    Unscored,
    Verdict,
)
from arena.log.seals import POSTING

JUDGES = ("1", "2", "3")
ORGANISER = "the organiser"
RESCORING = "rescoring"  # who disputes a mark that a rescore hands to the judges
# A void and a rescore are recognised by these first words of their entries' texts.
VOIDED = "Voided by the organiser: "
RESCORED = "Rescored: "

Source = Literal["machine", "rubric", "model", "judges", "organiser", "copy", "unscored"]
Status = Literal["unfinished", "finished", "aborted"]
# "verdict" is found only in logs of format 1, whose judges could still change a final result.
Kind = Literal["dispute", "correction", "void", "rescore", "verdict"]
# A dispute is overtaken by a correction, a void or another dispute that comes before its verdicts.
State = Literal["waiting", "overtaken", "done"]


class Counted(NamedTuple):
    """The value with which a mark counts, and who decided it."""

    mark: Mark
    value: float | None
    source: Source
    provisional: bool = False
    note: str = ""

    def as_mark(self) -> Mark:
        is_unchanged = self.value == self.mark.value
        return self.mark if is_unchanged else self.mark.model_copy(update={"value": self.value})


@dataclass(eq=False)
class Amendment:
    kind: Kind
    by: str
    reason: str
    about: MarkId  # its fields are empty where the amendment names nothing
    after_final: bool
    decided: bool = False  # for a dispute: by three verdicts, or by the closing of the judging


class Values(NamedTuple):
    """All that standings are made of, at one moment."""

    marks: dict[MarkId, Mark]  # each with the value that counts
    events: list[str]  # those that count


def agents_with_ids(entries: Sequence[Entry]) -> list[Agent]:
    """A tournament's agents. One that had no id on the roster gets that of its first message."""
    seen = {e.author.handle: e.author.id for e in reversed(entries) if isinstance(e, Message)}
    agents = Scoresheet(entries[:1]).opened.agents
    return [one.model_copy(update={"id": one.id or seen.get(one.handle, "")}) for one in agents]


class Scoresheet:
    opened: Opened

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.status: Status = "unfinished"
        self.marks: dict[MarkId, Mark] = {}
        self.verdicts: dict[MarkId, dict[str, Verdict]] = defaultdict(dict)
        self.corrections: dict[MarkId, Corrected] = {}
        self.disputes: dict[MarkId, list[Disputed]] = {}
        self.disputed_values: dict[MarkId, float] = {}  # what each was worth when it was disputed
        self.amendments: list[Amendment] = []
        # A turn is a run of entries that belong to one amendment, or to none. Each is kept with
        # the values as they stood before it.
        self.turns: list[tuple[Amendment | None, Values]] = []
        self.has_been_final = False
        self.digest: str | None = None  # of the log, unless more has happened since it was sealed
        self.declarations: dict[str, JudgeDeclared] = {}
        self.judging_closed = False
        self.unscored: dict[tuple[str, str], str] = {}  # reasons, by event and item
        self.attendance: dict[str, Attendance] = {}
        self.adjourned: Adjourned | None = None
        self.reconvened: Reconvened | None = None
        self.began: list[str] = []
        self._notes: list[Noted] = []
        self._reopened_by: dict[MarkId, Amendment] = {}  # since the result was last final
        self._last_rescore: Amendment | None = None
        self._within_rescore = False
        self._closed_on: set[MarkId] = set()  # the marks that a closing of the judging covers
        self._decided_before: dict[MarkId, Counted] = {}  # the judges' value before a dispute
        # By event, item and part, and then by agent: why a mark has no value.
        self._without_value: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
        self._deals: dict[str, tuple[Event[Any, Any], Any]] = {}
        for entry in entries:
            self.feed(entry)

    @property
    def exhibition(self) -> bool:
        """A second sitting without a fresh room does not test memory, so it is no real contest."""
        return self.opened.exhibition or bool(self.reconvened and not self.reconvened.fresh)

    @property
    def absent(self) -> list[str]:
        """The handles of the agents that failed the roll call."""
        return [handle for handle, one in self.attendance.items() if not one.present]

    @property
    def players(self) -> list[Agent]:
        absent = self.absent
        return [agent for agent in self.opened.agents if agent.handle not in absent]

    @property
    def scored_events(self) -> list[str]:
        """Those that have begun, and have not been left unscored as a whole."""
        return [event for event in self.began if (event, "") not in self.unscored]

    @property
    def provisional(self) -> bool:
        marks = self.marks.values()
        return self.status != "finished" or any(self.is_card(m) and self._awaits(m) for m in marks)

    @property
    def is_secret(self) -> bool:
        """Results are secret during play, and until they are final if the files are held back."""
        return self.status == "unfinished" or (self.opened.hold_files and self.provisional)

    @property
    def notes(self) -> list[str]:
        return [note.text for note in self._notes]

    def event_and_deal(self, name: str) -> tuple[Event[Any, Any], Any]:
        """The deal is parsed once, since live standings are worked out again after every mark."""
        if name not in self._deals:
            self._deals[name] = event_and_deal(self.opened.deal, name)
        return self._deals[name]

    def values(self) -> Values:
        marks = {mark_id: self.count(mark).as_mark() for mark_id, mark in self.marks.items()}
        return Values(marks, self.scored_events)

    def cards(self) -> list[Mark]:
        """The marks that are the judges' to decide."""
        return [mark for mark in self.marks.values() if self.is_card(mark)]

    def is_card(self, mark: Mark) -> bool:
        if mark.part == COPY and mark.sure:
            return False  # a flag that a rescore has withdrawn
        wanted = mark.judged or not mark.sure or mark.id in self.disputes
        return wanted and mark.id not in self.corrections and not self.why_unscored(mark)

    def takes_verdicts(self, mark_id: MarkId) -> bool:
        mark = self.marks.get(mark_id)
        if mark is None or not self.is_card(mark):
            return False
        return not self.has_been_final or mark_id in self._reopened_by or self._awaits(mark)

    def hearing(self, mark_id: MarkId) -> int:
        """How often the mark has been handed back to the judges."""
        return len(self.disputes.get(mark_id, ()))

    def state_of(self, amendment: Amendment) -> State:
        if amendment.kind != "dispute" or amendment.decided:
            return "done"
        is_latest = self._reopened_by.get(amendment.about) is amendment
        return "waiting" if is_latest and self.takes_verdicts(amendment.about) else "overtaken"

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
        flag = self.marks.get(MarkId(mark.event, mark.item, mark.agent, COPY))
        if flag and mark.part != COPY and self._is_copy(flag):
            return Counted(mark, min(0.0, mark.value or 0.0), "copy", note="Confirmed as a copy.")
        return self._count_as_judged(mark)

    def _count_as_judged(self, mark: Mark) -> Counted:
        """Without regard to voids, corrections and copies."""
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
        if self.digest and not isinstance(entry, POSTING):
            self.digest = None
        match entry:
            case Mark():
                self._take_mark(entry)
            case Verdict():
                self._take_verdict(entry)
            case Corrected():
                self._amend("correction", ORGANISER, entry.reason, entry.id)
                self.corrections[entry.id] = entry
                self._note_if_final()
            case Disputed():
                self._take_dispute(entry)
            case JudgeDeclared():
                self.declarations[entry.judge] = entry
            case JudgingClosed():
                self._close_judging()
            case Unscored():
                if self.status != "unfinished":
                    about = MarkId(entry.event, entry.item, "", "")
                    self._amend("void", ORGANISER, entry.reason.removeprefix(VOIDED), about)
                self.unscored[entry.event, entry.item] = entry.reason
                self._note_if_final()
            case Noted():
                self._take_note(entry)
            case _:
                self._take_progress(entry)

    def _take_progress(self, entry: Entry) -> None:
        match entry:
            case Opened():
                self.opened = entry
            case Attendance():
                self.attendance[entry.agent] = entry
            case Began() if entry.event in self.opened.events:
                self.began.append(entry.event)
            case Adjourned():
                self.adjourned = entry
            case Reconvened():
                self.reconvened = entry
            case Sealed() if entry.holds:
                self.digest = entry.digest
            case Finished():
                self.status = "finished"
                self._note_if_final()
            case Aborted():
                self.status = "aborted"
                self._notes.append(Noted(topic="aborted", text=f"Aborted: {entry.reason}"))

    def _take_mark(self, mark: Mark) -> None:
        """After play, marks come only from a rescore, whose last entry is a note."""
        if self.status != "unfinished" and not self._within_rescore:
            self._last_rescore = self._amend("rescore", ORGANISER, "", MarkId("", "", "", ""))
            self._within_rescore = True
        self.marks[mark.id] = mark
        reasons = self._without_value[mark.event, mark.item, mark.part]
        reasons.pop(mark.agent, None)
        if mark.value is None:
            reasons[mark.agent] = mark.reason or "It could not be scored."

    def _take_note(self, note: Noted) -> None:
        """A note without text withdraws the earlier ones on its topic."""
        if note.topic == "rescored" and self._last_rescore:
            self._last_rescore.reason = note.text.removeprefix(RESCORED)
            self._within_rescore = False
            self._note_if_final()
        elif note.text:
            self._notes.append(note)
        else:
            self._notes = [n for n in self._notes if (n.topic, n.agent) != (note.topic, note.agent)]

    def _take_verdict(self, verdict: Verdict) -> None:
        mark_id = verdict.id
        if not self.has_been_final or self.takes_verdicts(mark_id):
            self._start_turn(self._what_opened(mark_id))
        elif self.opened.format == 1:  # such a verdict counted then, so it is shown as a change
            self._amend("verdict", f"judge {verdict.judge}", verdict.comment, mark_id)
        else:
            return  # the result became final just before this verdict was stored
        self.verdicts[mark_id][verdict.judge] = verdict
        if (mark := self.marks.get(mark_id)) and not self._awaits(mark):
            if amendment := self._reopened_by.get(mark_id):
                amendment.decided = True
            self._note_if_final()

    def _take_dispute(self, dispute: Disputed) -> None:
        """Hand a mark back to the judges. It keeps its present value until they have decided."""
        mark_id, mark = dispute.id, self.marks.get(dispute.id)
        if dispute.by == RESCORING and self._within_rescore and self._last_rescore:
            self._reopened_by[mark_id] = self._last_rescore
        else:
            self._reopened_by[mark_id] = self._amend("dispute", dispute.by, dispute.reason, mark_id)
            if mark and (value := self._count_as_judged(mark).value) is not None:
                self.disputed_values[mark_id] = value
        self.disputes.setdefault(mark_id, []).append(dispute)
        if mark and (old := self.count(mark)).source == "judges":
            self._decided_before[mark_id] = old
        self.verdicts[mark_id] = {
            j: v for j, v in self.verdicts[mark_id].items() if j not in JUDGES
        }
        self._closed_on.discard(mark_id)
        self.judging_closed = False

    def _close_judging(self) -> None:
        """Close the open cards one by one, so that each counts for the amendment that opened it."""
        for card in self.cards():
            if self._awaits(card):
                amendment = self._what_opened(card.id)
                self._start_turn(amendment)
                self._closed_on.add(card.id)
                if amendment:
                    amendment.decided = True
        self.judging_closed = True
        self._closed_on = set(self.marks)
        self._note_if_final()

    def _what_opened(self, mark_id: MarkId) -> Amendment | None:
        """In a result that has been final, a card that nobody disputed comes from a rescore."""
        if self.has_been_final and self._last_rescore:
            self._reopened_by.setdefault(mark_id, self._last_rescore)
        return self._reopened_by.get(mark_id)

    def _amend(self, kind: Kind, by: str, reason: str, about: MarkId) -> Amendment:
        amendment = Amendment(kind, by, reason, about, self.has_been_final)
        self.amendments.append(amendment)
        self._within_rescore = False
        self._start_turn(amendment)
        return amendment

    def _start_turn(self, amendment: Amendment | None) -> None:
        if amendment is not (self.turns[-1][0] if self.turns else None):
            self.turns.append((amendment, self.values()))

    def _note_if_final(self) -> None:
        if not self.provisional:
            self.has_been_final = True
            self._reopened_by.clear()

    def _awaits(self, card: Mark) -> bool:
        is_closed = self.judging_closed or card.id in self._closed_on
        return not is_closed and len(self.by_people(card)) < len(JUDGES)

    def _is_copy(self, flag: Mark) -> bool:
        """Only people can confirm a copy."""
        counted = self.count(flag)
        return counted.source in ("judges", "organiser") and counted.value == 0
