"""The moments worth watching again: a tournament's highlights, and each agent's best and worst.

They are chosen from the marks, with the values that count now, so a verdict can change them. No
event is named here: each says which of its marks are `notable`, and which part is its answer.

A score sheet knows what was marked but not when anything was said. `Chronology` is fed the same
log and knows this. A moment's `t` is when the agent had finished the answer that was marked,
which is where the replay shows it: the link is `NUMBER#t=SECONDS`.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from arena.events.interface import Notable
from arena.events.marking import COPY
from arena.events.registry import EVENTS
from arena.events.sittings import SITTINGS
from arena.log.entries import (
    Adjourned,
    Delivery,
    Ended,
    Entry,
    Finished,
    Frozen,
    Mark,
    MarkId,
    Message,
    Opened,
    Paused,
)
from arena.scoring.grouping import grouped
from arena.scoring.results import standings_of
from arena.scoring.scoresheet import Scoresheet, Values
from arena.scoring.season import words
from arena.transcript import Transcript

MOST_HIGHLIGHTS = 5
MOST_OF_AN_AGENT = 3  # best moments, and as many worst
_MOST_BLUNDERS = 2
# A mark below this share of its full value can be a worst moment, and any other a best one.
_GOOD = 0.8
_ROUNDING = 1e-3


class Moment(Frozen):
    title: str
    text: str  # it can quote an agent
    agent: str  # the handle
    name: str
    event: str = ""
    t: float


class AgentMoments(NamedTuple):
    """The most striking comes first in each."""

    best: tuple[Moment, ...]
    worst: tuple[Moment, ...]


class Checkpoint(NamedTuple):
    """The end of an event or, where events overlap, of a sitting."""

    t: float
    after: str  # such as "the first sitting"
    marks: int  # how many had been given by then


class Chronology:
    """When each cue and each agent's message was posted, and when each event or sitting ended."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.checkpoints: list[Checkpoint] = []
        self._cues: dict[int, float] = {}  # the time, by entry
        self._messages: dict[int, tuple[str, float]] = {}  # the agent and the time, by entry
        self._pauses: list[float] = []
        self._marked: set[MarkId] = set()
        self._who: Transcript  # this and the next are set by the log's first entry
        self._two_sittings: bool
        for entry in entries:
            self.feed(entry)

    def feed(self, entry: Entry) -> None:
        match entry:
            case Message():
                if agent := self._who.agent_of(entry.author):
                    self._messages[entry.n] = agent, entry.t
            case Delivery(outcome="posted"):
                self._cues[entry.cue] = entry.t
            case Mark():
                self._marked.add(entry.id)
            case Paused():
                self._pauses.append(entry.t)
            case Opened():
                self._who = Transcript([entry])
                self._two_sittings = SITTINGS in entry.deal
            case Ended() if not self._two_sittings and entry.event in EVENTS:
                self._add_checkpoint(entry, f"the {words.title(entry.event)}")
            case Adjourned():
                self._add_checkpoint(entry, "the first sitting")
            case Finished() if self._two_sittings:
                self._add_checkpoint(entry, "the second sitting")

    def time_of(self, mark: Mark) -> float | None:
        """The agent's last message behind the mark or, if it kept silent, the last cue."""
        return max(self._replies(mark) or self._posted(mark), default=None)

    def seconds_taken(self, mark: Mark) -> float | None:
        """From the first cue to the agent's last message, unless the clock stopped in between."""
        cues, replies = self._posted(mark), self._replies(mark)
        if not cues or not replies or any(min(cues) <= t <= max(replies) for t in self._pauses):
            return None
        return max(0.0, max(replies) - min(cues))

    def _posted(self, mark: Mark) -> list[float]:
        return [self._cues[n] for n in mark.evidence if n in self._cues]

    def _replies(self, mark: Mark) -> list[float]:
        messages = (self._messages[n] for n in mark.evidence if n in self._messages)
        return [t for agent, t in messages if agent == mark.agent]

    def _add_checkpoint(self, entry: Entry, after: str) -> None:
        self.checkpoints.append(Checkpoint(entry.t, after, len(self._marked)))


def highlights(sheet: Scoresheet, chronology: Chronology) -> tuple[Moment, ...]:
    """A few moments of different kinds, in the order of play."""
    candidates = list(_candidates(sheet, chronology))
    chosen = [*_last_change_of_lead(sheet, chronology), *_quickest(candidates, chronology)]
    notable = [one for one in candidates if one.notable]
    blunders = [one for one in notable if one.value < 0]
    blunders.sort(key=lambda one: (EVENTS[one.mark.event].number, one.value, one.edge))
    chosen += _first_of_each((one.notable, one) for one in blunders)[:_MOST_BLUNDERS]
    # A feat that every agent managed is left out. Agents with the fewest highlights go first.
    feats = [one for one in notable if one.value > 0 and one.edge > _ROUNDING]
    while feats and len(chosen) < MOST_HIGHLIGHTS:
        shown = Counter(moment.agent for moment in chosen)
        feat = min(feats, key=lambda one: (shown[one.mark.agent], -one.edge / one.mark.out_of))
        chosen.append(feat.moment())
        feats = [one for one in feats if one.notable != feat.notable]
    return tuple(sorted(chosen, key=lambda moment: moment.t))


