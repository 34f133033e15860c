"""The commands that change a result: `rescore`, `correct`, `dispute`, `void` and `abort`."""

from collections.abc import Awaitable, Callable
from typing import Annotated

import typer

from arena.cli import context
from arena.cli.console import can_ask, print_json, print_line
from arena.cli.context import Id, Json, store_here
from arena.cli.tables import print_results
from arena.errors import ArenaError
from arena.log.entries import Aborted, Mark
from arena.log.journal import Journal
from arena.log.lock import sole_user
from arena.log.store import Store
from arena.organiser import amending
from arena.organiser.closing import seal_if_due
from arena.organiser.records import find
from arena.scoring import Scoresheet, results_of

AgentOption = Annotated[str, typer.Option(metavar="@HANDLE")]
EventOption = Annotated[str, typer.Option(help="Its name in the pack.")]
_ITEM = "As `arena score --explain` names it, such as round/2."
_NOW = {True: ", now sure", False: ", now unsure"}
Reason = Annotated[str, typer.Option(help="It stays on record.")]


def rescore(
    number: Id = None,
    apply: Annotated[bool, typer.Option("--apply", "--yes", help="Append the changes.")] = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Mark the transcript with today's code, and show what would change before it is applied."""

    async def remark() -> None:
        async with store_here() as store:
            journal = _ended(await find(store, number))
            sheet, news = Scoresheet(journal.entries), amending.remarked(journal.entries)
            if not as_json:
                _print_changes(journal, sheet, news)
            asks = bool(news) and not apply and not as_json and can_ask()
            applied = bool(news) and (apply or (asks and typer.confirm("Apply this?", err=True)))
            if applied:
                await journal.append(*amending.rescoring(journal.entries, news, reason))
                await seal_if_due(journal)
                await _post_news(store, journal.tournament)
        if as_json:
            changes = [_change(sheet.marks.get(mark.id), mark) for mark in news]
            print_json({"tournament": journal.tournament, "changes": changes, "applied": applied})
        elif news:
            print_line("Applied." if applied else "Nothing was changed. Add --apply to accept it.")

    context.run(remark())


def correct(
    agent: AgentOption,
    event: EventOption,
    item: Annotated[str, typer.Option(help=_ITEM)],
    part: Annotated[str, typer.Option(help="Such as calibration.")],
    value: Annotated[float, typer.Option(help="The mark's new value.")],
    reason: Reason,
    number: Id = None,
) -> None:
    """Set one mark. It outranks the machine and the judges, and the results show the reason."""

    async def change(journal: Journal) -> None:
        mark = amending.marks_at(Scoresheet(journal.entries), agent, event, item, part or "?")[0]
        await amending.correct(journal, mark, value, reason)

    _amend(number, change)


def dispute(
    agent: AgentOption,
    event: EventOption,
    item: Annotated[str, typer.Option(help=_ITEM)],
    part: Annotated[str, typer.Option(help="By default every part of the item.")] = "",
    reason: Reason = "",
    number: Id = None,
) -> None:
    """Make a mark a card for the judges."""

    async def change(journal: Journal) -> None:
        marks = amending.marks_at(Scoresheet(journal.entries), agent, event, item, part)
        await amending.dispute(journal, marks, "the organiser", reason)

    _amend(number, change)


def void(
    event: EventOption,
    reason: Reason,
    item: Annotated[str, typer.Option(help=f"{_ITEM} By default the whole event.")] = "",
    number: Id = None,
) -> None:
    """Drop an item for everyone, such as one on which an agent was coached."""
    _amend(number, lambda journal: amending.void(journal, event, item, reason))


def abort(number: Id = None) -> None:
    """Give up an unfinished tournament, so that `arena serve` does not resume it."""

    async def give_up() -> None:
        async with store_here() as store:
            journal = await find(store, number)
            with sole_user(store.path, journal.opened.platform, journal.opened.referee):
                await journal.catch_up()
                if Scoresheet(journal.entries).status != "unfinished":
                    raise ArenaError(f"Tournament {journal.tournament} is over already.")
                await journal.append(Aborted(reason="the organiser gave it up."))
                await seal_if_due(journal)
        print_line(f"Tournament {journal.tournament} is aborted. Its log and marks are kept.")

    context.run(give_up())


def _amend(number: int | None, change: Callable[[Journal], Awaitable[None]]) -> None:
    async def amend() -> None:
        async with store_here() as store:
            journal = _ended(await find(store, number))
            await change(journal)
            await seal_if_due(journal)
            print_results(results_of(journal.tournament, Scoresheet(journal.entries)))
            await _post_news(store, journal.tournament)

    context.run(amend())


def _ended(journal: Journal) -> Journal:
    if Scoresheet(journal.entries).status == "unfinished":
        number = journal.tournament
        raise ArenaError(f"Tournament {number} is unfinished. Wait, or `arena resume {number}`.")
    return journal


def _print_changes(journal: Journal, sheet: Scoresheet, news: list[Mark]) -> None:
    if not news:
        print_line(
            f"Today's code gives tournament {journal.tournament} the same marks. No changes."
        )
        return
    for mark in news:
        old = sheet.marks.get(mark.id)
        doubt = "" if old is None or old.sure == mark.sure else _NOW[mark.sure]
        print_line(f"{' '.join(mark.id)}: {old and old.value} → {mark.value}{doubt}. {mark.reason}")
    before = {one.agent: one.total for one in results_of(0, sheet).standings}
    for one in results_of(0, Scoresheet([*journal.entries, *news])).standings:
        print_line(f"Total of {one.agent}: {before[one.agent]:.1f} → {one.total:.1f}")
    if cards := amending.new_cards(sheet, news):
        print_line(
            f"New cards for the judges: {len(cards)}. Results are provisional until `arena judge`."
        )


def _change(old: Mark | None, new: Mark) -> dict[str, object]:
    return {**new.id._asdict(), "old": old and old.value, "new": new.value, "sure": new.sure}


async def _post_news(store: Store, number: int) -> None:
    from arena.cli.wiring import post_news_of  # slow to import, and a mere look needs none of it

    await post_news_of(store, number)
