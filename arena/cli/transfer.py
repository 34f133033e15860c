"""`arena export`, `arena import` and `arena verify`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from arena.cli import context
from arena.cli.context import Id, refuse_to_overwrite_our_own, store_here
from arena.cli.printing import print_line, print_progress
from arena.cli.tables import print_results
from arena.errors import ArenaError
from arena.files import read_text, write_file
from arena.organiser.transfer import MAX_IMPORT_BYTES, CheckedLog, export_log, import_log, verify
from arena.records import find
from arena.web.exports import as_csv, as_html, as_inspect, inspect_name

Format = Literal["jsonl", "html", "csv", "inspect"]
_SUFFIXES = {"jsonl": ".jsonl", "html": ".html", "csv": ".csv", "inspect": ".json"}
_WRITERS = {"html": as_html, "csv": as_csv, "inspect": as_inspect}

LogFile = Annotated[Path, typer.Argument(help="An export in the jsonl format.")]
Digest = Annotated[
    str | None, typer.Option(help="The digest that the referee posted with the latest results.")
]


async def export(
    number: Id = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default as --out ends, or jsonl."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The file to write, or - for standard output.")
    ] = None,
) -> None:
    """Write a tournament as its whole log, a page with the replay, a table, or an Inspect log."""
    by_suffix = (one for one, end in _SUFFIXES.items() if out and out.suffix.lower() == end)
    chosen: str | None = form or next(by_suffix, None if out and out.suffix else "jsonl")
    if chosen is None:
        raise ArenaError(f"No format ends as {out} does. Give --format {', '.join(_SUFFIXES)}.")
    async with store_here() as store:
        journal = await find(store, number)
        log = await export_log(journal) if chosen == "jsonl" else b""
    entries, shown = journal.entries, journal.tournament
    usual = f"tournament-{shown}{_SUFFIXES[chosen]}"
    path = out or Path(inspect_name(shown, entries) if chosen == "inspect" else usual)
    refuse_to_overwrite_our_own(path)
    content = _WRITERS[chosen](shown, entries) if chosen in _WRITERS else log
    if str(path) == "-":
        sys.stdout.buffer.write(content)
    else:
        write_file(path, content, private=journal.sheet.is_secret)
        print_line(f"Wrote tournament {shown} to {path}.")
    if journal.sheet.status == "unfinished":
        print_progress(
            "It is unfinished, and the file gives answers away. Keep it from the agents."
        )


def import_(file: LogFile, digest: Digest = None) -> None:
    """Read an exported log, after the checks of `arena verify`. An unfinished one is taken too."""
    log = verify(read_text(file, MAX_IMPORT_BYTES), str(file), digest)

    async def store_it() -> tuple[int, int]:
        async with store_here(create=True) as store:
            return await import_log(store, log)

    number, new = context.run(store_it())
    _print_findings(log)
    if new:
        print_line(f"Imported {new} entries as tournament {number}. {log.unfinished}".strip())
    else:
        print_line(f"It is here already, as tournament {number}. Nothing was added.")


def verify_(file: LogFile, digest: Digest = None) -> None:
    """Check that an exported log is whole and unchanged, and that its marks follow from it.

    It needs no database. The exit status is 1 if a check fails or the log is unfinished.
    """
    log = verify(read_text(file, MAX_IMPORT_BYTES), str(file), digest)
    if log.unfinished:
        _print_findings(log)
        raise ArenaError(f"{file} is not a whole log. {log.unfinished} Ask for a later export.")
    print_results(log.results, title=str(file))
    print_line("")
    _print_findings(log)
    passed = "It is the record that was posted." if digest else "It agrees with itself."
    print_line(f"{file} passes every check that could be made. {passed}")


def _print_findings(log: CheckedLog) -> None:
    for heading, lines in (("Checked:", log.checked), ("Not checked:", log.unchecked)):
        print_line("\n- ".join((heading, *lines)) + "\n")
