"""`arena publish`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.console import print_line, print_progress
from arena.cli.context import store_here
from arena.web import publish as site_files


async def publish(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder to write. Other files in it stay.")
    ],
) -> None:
    """Write the public site as static files, with each replay, log and digest.

    A tournament that is in play, or held back for the judges, is listed without any of these.
    """
    async with store_here() as store:
        done = await site_files.publish(store, out)
    for number, why in done.faults.items():
        print_progress(f"Tournament {number} is left out. {why}")
    if sealed := [str(one.number) for one in done.league.tournaments if one.sealed]:
        print_progress(f"Sealed, and so listed without results: {', '.join(sealed)}.")
    for file in done.kept:
        print_progress(f"{file} is no longer part of the site. It was edited, so it was kept.")
    print_line(
        f"Published {done.files} files to {out}: {done.written} written, {done.removed} removed. "
        "Copy the folder to any static host."
    )
