"""Points out slips in a new event that would otherwise show only as odd totals or cards.

What is certainly wrong raises an error. What its author may have meant is only a warning.
"""

import warnings
from collections import Counter
from collections.abc import Iterator

from arena.log.entries import Cue, Mark, rounded
from arena.records import ScoredJournal
from arena.transcript import Transcript

_SAME_STEPS = "Check that `marks` gives `transcript.answer` the names that `play` gives `room.ask`."
_ROUNDED_FULL_MARKS = 100.5  # each part of a result is rounded, so together they can pass 100


def check_marks(journal: ScoredJournal, transcript: Transcript) -> None:
    results = journal.results()
    for event in results.events:
        marks = [mark for mark in journal.sheet.marks.values() if mark.event == event]
        _check_values(event, marks)
        doubts = [*_unmarked(journal, event, marks), *_doubtful(journal, transcript, event)]
        parts = (one.events[event].parts for one in results.standings if event in one.events)
        if any(sum(one.values()) > _ROUNDED_FULL_MARKS for one in parts):
            doubts.append("gives more points than its tally is worth. Raise the `worth`.")
        for doubt in doubts:
            warnings.warn(f"The event {event} {doubt}", stacklevel=1)


def _check_values(event: str, marks: list[Mark]) -> None:
    if not marks:
        raise ValueError(f"The event {event} gave no marks. {_SAME_STEPS}")
    for mark in marks:
        most = max(0, mark.value or 0, *(level.value for level in mark.levels))
        if rounded(most) > rounded(mark.out_of):
            raise ValueError(
                f"The event {event} has a value or a level of {most:g} for {mark.item} "
                f"({mark.part}), which is more than its `out_of` of {mark.out_of:g}."
            )


def _unmarked(journal: ScoredJournal, event: str, marks: list[Mark]) -> Iterator[str]:
    items, cited = {mark.item for mark in marks}, {n for mark in marks for n in mark.evidence}
    for cue in (one for one in journal.entries if isinstance(one, Cue) and one.event == event):
        if cue.asks and cue.item and cue.item not in items and cue.n not in cited:
            yield f'does not mark {cue.step}. {_SAME_STEPS} If it earns nothing, give it item="".'


def _doubtful(journal: ScoredJournal, transcript: Transcript, name: str) -> Iterator[str]:
    """The marks are made again, because the log keeps only the last of two with the same id."""
    event, deal = journal.sheet.event_and_deal(name)
    for agent in journal.sheet.players:
        marks = list(event.marks(deal, transcript, agent.handle))
        for (item, part), count in Counter((mark.item, mark.part) for mark in marks).items():
            if count > 1:
                yield f"has {count} marks for {item} ({part}). Give each a `part` of its own."
        for mark in marks:
            if (mark.judged or not mark.sure) and not mark.evidence:
                yield f"shows judges no reply for {mark.item} ({mark.part}). Give it `evidence`."
