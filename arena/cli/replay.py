"""`arena replay` and `arena watch`."""

import asyncio
from typing import Annotated

import typer

from arena.cli.console import out, print_line
from arena.cli.context import LOOPBACK, Host, Id, Port, read_tournament, store_here
from arena.cli.live import LiveView
from arena.cli.tables import print_results
from arena.errors import ArenaError
from arena.organiser.records import find
from arena.referee.together import with_background

USUAL_SPEED = 20.0


async def replay(
    number: Id = None,
    speed: Annotated[
        float | None,
        typer.Option(help="Times real play. By default 20, or at once without a terminal."),
    ] = None,
) -> None:
    """Play a logged tournament back in the terminal."""
    if speed is not None and not speed > 0:
        raise ArenaError("--speed must be above 0. Try --speed 20.")
    pace = speed or (USUAL_SPEED if out.is_terminal else float("inf"))
    journal = await read_tournament(number)
    t = 0.0
    view = LiveView(out, lambda: t, pace)
    view.conversation = True
    view.feed(journal.opened)

    async def feed() -> None:
        nonlocal t
        for entry in journal.entries[1:]:
            await asyncio.sleep(max(0.0, entry.t - t) / pace)
            t = max(t, entry.t)
            view.feed(entry)

    await with_background(feed(), view.draw())
    print_results(journal.results())


async def watch(number: Id = None, host: Host = LOOPBACK, port: Port = None) -> None:
    """Serve a tournament's page, live or as a replay, until Ctrl-C."""
    from arena.cli.wiring import pages  # a replay in the terminal needs no web server

    async with store_here() as store, pages(store, host, port) as site:
        shown = (await find(store, number)).tournament
        print_line(f"With scores (keep this link from the agents): {site.secret_link(shown)}")
        print_line(f"For everyone: {site.public_link(shown)}")
        await asyncio.Event().wait()
