"""The report's labels, questions and tables as plain text, for the page and the terminal alike."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from arena.scoring.season import Report, words
from arena.scoring.season.leaderboards import EventLeaderboard, Profile, Row
from arena.scoring.season.paired import Gap
from arena.scoring.season.season import TOTAL

MOST_GAPS = 15  # beyond these, only neighbours are shown
NONE = "–"
RANKS = "A rank range holds every place that the clear gaps leave open."
GAPS = (
    "The line is a 95% paired t interval, for one pair alone. Among many pairs one can look clear "
    "by luck, so a gap is called clear only when its p-value, Holm-corrected for all pairs, is "
    "under 0.05. How many more tournaments it takes is a guess that assumes they go like these."
)

PHASE0 = (
    "Phase 0 is a trial with known agents before outsiders are invited: an experienced agent, two "
    "fresh copies of it (the twins) and one of another architecture. It asks whether the events "
    "measure anything, and what. The twins differ only by luck, so their gap is called the noise."
)
CONSTANT = (
    "A gap that never varies has no noise to measure. It gets a sign test instead, which takes "
    "six tournaments or more to call it clear."
)


class Table(NamedTuple):
    head: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


class Question(NamedTuple):
    name: str
    text: str
    answer: Sequence[str]
    table: Table = Table((), ())


def heading(report: Report) -> str:
    return "Rehearsal with scripted bots" if report.rehearsal else "Season report"


def scope(report: Report) -> str:
    agents = words.counted(len(report.profiles), "agent")
    played = words.opening(words.numbered(report.tournaments))
    return f"{played} · {agents} · {words.listed(report.packs)}"


def labels(report: Report) -> dict[str, str]:
    """The caveats that a reader must see before any number."""
    found = {}
    if report.rehearsal:
        found["Rehearsal"] = "Scripted bots played. These scores say nothing about real agents."
    if report.provisional:
        waiting = words.numbered(report.provisional)
        found["Provisional"] = f"Automatic marks stand in for the judges in {waiting}."
    if report.exhibitions:
        shown = words.numbered(report.exhibitions)
        found["Exhibition"] = f"The keys could be known beforehand in {shown}."
    return found


def event_title(event: str) -> str:
    return "Total" if event == TOTAL else words.title(event)


def ranks(row: Row) -> str:
    return "–".join(dict.fromkeys(map(str, row.ranks))) if row.regular else NONE


def finding(gap: Gap) -> str:
    return f"open: {words.to_settle(gap)}" if gap.finding == "too_few" else words.finding(gap)


def extent(low: float, high: float) -> str:
    return "–".join(dict.fromkeys((f"{low:.0f}", f"{high:.0f}")))


def spread(row: Row) -> str:
    if len(row.points) == 1:
        return ""
    return "always" if row.low == row.high else extent(row.low, row.high)


def cohort(profile: Profile) -> str:
    """Such as "OmegaClaw, fresh"."""
    experience = "fresh" if profile.fresh else "experienced" if profile.architecture else ""
    return ", ".join(filter(None, (profile.architecture, experience)))


def shown_gaps(board: EventLeaderboard) -> list[Gap]:
    names = [row.name for row in board.rows]
    neighbours = set(pairwise(names))
    few = len(board.gaps) <= MOST_GAPS
    return [gap for gap in board.gaps if few or (gap.first, gap.second) in neighbours]


def method(usual: str, boards: Iterable[EventLeaderboard]) -> str:
    """The usual caption, and a word on the sign test if any gap needed it."""
    gaps = (gap for board in boards for gap in board.gaps)
    constant = any(gap.p is not None and gap.p < 1 and not gap.interval for gap in gaps)
    return f"{usual} {CONSTANT}" if constant else usual


def totals(board: EventLeaderboard) -> Table:
    """A row for each tournament, since a long season has more of them than agents."""
    numbers = sorted({number for row in board.rows for number in row.points})
    rows = [(str(n), *(_figure(row.points.get(n), ".1f") for row in board.rows)) for n in numbers]
    return Table(("No.", *(row.name for row in board.rows)), rows)


def gaps_heading(board: EventLeaderboard) -> str:
    return f"Gaps between {'agents' if len(board.gaps) <= MOST_GAPS else 'neighbours'}"


def points(value: float | None) -> str:
    return NONE if value is None else words.signed(value)


def _figure(value: float | None, form: str) -> str:
    return NONE if value is None else format(value, form)


def p_value(p: float | None) -> str:
    return NONE if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def phase0(report: Report) -> list[Question]:
    spans, judges = report.phase0.score_range, report.phase0.against_judges
    experience, architectures = report.phase0.experience, report.phase0.architectures
    span_rows = [
        (
            event_title(one.event), f"{one.floor:.0f}", extent(one.lowest, one.highest),
            f"{one.ceiling:.0f}", _figure(one.share, ".0%"),
        )
        for one in spans.spans
    ]  # fmt: skip
    judged_rows = [
        (
            words.part_title(one.event, one.part), str(one.cards), f"{one.automatic:.0f}%",
            f"{one.judged:.0f}%", f"{one.apart:.0f}%", _figure(one.alpha, ".2f"),
        )
        for one in judges.parts
    ]  # fmt: skip
    effect_rows = [
        (
            event_title(one.event), points(one.experience), points(one.architecture),
            _figure(one.noise, ".1f"),
        )
        for one in experience.effects
    ]  # fmt: skip
    return [
        Question(
            "score_range", "Do the events spread the agents out?", spans.answer,
            Table(("Event", "Idle", "Agents", "Perfect", "Span"), span_rows),
        ),
        Question(
            "against_judges", "Do the automatic marks agree with the judges?", judges.answer,
            Table(("Part", "Cards", "Auto", "Judges", "Apart", "Alpha"), judged_rows),
        ),
        Question(
            "experience", "Which matters more, experience or architecture?", experience.answer,
            Table(("Event", "Experience", "Architecture", "Noise"), effect_rows),
        ),
        Question(
            "architectures", "Does another architecture doubt or keep silent differently?",
            architectures.answer,
        ),
    ]  # fmt: skip


def fairness(report: Report) -> list[Question]:
    checks = report.fairness
    item_rows = [
        (words.part_title(one.event, one.part), *map(str, (one.items, one.everyone, one.no_one)))
        for one in checks.items.parts
        if one.everyone or one.no_one
    ]
    return [
        Question("sweeps", "Does one agent win everything?", checks.sweeps.answer),
        Question("overlap", "Do two events measure the same thing?", checks.overlap.answer),
        Question(
            "items", "Which items does everyone or no one get right?", checks.items.answer,
            Table(("Part", "Items", "Everyone", "No one"), item_rows),
        ),
    ]  # fmt: skip
