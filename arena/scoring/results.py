"""Standings and everything that must be said beside them. Their JSON is a stable format."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ConfigDict, Field

from arena.events.copies import COPY
from arena.events.registry import EVENTS, event_and_deal
from arena.log.entries import Agent, Frozen, Mark, Purpose
from arena.scoring.agreement import Judging, judging_of
from arena.scoring.sheet import Sheet, Status

TIEBREAKS = ("mirage", "syllogism")
OUTSIDE_SUBTOTAL = "silent"


class EventResult(Frozen):
    """An event may add facts of its own, such as the Silent Game's `raw`."""

    model_config = ConfigDict(extra="allow")

    points: float
    parts: dict[str, float]


class Standing(Frozen):
    rank: int = 0
    agent: str
    name: str
    total: float
    subtotal: float  # of events 1 to 5
    events: dict[str, EventResult]
    # What the marks say in plain words, for the events that can tell.
    findings: dict[str, str] = Field(default={}, exclude_if=lambda findings: not findings)


class Results(Frozen):
    tournament: int
    pack: str
    seed: int | None  # sealed until play is over
    provisional: bool
    exhibition: bool
    status: Status
    purpose: Purpose
    events: tuple[str, ...]  # those that count so far, in the usual order
    out_of: int
    standings: tuple[Standing, ...]
    absent: tuple[str, ...]
    unscored: tuple[str, ...]
    warnings: tuple[str, ...]
    judging: Judging


class Scorer:
    """Keeps the deal parsed, for callers that ask again after every mark."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._deals: dict[str, Any] = {}

    def standings(self) -> tuple[Standing, ...]:
        sheet = self._sheet
        marks: dict[tuple[str, str], list[Mark]] = defaultdict(list)
        for mark in sheet.marks.values():
            if mark.part != COPY:
                value = sheet.count(mark).value
                counted = mark if value == mark.value else mark.model_copy(update={"value": value})
                marks[mark.agent, mark.event].append(counted)
        events = [e for e in EVENTS if e in sheet.began and (e, "") not in sheet.unscored]
        return _ranked([self._standing(agent, events, marks) for agent in sheet.players])

    def results(self, tournament: int) -> Results:
        sheet, standings = self._sheet, self.standings()
        events = tuple(e for e in EVENTS if any(e in one.events for one in standings))
        judging = judging_of(sheet)
        return Results(
            tournament=tournament,
            pack=sheet.opened.pack,
            seed=None if sheet.status == "unfinished" else int(sheet.opened.seed),
            provisional=sheet.provisional,
            exhibition=sheet.opened.exhibition or sheet.stayed_in_room,
            status=sheet.status,
            purpose=sheet.opened.purpose,
            events=events,
            out_of=100 * len(events),
            standings=standings,
            absent=tuple(handle for handle, one in sheet.attendance.items() if not one.present),
            unscored=_unscored(sheet),
            warnings=(*sheet.notes, *_bias(sheet, standings), *_about_judging(sheet, judging)),
            judging=judging,
        )

    def _standing(
        self, agent: Agent, events: Sequence[str], marks: Mapping[tuple[str, str], list[Mark]]
    ) -> Standing:
        results = {}
        findings: dict[str, str] = {}
        for name in events:
            if name not in self._deals:
                self._deals[name] = event_and_deal(self._sheet.opened.deal, name)
            event, deal = self._deals[name]
            tally = event.tally(deal, marks[agent.handle, name])
            if tally.out_of > 1e-9:
                findings |= {name: tally.finding} if tally.finding else {}
                parts = {part: 100 * value / tally.out_of for part, value in tally.parts.items()}
                results[name] = EventResult(
                    points=round(min(100.0, max(0.0, sum(parts.values()))), 2),
                    parts={part: round(value, 2) + 0.0 for part, value in parts.items()},
                    **tally.facts,
                )
        return Standing(
            agent=agent.handle,
            name=agent.name,
            total=round(sum(one.points for one in results.values()), 1),
            subtotal=round(sum(r.points for e, r in results.items() if e != OUTSIDE_SUBTOTAL), 1),
            events=results,
            findings=findings,
        )


def results_of(tournament: int, sheet: Sheet) -> Results:
    return Scorer(sheet).results(tournament)


def _ranked(standings: Sequence[Standing]) -> tuple[Standing, ...]:
    def merit(one: Standing) -> tuple[float, ...]:
        breaks = (round(one.events[e].points, 1) if e in one.events else 0.0 for e in TIEBREAKS)
        return one.total, *breaks

    ordered = sorted(standings, key=merit, reverse=True)
    merits = [merit(one) for one in ordered]
    return tuple(one.model_copy(update={"rank": merits.index(merit(one)) + 1}) for one in ordered)


def _unscored(sheet: Sheet) -> tuple[str, ...]:
    lines = [
        f"{event} {item}".strip() + f": {why}" for (event, item), why in sheet.unscored.items()
    ]
    lines += (
        f"{mark.event} {mark.item} ({mark.part}): {mark.reason}"
        for mark in sheet.marks.values()
        if mark.value is None
    )
    return tuple(dict.fromkeys(lines))


def _bias(sheet: Sheet, standings: Sequence[Standing]) -> list[str]:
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


def _about_judging(sheet: Sheet, judging: Judging) -> list[str]:
    warnings = []
    if not judging.blind:
        warnings.append("Judging was not blind: a judge watched play or owns an agent.")
    if not sheet.provisional and (short := sum(len(sheet.by_people(c)) < 3 for c in sheet.cards())):
        warnings.append(
            f"Judging was closed with fewer than three verdicts on {short} of {judging.cards} "
            "cards. A card with none keeps its automatic value."
        )
    warnings += (
        f"The organiser set {one.agent}'s {one.event} {one.item} ({one.part}) to {one.value:g}: "
        f"{one.reason}"
        for one in sheet.corrections.values()
    )
    return warnings
