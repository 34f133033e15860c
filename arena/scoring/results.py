"""The standings, and everything that must be said beside them. Their JSON is a stable format.

`standings_of` adds up a score sheet's values, through each event's own `tally`. `results_of` adds
the warnings, the state of the judging and the changes that were made after play. How far a change
moved the totals is found by working out the standings before and after it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from pydantic import ConfigDict, Field

from arena.events.faults import faults_of
from arena.events.marking import COPY
from arena.events.registry import EVENTS, check_known
from arena.events.sittings import SITTINGS
from arena.log.entries import Agent, Frozen, Mark, Purpose
from arena.scoring.agreement import Judging, judging_of
from arena.scoring.grouping import grouped
from arena.scoring.scoresheet import Kind, Scoresheet, State, Status, Values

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


_VERBS = {
    "dispute": "disputed",
    "correction": "set",
    "void": "voided",
    "rescore": "rescored",
    "verdict": "gave a late verdict on",
}


class Change(Frozen):
    """A void names no agent or part, and a rescore names nothing at all."""

    kind: Kind
    by: str
    reason: str
    event: str = ""
    item: str = ""
    agent: str = ""
    part: str = ""
    after_final: bool = False  # the result had been final before it
    state: State = "done"
    old: float | None = None  # the value of the one mark that it names
    new: float | None = None
    totals: dict[str, float] = Field(default={})  # how far each agent's total moved, if it did

    def line(self, quote: Callable[[str], str] = str) -> str:
        """`quote` is applied to the reason, which may be anyone's words."""
        when = "After the result was final, " if self.after_final else ""
        by = self.by if when else self.by[:1].upper() + self.by[1:]
        reason = quote(self.reason) if self.reason else "no reason was given"
        stop = "" if reason.rstrip("”").endswith((".", "!", "?")) else "."
        moves = ", ".join(f"{agent} {points:+.1f}" for agent, points in self.totals.items())
        totals = f"Totals: {moves}." if moves else "No total changed." * (self.state == "done")
        sentences = f"{when}{by} {_VERBS[self.kind]} {self._subject()}: {reason}{stop}"
        return " ".join(filter(None, (sentences, self._outcome(), totals)))

    def _subject(self) -> str:
        if not self.agent:
            return f"{self.event} {self.item}".strip() or "the tournament"
        mark = f"{self.agent}'s {self.event} {self.item} ({self.part})"
        return f"{mark} to {_figure(self.new)}" if self.kind == "correction" else mark

    def _outcome(self) -> str:
        if self.state == "waiting":
            return "It waits for the judges."
        if self.state == "overtaken":
            return "A later change came before the judges had decided."
        if not self.agent:
            return ""
        if self.kind == "correction":
            return f"It was {_figure(self.old)}."
        if self.old == self.new:
            return f"The mark stands at {_figure(self.new)}."
        return f"The mark went from {_figure(self.old)} to {_figure(self.new)}."


def _figure(value: float | None) -> str:
    return "unscored" if value is None else f"{round(value, 2) + 0.0:g}"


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


def results_of(tournament: int, sheet: Scoresheet) -> Results:
    standings = standings_of(sheet)
    events = tuple(e for e in EVENTS if any(e in one.events for one in standings))
    judging, changes = judging_of(sheet), tuple(_changes(sheet))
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
        absent=sheet.absent,
        unscored=_unscored(sheet),
        warnings=(
            *sheet.notes,
            *(_about_scores(sheet, standings) if sheet.status == "finished" else ()),
            *_about_judging(sheet, judging),
            *(change.line() for change in changes),
        ),
        judging=judging,
        changes=changes,
        digest=sheet.digest,
    )


def standings_of(sheet: Scoresheet, values: Values | None = None) -> tuple[Standing, ...]:
    """The standings from `values`, or by default from the values that count now."""
    values = values or sheet.values()
    check_known(sheet.opened.events)
    marks = grouped(((mark.agent, mark.event), mark) for mark in values.marks.values())
    events = [event for event in EVENTS if event in values.events]
    standings = [
        _standing(sheet, agent, {event: marks[agent.handle, event] for event in events})
        for agent in sheet.players
    ]
    standings.sort(key=_merit, reverse=True)
    merits = [_merit(one) for one in standings]
    return tuple(s.model_copy(update={"rank": merits.index(_merit(s)) + 1}) for s in standings)


def _standing(sheet: Scoresheet, agent: Agent, marks: Mapping[str, list[Mark]]) -> Standing:
    found = {event: event_result(sheet, event, some) for event, some in marks.items()}
    results = {event: result for event, (result, _) in found.items() if result}
    return Standing(
        agent=agent.handle,
        name=agent.name,
        total=round(sum(one.points for one in results.values()), 1),
        subtotal=round(sum(r.points for e, r in results.items() if EVENTS[e].in_subtotal), 1),
        events=results,
        findings={event: finding for event, (_, finding) in found.items() if finding},
    )


def _merit(one: Standing) -> tuple[float, ...]:
    breaks = (round(one.events[e].points, 1) if e in one.events else 0.0 for e in TIEBREAKS)
    return one.total, *breaks


def event_result(
    sheet: Scoresheet, name: str, marks: Iterable[Mark]
) -> tuple[EventResult | None, str]:
    """One agent's points out of 100 and its finding, from its marks with the values that count.

    There is no result if all of the event is unscored.
    """
    event, deal = sheet.event_and_deal(name)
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


def _changes(sheet: Scoresheet) -> Iterator[Change]:
    """The changes after play, each with how far its own entries moved the totals."""
    if not sheet.turns:
        return
    moments = [*(values for _, values in sheet.turns), sheet.values()]
    totals = [{one.agent: one.total for one in standings_of(sheet, values)} for values in moments]
    turns_of = grouped((amendment, turn) for turn, (amendment, _) in enumerate(sheet.turns))
    for amendment in sheet.amendments:
        turns = turns_of[amendment]
        old, new = (moments[n].marks.get(amendment.about) for n in (turns[0], turns[-1] + 1))
        moves = {
            agent: round(sum(totals[n + 1][agent] - totals[n][agent] for n in turns), 1)
            for agent in totals[-1]
        }
        if amendment.kind != "verdict" or old != new:
            yield Change(
                kind=amendment.kind,
                by=amendment.by,
                reason=amendment.reason,
                **amendment.about._asdict(),
                after_final=amendment.after_final,
                state=sheet.state_of(amendment),
                old=old.value if old else None,
                new=new.value if new else None,
                totals={agent: points for agent, points in moves.items() if points},
            )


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


def _about_scores(sheet: Scoresheet, standings: Sequence[Standing]) -> Iterator[str]:
    if len(standings) < 2:
        return
    first, *others = standings
    if len(first.events) > 1 and all(
        result.points > other.events[event].points
        for event, result in first.events.items()
        for other in others
        if event in other.events
    ):
        yield f"{first.agent} won every event, so the events may be biased towards its design."
    strong = sum(one.total > 90 * len(one.events) for one in standings)
    if strong > 1 and sheet.opened.own_questions and SITTINGS not in sheet.opened.deal:
        yield f"{strong} agents scored over 90%. The pack masters tells strong agents apart better."


def _about_judging(sheet: Scoresheet, judging: Judging) -> Iterator[str]:
    if not judging.blind:
        yield "Judging was not blind: a judge watched play or owns an agent."
    if not sheet.provisional and (short := sum(len(sheet.by_people(c)) < 3 for c in sheet.cards())):
        yield (
            f"Judging was closed with fewer than three verdicts on {short} of {judging.cards} "
            "cards. A card with none keeps its automatic value."
        )
