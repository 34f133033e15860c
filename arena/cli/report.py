"""`arena report`, and the report as the terminal shows it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import RenderableType
from rich.padding import Padding
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from arena.cli import printing
from arena.cli.context import Json, refuse_to_overwrite_our_own, store_here
from arena.cli.printing import print_json, print_progress, printable
from arena.errors import ArenaError
from arena.events.registry import short_title
from arena.files import write_file
from arena.organiser.reporting import read_report
from arena.organiser.typed_input import parse_numbers
from arena.scoring.season import Report, outline, words
from arena.scoring.season.leaderboards import EventLeaderboard, Row
from arena.web.report import as_html

_HOW_TO_NUMBER = "Give --tournaments numbers from `arena list`, such as 1,2 or 4-7."
BAR = 14  # the width of a bar in the standings


async def report(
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
    asked = () if tournaments is None else parse_numbers(tournaments, _HOW_TO_NUMBER)
    async with store_here() as store:
        season = await read_report(store, asked)
    if out:
        refuse_to_overwrite_our_own(out)
        write_file(out, as_html(season))
    if as_json:
        print_json(season.model_dump(mode="json"))
    else:
        for block in report_view(season):
            printing.out.print(block)
    if out:
        print_progress(f"Wrote the report to {out}.")


def report_view(report: Report) -> Iterator[RenderableType]:
    labels = outline.labels(report)
    badges = f" ({', '.join(labels).lower()})" if labels else ""
    yield _text(f"The Claw Games: {outline.heading(report)}", "bold")
    yield _text(outline.scope(report), "dim")
    yield from (_text(f"{label}: {text}", "yellow") for label, text in labels.items())
    yield _text(f"\n{report.headline}", "bold")
    yield _heading(f"Standings{badges}")
    yield from _standings(report.total)
    yield _heading(f"Events{badges}")
    yield _events(report)
    yield _heading(f"Agents{badges}")
    for one in report.profiles:
        about = ", ".join(filter(None, (one.agent, outline.cohort(one))))
        yield _bullets([f"{one.name} ({about}). {one.summary}"])
    yield _heading(f"Phase 0{badges}")
    yield from _questions(outline.phase0(report))
    yield _heading(f"Fairness{badges}")
    yield from _questions(outline.fairness(report))
    if report.notes:
        yield _heading("Notes")
        yield _bullets(report.notes)


def _standings(board: EventLeaderboard) -> Iterator[RenderableType]:
    table = _table(("Rank", "Agent", f"Mean of {board.out_of}", "Range", "Played", ""), left=2)
    for row in board.rows:
        figures = f"{row.mean:.1f}", outline.spread(row), str(len(row.points))
        bar = ProgressBar(board.out_of, row.mean, BAR, complete_style="cyan", finished_style="cyan")
        table.add_row(*map(_text, (outline.ranks(row), row.name, *figures)), bar)
    yield table
    yield _text(outline.RANKS, "dim")
    if board.gaps:
        table = _table((outline.gaps_heading(board), "Mean", "95% interval", "Holm p"))
        for gap in outline.shown_gaps(board):
            table.add_row(
                _text(f"{gap.first} minus {gap.second}")
                + _text(f"\n  {outline.finding(gap)}", "cyan" if gap.is_clear else "dim"),
                *(outline.points(gap.mean), words.interval(gap), outline.p_value(gap.holm_p)),
            )
        yield from ("", table)
        yield _text(outline.method(outline.GAPS, [board]), "dim")


def _events(report: Report) -> Table:
    table = _table(("Agent", *(short_title(board.event) for board in report.events)))
    for profile in report.profiles:
        cells = [_text(profile.name)]
        for board in report.events:
            row = next((row for row in board.rows if row.agent == profile.agent), None)
            cells.append(_cell(row, board) if row else Text(outline.NONE))
        table.add_row(*cells)
    return table


def _cell(row: Row, board: EventLeaderboard) -> Text:
    mean = (f"{row.mean:.1f}", "bold cyan" if row.mean == board.rows[0].mean else "")
    return Text.assemble(mean, (f"\n{outline.spread(row)}".rstrip(), "dim"))


def _questions(questions: Iterable[outline.Question]) -> Iterator[RenderableType]:
    for n, question in enumerate(questions):
        yield _text(f"\n{question.text}" if n else question.text, "bold")
        yield _bullets(question.answer)
        if question.table.rows:
            table = _table(question.table.head)
            for row in question.table.rows:
                table.add_row(*map(_text, row))
            yield from ("", Padding.indent(table, 2))


def _table(head: Iterable[str], left: int = 1) -> Table:
    columns = (
        Column(name, justify="left" if n < left else "right", overflow="fold")
        for n, name in enumerate(head)
    )
    return Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
    )


def _bullets(lines: Iterable[str]) -> Table:
    grid = Table.grid(Column(), Column(overflow="fold"), padding=(0, 1))
    for line in lines:
        grid.add_row(Text("•", "dim"), _text(line))
    return grid


def _heading(text: str) -> Text:
    return Text(f"\n{text.upper()}", "bold dark_orange")


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
