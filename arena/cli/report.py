"""`arena report`."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import context
from arena.cli.context import Json, print_json, print_progress, store_here
from arena.cli.report_view import report_view
from arena.errors import ArenaError
from arena.files import write_file
from arena.log.entries import Finished, Opened, Reconvened
from arena.organiser.roster import RosterLog
from arena.scoring.season import Report, outcome_of, report_of, select
from arena.web.report.page import as_html

MAX_RUN = 10_000  # numbers in a run such as 4-7


def report(
    tournaments: Annotated[
        str | None,
        typer.Option(
            metavar="1,2,4-7",
            help="By default all finished ranked ones; failing those, exhibitions; then demos.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with charts.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare agents over many tournaments, answer Phase 0's questions, and check fairness."""
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise ArenaError(
            f"--out writes a web page, but {out} does not end in .html. Name it so, or use --json."
        )
    season = context.run(_read(() if tournaments is None else _numbers(tournaments)))
    if out:
        context.refuse_to_overwrite_our_own(out)
        write_file(out, as_html(season))
    if as_json:
        print_json(season.model_dump(mode="json"))
    else:
        for block in report_view(season):
            context.out.print(block)
    if out:
        print_progress(f"Wrote the report to {out}.")


async def _read(asked: Collection[int]) -> Report:
    async with store_here() as store:
        openings = await store.latest(Opened)
        for number, second_sitting in (await store.latest(Reconvened)).items():
            if not second_sitting.fresh:
                openings[number] = openings[number].model_copy(update={"exhibition": True})
        chosen = select(openings, await store.latest(Finished), asked)
        outcomes = [outcome_of(number, await store.read(number)) for number in chosen.numbers]
        return report_of(outcomes, chosen.left_out, (await RosterLog.load(store)).agents())


def _numbers(typed: str) -> list[int]:
    numbers: list[int] = []
    for piece in re.sub(r"\s*[-–]\s*", "-", re.sub(r"[,;]", " ", typed)).split() or [""]:
        run = re.fullmatch(r"#?(\d{1,9})(?:-(\d{1,9}))?", piece)
        first, last = (int(run[1]), int(run[2] or run[1])) if run else (1, 0)
        if not 0 <= last - first < MAX_RUN:
            raise ArenaError(
                f"--tournaments cannot read {piece[:40]!r}. Give numbers from `arena list`, "
                "such as 1,2 or 4-7."
            )
        numbers += range(first, last + 1)
    return numbers
