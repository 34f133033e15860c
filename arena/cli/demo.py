"""`arena demo`."""

import asyncio
import sys
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import typer

from adapters.platforms import CHOICES, PLATFORMS, USUAL
from arena.bots.house import HOUSE, REHEARSAL
from arena.cli import context
from arena.cli.console import can_ask, print_progress
from arena.cli.context import LOOPBACK, Host, Json, Port, store_here
from arena.cli.local import local_group
from arena.cli.play import (
    Events,
    Pack,
    Repeat,
    Seed,
    Speed,
    finish,
    nth_of_season,
    plan_of,
    play_watched,
    with_sandbox,
)
from arena.cli.settings import load_settings
from arena.cli.wiring import pages
from arena.log.store import Store
from arena.organiser.opening import check_plan, open_tournament
from arena.referee.together import with_background
from arena.scoring import Results
from arena.web.site import Site

DEMO_SPEED = 30.0


def demo(
    pack: Pack = "classic",
    seed: Seed = None,
    platform: Annotated[str, typer.Option(help=f"{CHOICES}.")] = USUAL.name,
    events: Events = "",
    speed: Speed = DEMO_SPEED,
    repeat: Repeat = 1,
    rehearsal: Annotated[
        bool, typer.Option("--rehearsal", help="Play stand-ins for the Phase 0 roster.")
    ] = False,
    host: Host = LOOPBACK,
    port: Port = None,
    as_json: Json = False,
) -> None:
    """Play a whole tournament of house bots on a local server. It needs no account and no key."""
    plan, platform = plan_of(pack, events, seed, speed), load_settings().platform(platform)
    server = PLATFORMS[platform].local_server(speed)
    house = REHEARSAL if rehearsal else HOUSE

    async def play(store: Store, site: Site) -> list[Results]:
        season = []
        async with local_group(store, server, platform, house, plan) as group:
            connection = replace(group.connection, public_link=site.public_link)
            connection = await with_sandbox(connection, check_plan(plan, group.roster)[1])
            for n in range(repeat):
                await connection.inbox().drain()
                number = await open_tournament(
                    connection, nth_of_season(plan, n), group.roster, "demo"
                )
                season.append(
                    await with_background(
                        play_watched(connection, number, site), group.bots_alive()
                    )
                )
        return season

    async def play_and_show() -> None:
        async with store_here(create=True) as store, pages(store, host, port) as site:
            season = await play(store, site)
            finish(season, as_json)
            if can_ask() and sys.stdout.isatty() and not as_json:
                link = site.public_link(season[-1].tournament)
                print_progress(
                    f"\nThe podium and the replay stay up until you press Ctrl-C: {link}"
                )
                # The demo has done its work, so Ctrl-C is now its ordinary end.
                with suppress(asyncio.CancelledError):
                    await asyncio.Event().wait()

    context.run(play_and_show())
