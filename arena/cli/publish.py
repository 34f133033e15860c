"""`arena publish`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import context
from arena.cli.console import print_line, print_progress
from arena.cli.context import store_here
from arena.web.league import publish as site_files


def publish(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder to write. Other files in it stay.")
    ],
) -> None:
    """Write the public site as static files, with each replay, log and digest.

    A tournament that is in play, or held back for the judges, is listed without any of these.
    """

    async def write() -> site_files.Published:
        async with store_here() as store:
            return await site_files.publish(store, out)

    done = context.run(write(), "Stopped. Run the command again to finish the site.")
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
