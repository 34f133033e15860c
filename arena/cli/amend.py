"""The commands that change a result: `rescore`, `correct`, `dispute`, `void` and `abort`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import typer

from arena.cli import context
from arena.cli.context import Id, Json, read_tournament, store_here
from arena.cli.printing import can_ask, print_json, print_line
from arena.cli.tables import print_results
from arena.errors import ArenaError
from arena.log.entries import Aborted, Mark
from arena.log.lock import sole_user
from arena.log.store import Store
from arena.organiser import amending
from arena.organiser.closing import seal_if_due
from arena.records import ScoredJournal, find
from arena.scoring import Scoresheet, results_of
from arena.scoring.scoresheet import ORGANISER

AgentOption = Annotated[str, typer.Option(metavar="@HANDLE")]
EventOption = Annotated[str, typer.Option(help="Its name in the pack.")]
Reason = Annotated[str, typer.Option(help="It stays on record.")]
_ITEM = "As `arena score --explain` names it, such as round/2."
_NOW = {True: ", now sure", False: ", now unsure"}


def rescore(
    number: Id = None,
    apply: Annotated[bool, typer.Option("--apply", "--yes", help="Append the changes.")] = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Mark the transcript with today's code, and show what would change before it is applied."""
    journal = _ended(context.run(read_tournament(number)))
    marks = amending.remarked(journal.entries)
    if not as_json:
        _print_changes(journal, marks)
    asks = bool(marks) and not apply and not as_json and can_ask()
    applied = bool(marks) and (apply or (asks and typer.confirm("Apply this?", err=True)))
    if applied:
        context.run(_apply_rescore(journal.tournament, marks, reason))
    if as_json:
        changes = [_change(journal.sheet.marks.get(mark.id), mark) for mark in marks]
        print_json({"tournament": journal.tournament, "changes": changes, "applied": applied})
    elif marks:
        print_line("Applied." if applied else "Nothing was changed. Add --apply to accept it.")


async def _apply_rescore(number: int, marks: list[Mark], reason: str) -> None:
    async with store_here() as store:
        journal = await find(store, number)
        await amending.rescore(journal, marks, reason)
        await seal_if_due(journal)
        await _post_news(store, journal)


async def correct(
    agent: AgentOption,
    event: EventOption,
    item: Annotated[str, typer.Option(help=_ITEM)],
    part: Annotated[str, typer.Option(help="Such as calibration.")],
    value: Annotated[float, typer.Option(help="The mark's new value.")],
    reason: Reason,
    number: Id = None,
) -> None:
    """Set one mark. It outranks the machine and the judges, and the results show the reason."""
    async with _amended(number) as journal:
        mark = amending.marks_at(journal.sheet, agent, event, item, part or "?")[0]
        await amending.correct(journal, mark, value, reason)


async def dispute(
    agent: AgentOption,
    event: EventOption,
    item: Annotated[str, typer.Option(help=_ITEM)],
    part: Annotated[str, typer.Option(help="By default every part of the item.")] = "",
    reason: Reason = "",
    number: Id = None,
) -> None:
    """Make a mark a card for the judges."""
    async with _amended(number) as journal:
        marks = amending.marks_at(journal.sheet, agent, event, item, part)
        await amending.dispute(journal, marks, ORGANISER, reason)


async def void(
    event: EventOption,
    reason: Reason,
    item: Annotated[str, typer.Option(help=f"{_ITEM} By default the whole event.")] = "",
    number: Id = None,
) -> None:
    """Drop an item for everyone, such as one on which an agent was coached."""
    async with _amended(number) as journal:
        await amending.void(journal, event, item, reason)


async def abort(number: Id = None) -> None:
    """Give up an unfinished tournament, so that `arena serve` does not resume it."""
    async with store_here() as store:
        journal = await find(store, number)
        with sole_user(store.path, journal.opened.platform, journal.opened.referee):
            await journal.catch_up()
            if journal.sheet.status != "unfinished":
                raise ArenaError(f"Tournament {journal.tournament} is over already.")
            await journal.append(Aborted(reason="the organiser gave it up."))
            await seal_if_due(journal)
    print_line(f"Tournament {journal.tournament} is aborted. Its log and marks are kept.")


@asynccontextmanager
async def _amended(number: int | None) -> AsyncIterator[ScoredJournal]:
    """A tournament to change. Afterwards its new result is sealed, printed and posted."""
    async with store_here() as store:
        journal = _ended(await find(store, number))
        yield journal
        await seal_if_due(journal)
        print_results(journal.results())
        await _post_news(store, journal)


def _ended(journal: ScoredJournal) -> ScoredJournal:
    if journal.sheet.status == "unfinished":
        number = journal.tournament
        raise ArenaError(f"Tournament {number} is unfinished. Wait, or `arena resume {number}`.")
    return journal


def _print_changes(journal: ScoredJournal, marks: list[Mark]) -> None:
    number, sheet = journal.tournament, journal.sheet
    if not marks:
        print_line(f"Today's code gives tournament {number} the same marks. No changes.")
        return
    for mark in marks:
        old = sheet.marks.get(mark.id)
        doubt = "" if old is None or old.sure == mark.sure else _NOW[mark.sure]
        print_line(f"{' '.join(mark.id)}: {old and old.value} → {mark.value}{doubt}. {mark.reason}")
    before = {one.agent: one.total for one in journal.results().standings}
    for one in results_of(number, Scoresheet([*journal.entries, *marks])).standings:
        print_line(f"Total of {one.agent}: {before[one.agent]:.1f} → {one.total:.1f}")
    if cards := amending.new_cards(sheet, marks):
        print_line(
            f"New cards for the judges: {len(cards)}. Results are provisional until `arena judge`."
        )


def _change(old: Mark | None, new: Mark) -> dict[str, object]:
    return {**new.id._asdict(), "old": old and old.value, "new": new.value, "sure": new.sure}


async def _post_news(store: Store, journal: ScoredJournal) -> None:
    # This is slow to import, and a rescore that changes nothing does not need it.
    from arena.cli.wiring import post_news_of

    await post_news_of(store, journal)
