"""The site without a referee: `arena watch` serves it, and `arena publish` writes it to files."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.context import LOOPBACK, Host, Id, Port, store_here
from arena.cli.printing import print_line, print_progress
from arena.cli.wiring import pages
from arena.records import find
from arena.web import publish as site_files


async def watch(number: Id = None, host: Host = LOOPBACK, port: Port = None) -> None:
    """Serve a tournament's page, live or as a replay, until Ctrl-C."""
    async with store_here() as store, pages(store, host, port) as site:
        shown = (await find(store, number)).tournament
        print_line(f"With scores (keep this link from the agents): {site.secret_link(shown)}")
        print_line(f"For everyone: {site.public_link(shown)}")
        await asyncio.Event().wait()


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
