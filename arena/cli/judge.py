"""`arena judge`: links or spreadsheets for three judges, the model judge, and closing."""

import asyncio
import socket
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress

from arena.cli import printing
from arena.cli.context import LOOPBACK, Host, Id, store_here
from arena.cli.printing import print_line, print_progress
from arena.cli.settings import load_settings
from arena.cli.tables import print_results
from arena.cli.wiring import USUAL_PORT, post_news_of
from arena.errors import ArenaError
from arena.judging.model import ask_model
from arena.judging.panel import Panel
from arena.judging.spreadsheet_import import import_sheets
from arena.judging.spreadsheets import write_sheets
from arena.log.entries import JudgeAppointed, JudgeInvited
from arena.organiser.closing import seal_if_due
from arena.organiser.judges import Judges, judge_link, progress_of
from arena.records import find
from arena.scoring import JUDGES
from arena.web.judging import judges_site
from arena.web.server import listen, root_url

OWN_PORT = USUAL_PORT + 1  # beside the spectators' pages, and fixed so that links go on working
POLL = 0.2  # real seconds
LINGER = 3.0  # real seconds in which the pages that are still open learn that the result is final

Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, help=f"By default {OWN_PORT}; {USUAL_PORT} with a public URL."),
]
NewLinks = Annotated[
    bool, typer.Option("--new-links", help="Replace the three links. Verdicts are kept.")
]
Sheets = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write a spreadsheet for each judge.")
]
Imports = Annotated[
    list[Path] | None,
    typer.Option("--import", metavar="FILE", help="Read a filled-in spreadsheet. Repeatable."),
]
Model = Annotated[bool, typer.Option("--model", help="Ask the model at ARENA_JUDGE_URL.")]
Close = Annotated[
    bool, typer.Option("--close", help="Make the results final with the verdicts so far.")
]


async def judge(
    number: Id = None,
    host: Host = LOOPBACK,
    port: Port = None,
    new_links: NewLinks = False,
    sheets: Sheets = None,
    imports: Imports = None,
    model: Model = False,
    close: Close = False,
) -> None:
    """Print a secret link for each of three judges, and serve their cards until they are done.

    With --sheets, --import, --model or --close, do that instead and exit.
    """
    serves = not (sheets or imports or model or close)
    if new_links and not serves:
        raise ArenaError("--new-links is for the judges' page. Give it on its own.")
    if sheets and close:
        raise ArenaError("No sheet can be imported after --close. Give only one of the two.")
    async with store_here() as store:
        journal = await find(store, number)
        panel = Panel(journal)
        panel.check_ended()
        before = journal.results()
        if imports:
            await _import(panel, imports)
        if model:
            await _ask_model(panel)
        if close:
            await panel.close()
        if sheets and panel.sheet.provisional:
            _write_sheets(panel, sheets)
            return
        if serves and panel.sheet.provisional:
            await _serve(Judges(store), panel, host, port, new_links)
        await seal_if_due(journal)
        results = journal.results()
        print_line(progress_of(panel) if results.provisional else "Judging is over.")
        print_results(results)
        if not results.provisional and results != before:
            await post_news_of(store, journal)


async def _serve(judges: Judges, panel: Panel, host: str, port: int | None, renew: bool) -> None:
    public_url, number = load_settings().public_url, panel.journal.tournament
    # A link is shown only once, so none is made before the server is sure to start.
    with _listener(host, port, bool(public_url)) as listener:
        root = root_url(listener, public_url)
        async with judges_site(judges, listener):
            held = {} if renew else await judges.links_to(number)
            new = await judges.new_tournament_links(number, (j for j in JUDGES if j not in held))
            cards = panel.progress(JUDGES[0])[1]
            print_line(f"Tournament {number}. Cards for each judge: {cards}.\n")
            for name in JUDGES:
                link = judge_link(root, new[name]) if name in new else _old_link(held[name], root)
                print_line(f"Judge {name}: {link}")
            print_line(
                "\nSend each link privately. It is printed only once; "
                "--new-links replaces all three."
            )
            _print_reach(listener, bool(public_url))
            await _follow(panel)
            await asyncio.sleep(LINGER)


