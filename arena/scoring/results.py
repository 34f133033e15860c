"""Standings and everything that must be said beside them. Their JSON is a stable format."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import ConfigDict, Field

from arena.events.faults import faults_of
from arena.events.interface import Event
from arena.events.marking import COPY
from arena.events.registry import EVENTS, check_known, event_and_deal
from arena.events.sittings import SITTINGS
from arena.log.entries import Agent, Frozen, Mark, Purpose
from arena.scoring.agreement import Judging, judging_of
from arena.scoring.changes import Change, State
from arena.scoring.scoresheet import Amendment, Scoresheet, Status, Values

TIEBREAKS = sorted((e for e in EVENTS if EVENTS[e].tie_break), key=lambda e: EVENTS[e].tie_break)


class EventResult(Frozen):
    """An event may add facts of its own, such as `raw`, its points before scaling."""

    model_config = ConfigDict(extra="allow")

    points: float
    parts: dict[str, float]


class Standing(Frozen):
    rank: int = 0
    agent: str
    name: str
    total: float
    subtotal: float  # of the events that are `in_subtotal`
    events: dict[str, EventResult]
    # What the marks say in plain words, for the events that can tell.
    findings: dict[str, str] = Field(default={}, exclude_if=lambda findings: not findings)


class Results(Frozen):
    tournament: int
    pack: str
    seed: int | None  # sealed until play is over
    seed_text: str | None  # the same, for JSON readers that round 128 bits
    provisional: bool
    exhibition: bool
    status: Status
    purpose: Purpose
    events: tuple[str, ...]  # those that count so far, in the usual order
    out_of: int
    standings: tuple[Standing, ...]
    absent: tuple[str, ...]
    unscored: tuple[str, ...]
    warnings: tuple[str, ...]  # they end with a line for each change
    judging: Judging
    changes: tuple[Change, ...]
    digest: str | None  # of the log, unless it has grown since, as it does while judges work

    @property
    def other_warnings(self) -> tuple[str, ...]:
        """The warnings without those about changes, for a page that lists the changes itself."""
        return self.warnings[: len(self.warnings) - len(self.changes)]


class Scorer:
    """Keeps the deal parsed, for callers that ask again after every mark."""

    def __init__(self, sheet: Scoresheet) -> None:
        self._sheet = sheet
        self._deals: dict[str, Any] = {}

    def standings(self, values: Values | None = None) -> tuple[Standing, ...]:
        """The standings from `values`, or by default from the values that count now."""
        sheet = self._sheet
        values = values or sheet.values()
        marks: dict[tuple[str, str], list[Mark]] = defaultdict(list)
        for mark in values.marks.values():
            marks[mark.agent, mark.event].append(mark)
        check_known(sheet.opened.events)
        events = [event for event in EVENTS if event in values.events]
        return _ranked([self._standing(agent, events, marks) for agent in sheet.players])

    def results(self, tournament: int) -> Results:
        sheet, standings = self._sheet, self.standings()
        events = tuple(e for e in EVENTS if any(e in one.events for one in standings))
        judging, changes = judging_of(sheet), self._changes()
        seed = None if sheet.status == "unfinished" else sheet.opened.seed
        return Results(
            tournament=tournament,
            pack=sheet.opened.pack,
            seed=None if seed is None else int(seed),
            seed_text=seed,
            provisional=sheet.provisional,
            exhibition=sheet.exhibition,
            status=sheet.status,
            purpose=sheet.opened.purpose,
            events=events,
            out_of=100 * len(events),
            standings=standings,
            absent=tuple(handle for handle, one in sheet.attendance.items() if not one.present),
            unscored=_unscored(sheet),
            warnings=(
                *sheet.notes,
                *_bias(sheet, standings),
                *_too_easy(sheet, standings),
                *_about_judging(sheet, judging),
                *(change.line() for change in changes),
            ),
            judging=judging,
            changes=changes,
            digest=sheet.digest,
        )

    def _changes(self) -> tuple[Change, ...]:
        """The changes after play, each with how far its own entries moved the totals."""
        sheet = self._sheet
        if not sheet.turns:
            return ()
        moments = [*(values for _, values in sheet.turns), sheet.values()]
        totals = [{one.agent: one.total for one in self.standings(values)} for values in moments]
        turns_of: dict[Amendment | None, list[int]] = defaultdict(list)
        for turn, (amendment, _) in enumerate(sheet.turns):
            turns_of[amendment].append(turn)
        changes = []
        for amendment in sheet.amendments:
            turns = turns_of[amendment]
            old, new = (moments[n].marks.get(amendment.about) for n in (turns[0], turns[-1] + 1))
            moves = {
                agent: round(sum(totals[n + 1][agent] - totals[n][agent] for n in turns), 1)
                for agent in totals[-1]
            }
            if amendment.kind != "verdict" or old != new:
                change = Change(
                    kind=amendment.kind,
                    by=amendment.by,
                    reason=amendment.reason,
                    **amendment.about._asdict(),
                    after_final=amendment.after_final,
                    state=_state(sheet, amendment),
                    old=old.value if old else None,
                    new=new.value if new else None,
                    totals={agent: points for agent, points in moves.items() if points},
                )
                changes.append(change)
        return tuple(changes)

    def _standing(
        self, agent: Agent, events: Sequence[str], marks: Mapping[tuple[str, str], list[Mark]]
    ) -> Standing:
        results: dict[str, EventResult] = {}
        findings: dict[str, str] = {}
        for name in events:
            if name not in self._deals:
                self._deals[name] = event_and_deal(self._sheet.opened.deal, name)
            event, deal = self._deals[name]
            result, finding = event_result(event, deal, marks[agent.handle, name])
            results |= {name: result} if result else {}
            findings |= {name: finding} if finding else {}
        return Standing(
            agent=agent.handle,
            name=agent.name,
            total=round(sum(one.points for one in results.values()), 1),
            subtotal=round(sum(r.points for e, r in results.items() if EVENTS[e].in_subtotal), 1),
            events=results,
            findings=findings,
        )


def event_result(
    event: Event[Any, Any], deal: Frozen, marks: Iterable[Mark]
) -> tuple[EventResult | None, str]:
    """One agent's points out of 100 and its finding, from its marks with the values that count.

    There is no result if all of the event is unscored.
    """
    with faults_of(event):
        tally = event.tally(deal, [mark for mark in marks if mark.part != COPY])
        if tally.out_of <= 1e-9:
            return None, ""
        parts = {part: 100 * value / tally.out_of for part, value in tally.parts.items()}
        result = EventResult(
            points=round(min(100.0, max(0.0, sum(parts.values()))), 2),
            parts={part: round(value, 2) + 0.0 for part, value in parts.items()},
            **tally.facts,
        )
    return result, tally.finding


def results_of(tournament: int, sheet: Scoresheet) -> Results:
    return Scorer(sheet).results(tournament)


def _state(sheet: Scoresheet, amendment: Amendment) -> State:
    if amendment.kind != "dispute" or amendment.decided:
        return "done"
    return "waiting" if sheet.is_waiting(amendment) else "overtaken"


def _ranked(standings: Sequence[Standing]) -> tuple[Standing, ...]:
    def merit(one: Standing) -> tuple[float, ...]:
        breaks = (round(one.events[e].points, 1) if e in one.events else 0.0 for e in TIEBREAKS)
        return one.total, *breaks

    ordered = sorted(standings, key=merit, reverse=True)
    merits = [merit(one) for one in ordered]
    return tuple(one.model_copy(update={"rank": merits.index(merit(one)) + 1}) for one in ordered)


def _unscored(sheet: Scoresheet) -> tuple[str, ...]:
    lines = [
        f"{event} {item}".strip() + f": {why}" for (event, item), why in sheet.unscored.items()
    ]
    lines += (
        f"{mark.event} {mark.item} ({mark.part}): {mark.reason}"
        for mark in sheet.marks.values()
        if mark.value is None
    )
    return tuple(dict.fromkeys(lines))


def _bias(sheet: Scoresheet, standings: Sequence[Standing]) -> list[str]:
    if sheet.status != "finished" or len(standings) < 2 or len(standings[0].events) < 2:
        return []
    first, *others = standings
    swept = all(
        result.points > other.events[event].points
        for event, result in first.events.items()
        for other in others
        if event in other.events
    )
    warning = f"{first.agent} won every event, so the events may be biased towards its design."
    return [warning] if swept else []


def _too_easy(sheet: Scoresheet, standings: Sequence[Standing]) -> list[str]:
    opened = sheet.opened
    strong = sum(one.total > 90 * len(one.events) for one in standings)
    if sheet.status != "finished" or not opened.own_questions or SITTINGS in opened.deal:
        return []
    advice = f"{strong} agents scored over 90%. The pack masters tells strong agents apart better."
    return [advice] if strong > 1 else []


def _about_judging(sheet: Scoresheet, judging: Judging) -> list[str]:
    warnings = []
    if not judging.blind:
        warnings.append("Judging was not blind: a judge watched play or owns an agent.")
    if not sheet.provisional and (short := sum(len(sheet.by_people(c)) < 3 for c in sheet.cards())):
        warnings.append(
            f"Judging was closed with fewer than three verdicts on {short} of {judging.cards} "
            "cards. A card with none keeps its automatic value."
        )
    return warnings
