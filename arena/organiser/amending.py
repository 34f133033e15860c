"""Changing a result: a rescore, a correction, a dispute or a void.

Nothing in the log is overwritten. Each change is one more entry, which holds its reason.
"""

from collections.abc import Iterable, Sequence
from itertools import product

from arena.errors import ArenaError
from arena.events.marking import COPY, changed, mark_agent
from arena.log.entries import Corrected, Disputed, Entry, JudgingClosed, Mark, Noted, Unscored
from arena.organiser.roster import pick
from arena.records import ScoredJournal
from arena.scoring import Scoresheet
from arena.scoring.agreement import low
from arena.scoring.scoresheet import RESCORED, RESCORING, VOIDED
from arena.transcript import Transcript


def remarked(entries: Sequence[Entry]) -> list[Mark]:
    """The marks that today's code would give differently."""
    sheet, transcript = Scoresheet(entries), Transcript(entries)
    events, own_questions = sheet.scored_events, sheet.opened.own_questions
    marks = [
        mark
        for name, agent in product(events, sheet.players)
        for mark in mark_agent(*sheet.event_and_deal(name), transcript, agent.handle, own_questions)
    ]
    flagged = {mark.id for mark in marks}
    withdrawn = [
        flag.model_copy(update={"sure": True, "reason": "Withdrawn: it is no longer suspected."})
        for flag in sheet.marks.values()
        if flag.part == COPY and flag.event in events and flag.id not in flagged
    ]
    return changed([*_without_guesses(marks, sheet), *withdrawn], sheet.marks)


def _without_guesses(marks: Sequence[Mark], sheet: Scoresheet) -> list[Mark]:
    """An item that was read for sure keeps all its marks if today's code can only guess at it."""
    kept = {
        mark.id._replace(part="")
        for mark in marks
        if not mark.sure and mark.part != COPY and (old := sheet.marks.get(mark.id)) and old.sure
    }
    return [mark for mark in marks if mark.part == COPY or mark.id._replace(part="") not in kept]


def new_cards(sheet: Scoresheet, marks: Iterable[Mark]) -> list[Mark]:
    """Of marks that are about to be logged, those that the judges have not had before."""
    cards = {card.id for card in sheet.cards()}
    return [mark for mark in marks if mark.id not in cards and sheet.is_card(mark)]


async def rescore(journal: ScoredJournal, marks: Sequence[Mark], reason: str = "") -> None:
    """Log the new marks. If judging was closed, it is reopened for those that become cards."""
    was_closed = any(isinstance(entry, JudgingClosed) for entry in journal.entries)
    reopened = [
        Disputed(**mark.id._asdict(), by=RESCORING, reason="A rescore has made it a card.")
        for mark in new_cards(journal.sheet, marks)
        if was_closed
    ]
    count = "1 mark was" if len(marks) == 1 else f"{len(marks)} marks were"
    why = reason.strip() or "Today's code reads the replies differently."
    note = Noted(topic="rescored", text=f"{RESCORED}{count} replaced. {why}")
    await journal.append(*marks, *reopened, note)


def marks_at(sheet: Scoresheet, agent: str, event: str, item: str, part: str = "") -> list[Mark]:
    """The marks that someone means: of one part, or of the whole item."""
    handle = pick(agent, sheet.players, "in this tournament").handle
    marks = [mark for mark in sheet.marks.values() if mark.agent == handle]
    for field, wanted in (("event", event), ("item", item), ("part", part)):
        if wanted or field != "part":
            _check_marked(field, wanted, (getattr(mark, field) for mark in marks))
            marks = [mark for mark in marks if getattr(mark, field) == wanted.lower()]
    return marks


def least_value(journal: ScoredJournal, mark: Mark) -> float:
    """How low a correction can go. A computed mark may cost points, though this one did not."""
    if mark.levels:
        return low(mark)
    event, deal = journal.sheet.event_and_deal(mark.event)
    levels = event.grounds(deal, Transcript(journal.entries), mark).levels
    return low(mark.model_copy(update={"levels": levels}))


async def correct(journal: ScoredJournal, mark: Mark, value: float, reason: str) -> None:
    if not (least := least_value(journal, mark)) <= value <= mark.out_of:
        raise ArenaError(f"That mark runs from {least:g} to {mark.out_of:g}. Stay within it.")
    if why := journal.sheet.why_unscored(mark):
        raise ArenaError(f"That mark is unscored for everyone, so it cannot be corrected. {why}")
    await journal.append(Corrected(**mark.id._asdict(), value=value, reason=_required(reason)))


async def dispute(journal: ScoredJournal, marks: Sequence[Mark], by: str, reason: str) -> None:
    marks = [
        mark
        for mark in marks
        if journal.sheet.count(mark).source not in ("organiser", "unscored")
        and not (mark.part == COPY and mark.sure)
    ]
    if not marks:
        raise ArenaError(
            "That mark is corrected, unscored or withdrawn, so judges cannot change it."
        )
    await journal.append(*(Disputed(**m.id._asdict(), by=by, reason=reason) for m in marks))


async def void(journal: ScoredJournal, event: str, item: str, reason: str) -> None:
    marks, event, item = journal.sheet.marks.values(), event.lower(), item.lower()
    _check_marked("event", event, (mark.event for mark in marks))
    if item:
        _check_marked("item", item, (mark.item for mark in marks if mark.event == event))
    await journal.append(Unscored(event=event, item=item, reason=VOIDED + _required(reason)))


def _check_marked(field: str, wanted: str, known: Iterable[str]) -> None:
    choices = list(dict.fromkeys(known))
    if wanted.lower() not in choices:
        fix = f"Choose from {', '.join(choices)}." if choices else "Nothing is marked yet."
        raise ArenaError(f"There is no {field} {wanted[:40]!r} with marks. {fix}")


def _required(reason: str) -> str:
    if not reason.strip():
        raise ArenaError("Give a reason. It stays on record beside the results.")
    return reason.strip()
