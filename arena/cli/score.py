"""`arena list` and `arena score`."""

from typing import Annotated

import typer

from arena.cli.context import Id, Json, read_tournament, store_here
from arena.cli.printing import print_json, print_line, printable
from arena.cli.settings import load_settings
from arena.cli.tables import plain_table, print_explanation, print_results, print_wide
from arena.errors import ArenaError
from arena.organiser.roster import pick
from arena.records import endings
from arena.scoring import Counted


async def list_(as_json: Json = False) -> None:
    """List the tournaments in the database."""
    rows = await _rows() if load_settings().db.exists() else []
    if as_json:
        print_json(rows)
    elif not rows:
        print_line("There is no tournament yet. Play one with `arena demo`.")
    else:
        table = plain_table("ID", "Started", "Kind", "Pack", "Events", "Agents", "Status")
        for row in rows:
            cells = (len(value) if isinstance(value, list) else value for value in row.values())
            table.add_row(*(printable(str(cell)) for cell in cells))
        print_wide(table)


async def score(
    number: Id = None,
    explain: Annotated[
        str | None, typer.Option(metavar="@HANDLE", help="Show this agent's marks, or all.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the standings, and with --explain each mark with its reason and messages."""
    journal = await read_tournament(number)
    sheet, results = journal.sheet, journal.results()
    standings = list(results.standings) if explain else []
    if explain and explain != "all":
        handle = pick(explain, journal.opened.agents, "in this tournament").handle
        standings = [one for one in standings if one.agent == handle]
        if not standings:
            raise ArenaError(f"{handle} sat out, so it has no marks. `arena score` says why.")
    if as_json and explain:
        handles = {one.agent for one in standings}
        marks = [_json(sheet.count(m)) for m in sheet.marks.values() if m.agent in handles]
        print_json({**results.model_dump(mode="json"), "marks": marks})
        return
    for standing in standings:
        print_explanation(standing, journal)
    print_results(results, as_json)


async def _rows() -> list[dict[str, object]]:
    async with store_here() as store:
        status = await endings(store)
        return [
            {
                "tournament": number,
                "started": f"{opened.at.astimezone():%Y-%m-%d %H:%M%z}",
                "purpose": opened.purpose,
                "pack": opened.pack,
                "events": list(opened.events),
                "agents": [agent.handle for agent in opened.agents],
                "status": status.get(number, "unfinished"),
            }
            for number, opened in (await store.openings()).items()
        ]


def _json(counted: Counted) -> dict[str, object]:
    mark = counted.mark
    return {
        **mark.id._asdict(),
        **mark.model_dump(include={"out_of", "reason", "key", "evidence", "sure", "judged"}),
        "value": counted.value,
        "source": counted.source,
        "provisional": counted.provisional,
    }