def best_and_worst(sheet: Scoresheet, chronology: Chronology) -> dict[str, AgentMoments]:
    """By handle: the marks on which each agent gained most on its rivals, and lost most to them."""
    by_agent = grouped((one.mark.agent, one) for one in _candidates(sheet, chronology))
    moments = {}
    for agent in sheet.players:
        own = by_agent[agent.handle]
        best = [one for one in own if one.value >= _GOOD * one.mark.out_of > 0]
        worst = [one for one in own if one.value < _GOOD * one.mark.out_of]
        best.sort(key=lambda one: (-one.edge, -one.value))
        worst.sort(key=lambda one: (one.edge, one.value - one.mark.out_of))
        moments[agent.handle] = AgentMoments(_one_for_each_event(best), _one_for_each_event(worst))
    return moments


@dataclass(frozen=True, slots=True)
class _Candidate:
    mark: Mark
    name: str
    value: float
    edge: float  # the value less the mean of the rivals' values for the same item and part
    t: float
    notable: Notable | None
    is_right_answer: bool

    def moment(self, title: str = "", text: str = "") -> Moment:
        mark = self.mark
        worth = f"{round(self.value, 2):g} of {round(mark.out_of, 2):g}"
        # The automatic reason would mislead if people have changed the value.
        reason = mark.reason if self.value == mark.value else f"On review it counts {worth}."
        plain = f"{mark.part.replace('_', ' ').capitalize()}: {worth}"
        return Moment(
            title=title or (self.notable.title if self.notable else plain),
            text=text or reason,
            agent=mark.agent,
            name=self.name,
            event=mark.event,
            t=_for_link(self.t),
        )


def _candidates(sheet: Scoresheet, chronology: Chronology) -> Iterator[_Candidate]:
    names = {agent.handle: agent.name for agent in sheet.players}
    by_item = grouped(
        ((mark.event, mark.item, mark.part), (mark, value + 0.0))
        for mark in sheet.marks.values()
        if mark.part != COPY and mark.agent in names
        if (value := sheet.count(mark).value) is not None
    )
    for (name, _, part), marks in by_item.items():
        event, _ = sheet.event_and_deal(name)
        total, rivals = sum(value for _, value in marks), len(marks) - 1
        for mark, value in marks:
            if (t := chronology.time_of(mark)) is None:
                continue
            is_full = value + _ROUNDING >= mark.out_of > 0
            when = "full" if is_full else "negative" if value < 0 else ""
            yield _Candidate(
                mark=mark,
                name=names[mark.agent],
                value=value,
                edge=round(value - (total - value) / rivals, 6) if rivals else 0.0,
                t=t,
                notable=next((n for n in event.notable if (n.part, n.when) == (part, when)), None),
                is_right_answer=is_full and part == event.answer_part,
            )


def _quickest(candidates: Sequence[_Candidate], chronology: Chronology) -> Iterator[Moment]:
    timed = [
        (seconds, one)
        for one in candidates
        if one.is_right_answer and (seconds := chronology.seconds_taken(one.mark)) is not None
    ]
    if timed:
        seconds, one = min(timed, key=lambda pair: pair[0])
        yield one.moment("The quickest right answer", f"Right after {seconds:.1f} seconds.")


def _last_change_of_lead(sheet: Scoresheet, chronology: Chronology) -> list[Moment]:
    """The last checkpoint at which the leader changed.

    Between checkpoints some agents have been marked on more items than others.
    """
    values, leader, changes = sheet.values(), None, []
    for checkpoint in chronology.checkpoints:
        marks = dict(islice(values.marks.items(), checkpoint.marks))
        standings = standings_of(sheet, Values(marks, values.events))
        if len(standings) < 2 or standings[0].total == standings[1].total:
            continue
        first = standings[0]
        if leader and leader.agent != first.agent:
            passed = next(one for one in standings if one.agent == leader.agent)
            text = (
                f"Passes {passed.name} in {checkpoint.after}, "
                f"with {first.total:.1f} points to {passed.total:.1f}."
            )
            t = _for_link(checkpoint.t)
            changes.append(
                Moment(title="A change of lead", text=text, agent=first.agent, name=first.name, t=t)
            )
        leader = first
    return changes[-1:]


def _one_for_each_event(ordered: Iterable[_Candidate]) -> tuple[Moment, ...]:
    return _first_of_each((one.mark.event, one) for one in ordered)[:MOST_OF_AN_AGENT]


def _first_of_each(by_kind: Iterable[tuple[object, _Candidate]]) -> tuple[Moment, ...]:
    return tuple(some[0].moment() for some in grouped(by_kind).values())


def _for_link(t: float) -> float:
    """Rounded up to a millisecond, so that the replay at this time already shows the message."""
    return math.ceil(round(t * 1000, 6)) / 1000
