"""`arena demo`."""

from dataclasses import replace
from typing import Annotated

import typer

from adapters.platforms import CHOICES, PLATFORMS, USUAL
from arena.bots.house import HOUSE, REHEARSAL
from arena.cli import context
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
from arena.organiser.opening import check_plan, open_tournament
from arena.referee.together import with_background
from arena.scoring import Results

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

    async def play() -> list[Results]:
        season = []
        async with (
            store_here(create=True) as store,
            local_group(store, server, platform, house, plan) as group,
            pages(store, host, port) as site,
        ):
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

    finish(context.run(play()), as_json)
