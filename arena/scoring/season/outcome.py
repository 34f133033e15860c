"""What a report keeps of one tournament, with the scores of an idle and a perfect agent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.events.marking import mark_agent
from arena.events.registry import event_and_deal
from arena.log.entries import Began, Entry, Heard, Mark, Ran, Unscored
from arena.scoring.results import Results, Scorer, results_of
from arena.scoring.sheet import Sheet
from arena.transcript import Transcript


@dataclass(frozen=True)
class Outcome:
    sheet: Sheet
    results: Results
    floor: dict[str, float]  # by event
    ceiling: dict[str, float]

    @property
    def number(self) -> int:
        return self.results.tournament


def outcome_of(number: int, entries: Sequence[Entry]) -> Outcome:
    sheet = Sheet(entries)
    results = results_of(number, sheet)
    if not results.events:
        return Outcome(sheet, results, {}, {})
    agent = sheet.players[0].handle
    course = [entry for entry in entries if isinstance(entry, Began | Unscored)]
    idle = _idle_marks(sheet, entries, agent)
    own = (mark for mark in sheet.marks.values() if mark.agent == agent)
    perfect = [mark.model_copy(update={"value": mark.out_of}) for mark in own]
    return Outcome(sheet, results, _points(sheet, course, idle), _points(sheet, course, perfect))


def _idle_marks(sheet: Sheet, entries: Iterable[Entry], agent: str) -> list[Mark]:
    """The same cues marked again, as if nobody had said a word after passing the roll call."""
    unanswered = Transcript(entry for entry in entries if not isinstance(entry, Heard | Ran))
    marks = []
    for name in sheet.began:
        if (name, "") not in sheet.unscored:
            event, deal = event_and_deal(sheet.opened.deal, name)
            marks += mark_agent(event, deal, unanswered, agent, own_questions=True)
    return marks


def _points(sheet: Sheet, course: Iterable[Entry], marks: Iterable[Mark]) -> dict[str, float]:
    """What these marks come to for the first player, with the same items unscored."""
    alone = sheet.opened.model_copy(update={"agents": (sheet.players[0],)})
    kept = (m.model_copy(update={"value": None}) if sheet.why_unscored(m) else m for m in marks)
    (standing,) = Scorer(Sheet((alone, *course, *kept))).standings()
    return {event: result.points for event, result in standing.events.items()}
