"""`arena run` and `arena resume`."""

import asyncio
from datetime import UTC, datetime
from typing import Annotated

import typer

from arena.cli import context
from arena.cli.context import LOOPBACK, Host, Id, Json, Platform, Port, print_progress, store_here
from arena.cli.playing import (
    Break,
    Events,
    HoldFiles,
    Pack,
    Repeat,
    SameRoom,
    Seed,
    Speed,
    finish,
    nth_of_season,
    plan_of,
    play_watched,
    with_sandbox,
    with_sittings,
)
from arena.cli.settings import load_settings
from arena.cli.wiring import connection_for, pages, with_public_link
from arena.errors import ArenaError
from arena.log.entries import Agent
from arena.organiser.opening import check_fresh_rooms, check_plan, open_tournament
from arena.organiser.records import find
from arena.organiser.requests import parse_time, sleep_until
from arena.organiser.roster import RosterLog
from arena.organiser.tournament import clear_backlog
from arena.scoring import Results, Scoresheet, results_of

RESET_PAUSE = 120.0
_STOPPED = "Stopped. Nothing is lost: `arena resume` carries on."


def run(
    pack: Pack = "ranked",
    events: Events = "",
    agents: Annotated[str, typer.Option(help="Only these, as a,b.", show_default=False)] = "",
    seed: Seed = None,
    speed: Speed = 1.0,
    at: Annotated[str | None, typer.Option(help='Start then: 18:30, "in 10m" or ISO.')] = None,
    repeat: Repeat = 1,
    pause: Annotated[
        float | None,
        typer.Option(min=0, max=86400, help="Seconds between tournaments, to reset fresh agents."),
    ] = None,
    hold_files: HoldFiles = False,
    break_length: Break = None,
    same_room: SameRoom = False,
    platform: Platform = None,
    host: Host = LOOPBACK,
    port: Port = None,
    as_json: Json = False,
) -> None:
    """Play a tournament with the agents on the roster, and exit."""
    plan = plan_of(pack, events, seed, speed, agents, hold_files)
    plan = with_sittings(plan, break_length, same_room)
    start = parse_time(at, datetime.now(UTC)) if at else None
    account = load_settings().referee(platform)

    async def play() -> list[Results]:
        season: list[Results] = []
        async with store_here(create=True) as store, connection_for(store, account) as connection:
            roster_log = await RosterLog.load(store)
            await connection.room_info(connection.room)
            loaded, chosen, players = check_plan(plan, roster_log.agents(account.platform))
            if loaded.sittings:
                await check_fresh_rooms(connection, plan, players)
            connection = await with_sandbox(connection, chosen)
            async with pages(store, host, port) as site:
                connection = with_public_link(connection, site, account)
                if start:
                    print_progress(f"Starting at {start.astimezone():%Y-%m-%d %H:%M:%S %Z}.")
                    await sleep_until(connection.timer, start)
                for n in range(repeat):
                    if n:
                        await _pause(players, pause, speed)
                    if left := await clear_backlog(connection):
                        print_progress(
                            f"Tournament {left} is unfinished: `arena resume {left}` ends it."
                        )
                    await roster_log.journal.catch_up()
                    roster, nth = roster_log.agents(account.platform), nth_of_season(plan, n)
                    number = await open_tournament(connection, nth, roster, "tournament")
                    season.append(await play_watched(connection, number, site))
                    if not season[-1].standings:
                        break
        return season

    finish(context.run(play(), _STOPPED), as_json)


def resume(
    number: Id = None, host: Host = LOOPBACK, port: Port = None, as_json: Json = False
) -> None:
    """Carry on with a tournament where it stopped, at the same speed."""

    async def play() -> Results:
        async with store_here() as store:
            journal = await find(store, number)
            opened, sheet = journal.opened, Scoresheet(journal.entries)
            if sheet.status != "unfinished":
                print_progress(f"Tournament {journal.tournament} is over already.")
                await context.post_news_if_possible(store, journal.tournament)
                return results_of(journal.tournament, sheet)
            if opened.purpose in ("demo", "practice"):
                raise ArenaError(
                    f"Tournament {journal.tournament} was played on a local server that has gone. "
                    f"Start afresh with `arena {opened.purpose}`."
                )
            account = load_settings().referee(opened.platform)
            async with (
                connection_for(store, account) as connection,
                pages(store, host, port) as site,
            ):
                connection = with_public_link(connection, site, account)
                connection = await with_sandbox(connection, opened.events)
                return await play_watched(connection, journal.tournament, site)

    finish([context.run(play(), _STOPPED)], as_json)


async def _pause(players: list[Agent], seconds: float | None, speed: float) -> None:
    fresh = [agent.handle for agent in players if agent.fresh]
    if seconds is None:
        seconds = RESET_PAUSE / speed if fresh else 0.0
    reset = f" Reset {', '.join(fresh)} now." if fresh else ""
    print_progress(f"The next tournament starts in {seconds:.0f} s.{reset}")
    await asyncio.sleep(seconds)