def _listener(host: str, port: int | None, is_public: bool) -> socket.socket:
    if port is not None:
        return listen(host, port)
    if is_public:
        try:
            return listen(host, USUAL_PORT)  # where a proxy looks for the pages
        except ArenaError:
            print_line(f"Port {USUAL_PORT} is taken. If `arena serve` has it, it serves the links.")
    return listen(host, OWN_PORT)


def _old_link(link: JudgeAppointed | JudgeInvited, root: str) -> str:
    if isinstance(link, JudgeInvited):
        return f"the link printed earlier still works, at {judge_link(root, '…')}"
    return f"{link.name or 'the judge'} has a link for the season, from `arena serve`."


def _print_reach(listener: socket.socket, is_public: bool) -> None:
    host, port = listener.getsockname()[:2]
    if is_public:
        print_line(
            f"Listening on {host}, port {port}: ARENA_PUBLIC_URL must lead there, "
            "or to `arena serve`."
        )
    elif host in (LOOPBACK, "::1"):
        print_line(
            "The links open on this machine only. For others, give --host 0.0.0.0 or --sheets DIR."
        )
    print_line("Ctrl-C stops the server and loses nothing.\n")


async def _follow(panel: Panel) -> None:
    """Show the judges' progress until this process or another makes the results final."""
    columns = "{task.description}", BarColumn(), MofNCompleteColumn()
    in_terminal, shown = printing.err.is_terminal, 0
    with Progress(*columns, console=printing.err, transient=True, disable=not in_terminal) as bars:
        tasks = {name: bars.add_task(f"Judge {name}", total=None) for name in JUDGES}
        while panel.sheet.provisional:
            if shown != len(panel.journal.entries):
                shown = len(panel.journal.entries)
                for name, task in tasks.items():
                    done, cards = panel.progress(name)
                    bars.update(task, completed=done, total=cards)
                if not in_terminal:
                    print_progress(progress_of(panel))
            await asyncio.sleep(POLL)
            await panel.journal.catch_up()


def _write_sheets(panel: Panel, folder: Path) -> None:
    for name, (workbook, plain) in write_sheets(panel, folder).items():
        print_line(f"Judge {name}: {workbook} or {plain}")
    number = panel.journal.tournament
    print_line(
        f"Send each judge their own. Read it back with `arena judge {number} --import FILE`."
    )


async def _import(panel: Panel, paths: list[Path]) -> None:
    imported = await import_sheets(panel, paths)
    for name, count in sorted(imported.scored.items()):
        print_line(f"Verdicts read for judge {name}: {count}.")
    if imported.withdrawn:
        print_line(
            f"Rows left out because their mark was corrected or voided: {imported.withdrawn}."
        )
    if imported.disputed:
        print_line(
            f"Rows left out because their mark has been disputed since: {imported.disputed}."
        )


async def _ask_model(panel: Panel) -> None:
    if not (endpoint := load_settings().model_judge()):
        raise ArenaError(
            "The model judge is not set up. Set ARENA_JUDGE_URL to an OpenAI-compatible endpoint, "
            "ARENA_JUDGE_MODEL, and ARENA_JUDGE_KEY if it needs one."
        )
    with printing.err.status("Asking the model judge"):
        report = await ask_model(panel.journal, *endpoint)
    print_line(f"Cards judged by the model: {report.judged} now, {report.skipped} before.")
    if report.failures:
        lines = (f"{count} × {reason}" for reason, count in report.failures.most_common())
        heading = f"Cards without a verdict, whose scores are unchanged: {report.failures.total()}."
        raise ArenaError("\n".join((heading, *lines)))
