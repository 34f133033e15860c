"""`arena run`, `arena resume` and `arena serve`, which referee in the real group.

The file begins with what every command that plays shares: the options that make a `Plan`, and
playing a tournament while the terminal shows it.
"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated

import typer

from adapters.chat import ChatError
from arena.cli.context import LOOPBACK, Host, Id, Json, Platform, Port, store_here
from arena.cli.live import LiveView
from arena.cli.printing import err, print_json, print_line, print_progress
from arena.cli.settings import load_settings
from arena.cli.tables import print_results
from arena.cli.wiring import (
    connection_for,
    link_for_the_group,
    pages,
    post_news_of,
    runner_for,
    runner_if_possible,
    site_address,
)
from arena.errors import ArenaError
from arena.log.entries import Agent, ConsoleLinkMade, Plan
from arena.log.store import Store, StoreError
from arena.organiser import announcements
from arena.organiser.commands import ChatCommands, command_queue
from arena.organiser.connection import Connection
from arena.organiser.opening import check_fresh_rooms, check_plan, open_tournament
from arena.organiser.roster import RosterLog, handle_of
from arena.organiser.service import Service
from arena.organiser.tournament import Tournament, clear_backlog
from arena.organiser.typed_input import parse_break, parse_time
from arena.packs import load_pack
from arena.records import ScoredJournal, find
from arena.referee.outbox import RoomLostError
from arena.referee.together import together, with_background
from arena.scoring import Results
from arena.web.console import new_console_link, serve_sections
from arena.web.report import as_html
from arena.web.site import Site, serving_at

MIN_SPEED, MAX_SPEED = 0.1, 1000
RESET_PAUSE = 120.0  # tournament seconds between two tournaments, in which fresh agents are reset

Pack = Annotated[str, typer.Option(help="classic, ranked, masters, or the path of your own.")]
Events = Annotated[str, typer.Option(help="Play only these events, as a,b.", show_default=False)]
Agents = Annotated[str, typer.Option(help="Only these, as a,b.", show_default=False)]
Seed = Annotated[
    int | None, typer.Option(min=0, help="Deal from this seed. It makes the result an exhibition.")
]
Speed = Annotated[float, typer.Option(help="Divides every wait and window.")]
Repeat = Annotated[int, typer.Option(min=1, max=100, help="Play a season of this many.")]
HoldFiles = Annotated[
    bool, typer.Option("--hold-files", help="Post the replay and log only when judging has ended.")
]
Break = Annotated[
    str | None, typer.Option("--break", help="The break between two sittings: 10m, 2h or 1d.")
]
SameRoom = Annotated[
    bool, typer.Option("--same-room", help="Make no room for a second sitting: an exhibition.")
]
NewLink = Annotated[
    bool,
    typer.Option("--new-link", help="Print a new link to the console. The old one stops working."),
]


def _listed(typed: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,;]+", typed))


def plan_of(
    pack: str,
    events: str,
    seed: int | None,
    speed: float,
    agents: str = "",
    hold_files: bool = False,
    break_length: str | None = None,
    same_room: bool = False,
) -> Plan:
    if not MIN_SPEED <= speed <= MAX_SPEED:
        raise ArenaError(f"--speed is {speed:g}. Choose between {MIN_SPEED} and {MAX_SPEED}.")
    return Plan(
        pack=pack,
        events=_listed(events),
        agents=_listed(agents),
        seed=None if seed is None else str(seed),
        speed=speed,
        hold_files=hold_files,
        break_seconds=None if break_length is None else parse_break(break_length),
        same_room=same_room,
    )


def repeated(plan: Plan, times: int) -> list[Plan]:
    """A plan for each tournament of a season. A chosen seed counts up, so that the deals differ."""
    seeds = (plan.seed and str(int(plan.seed) + n) for n in range(times))
    return [plan.model_copy(update={"seed": seed}) for seed in seeds]


async def play_watched(connection: Connection, number: int, site: Site | None) -> ScoredJournal:
    """Play a tournament to its end, and show it in the terminal meanwhile."""
    tournament = await Tournament.load(connection, number)
    journal, opened = tournament.journal, tournament.journal.opened
    view = LiveView(err, tournament.referee.clock.now, opened.speed)
    journal.follow(view.feed)
    if tournament.referee.done.began:
        view.skip_backlog()
    else:
        what = f"Tournament {number}" if opened.events else "The roll call"
        print_progress(f"{what} takes {announcements.length_of(opened)}.")
    if site and tournament.sheet.status == "unfinished":
        print_progress(_links_to_watch(site, number))
    try:
        await with_background(tournament.play(), view.draw())
    except (StoreError, RoomLostError, ChatError) as error:
        if opened.purpose != "tournament":
            raise
        raise ArenaError(f"{error} Play has stopped; `arena resume {number}` carries on.") from None
    return journal


def _links_to_watch(site: Site, number: int | None) -> str:
    return (
        f"Watch, with scores (keep this link from the agents): {site.secret_link(number)}\n"
        f"Watch, for everyone: {site.public_link(number)}"
    )


def print_season(season: Sequence[Results], as_json: bool) -> None:
    """The results of one tournament or of several, and the commands that tell more."""
    if as_json and len(season) > 1:
        print_json([results.model_dump(mode="json") for results in season])
    else:
        for results in season:
            print_results(results, as_json)
    number, standings = season[-1].tournament, season[-1].standings
    if not standings:
        raise ArenaError("No agent passed the roll call. Fix what is named above, and try again.")
    if season[-1].events:
        winner = standings[0].agent
        print_progress(f"\nEvery mark and its reason: arena score {number} --explain {winner}")
        if len(season) > 1:
            print_progress("The season: arena report")
        else:
            print_progress(f"The replay: arena watch {number}")


async def run(
    pack: Pack = "ranked",
    events: Events = "",
    agents: Agents = "",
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
    plan = plan_of(pack, events, seed, speed, agents, hold_files, break_length, same_room)
    start = parse_time(at, datetime.now(UTC)) if at else None
    account = load_settings().referee(platform)
    season: list[Results] = []
    async with store_here(create=True) as store, connection_for(store, account) as connection:
        # Whatever could stop the tournament is reported now, and not after the wait for `--at`.
        roster_log = await RosterLog.load(store)
        await connection.room_info(connection.room)
        loaded, chosen, players = check_plan(plan, roster_log.agents(account.platform))
        if loaded.sittings:
            await check_fresh_rooms(connection, plan, players)
        async with pages(store, host, port) as site:
            link = link_for_the_group(site, account)
            connection = replace(connection, runner=await runner_for(chosen), public_link=link)
            if start:
                await _wait_until(start)
            for one in repeated(plan, repeat):
                if season:
                    await _pause(players, pause, speed)
                if old := await clear_backlog(connection):
                    print_progress(f"Tournament {old} is unfinished: `arena resume {old}` ends it.")
                await roster_log.journal.catch_up()
                roster = roster_log.agents(account.platform)
                number = await open_tournament(connection, one, roster, "tournament")
                season.append((await play_watched(connection, number, site)).results())
                if not season[-1].standings:
                    break
    print_season(season, as_json)


async def _wait_until(start: datetime) -> None:
    """Wait in short steps and check the wall clock, because the machine may sleep meanwhile."""
    print_progress(f"Starting at {start.astimezone():%Y-%m-%d %H:%M:%S %Z}.")
    while (left := (start - datetime.now(UTC)).total_seconds()) > 0.001:  # noqa: ASYNC110
        await asyncio.sleep(min(left, 30))


async def _pause(players: list[Agent], seconds: float | None, speed: float) -> None:
    fresh = [agent.handle for agent in players if agent.fresh]
    if seconds is None:
        seconds = RESET_PAUSE / speed if fresh else 0.0
    reset = f" Reset {', '.join(fresh)} now." if fresh else ""
    print_progress(f"The next tournament starts in {seconds:.0f} s.{reset}")
    await asyncio.sleep(seconds)


async def resume(
    number: Id = None, host: Host = LOOPBACK, port: Port = None, as_json: Json = False
) -> None:
    """Carry on with a tournament where it stopped, at the same speed."""
    async with store_here() as store:
        journal = await find(store, number)
        number, opened = journal.tournament, journal.opened
        if journal.sheet.status != "unfinished":
            print_progress(f"Tournament {number} is over already.")
            await post_news_of(store, journal)
        elif opened.purpose in ("demo", "practice"):
            raise ArenaError(
                f"Tournament {number} was played on a local server that has gone. "
                f"Start afresh with `arena {opened.purpose}`."
            )
        else:
            account = load_settings().referee(opened.platform)
            async with connection_for(store, account) as bare, pages(store, host, port) as site:
                link = link_for_the_group(site, account)
                connection = replace(bare, runner=await runner_for(opened.events), public_link=link)
                journal = await play_watched(connection, number, site)
    print_season([journal.results()], as_json)


async def serve(
    pack: Pack = "ranked",
    events: Events = "",
    speed: Speed = 1.0,
    hold_files: HoldFiles = False,
    break_length: Break = None,
    same_room: SameRoom = False,
    platform: Platform = None,
    host: Host = LOOPBACK,
    port: Port = None,
    new_link: NewLink = False,
) -> None:
    """Stay in the group, obey organisers' commands, keep the schedule and serve the web pages.

    The options set what /start plays. A tournament that was cut short is resumed.
    """
    settings = load_settings()
    plan = plan_of(
        pack,
        events,
        None,
        speed,
        hold_files=hold_files,
        break_length=break_length,
        same_room=same_room,
    )
    account = settings.referee(platform)
    organisers = {handle_of(one) for one in _listed(settings.organisers)}
    load_pack(pack)
    with site_address(host, port) as site:
        async with store_here(create=True) as store, connection_for(store, account) as bare:
            room = await bare.room_info(bare.room)
            connection = replace(
                bare,
                room=room.id,
                site_root=site.root,
                public_link=link_for_the_group(site, account),
                runner=await runner_if_possible(),
                commands=command_queue(),
                report_page=as_html,
            )
            service = Service(connection, await RosterLog.load(store), plan, print_line)
            commands = ChatCommands(service, organisers)
            await commands.offer()
            async with serving_at(site, store, serve_sections(service, site)):
                for problem in room.problems:
                    print_line(f"! {problem}")
                await _print_links(site, store, new_link)
                referee, help_form = connection.me.handle, connection.chat.command_form("help")
                print_line(f"{referee} is serving in {room.title}. Send {help_form} there.")
                await together([service.run(), commands.run()])


async def _print_links(site: Site, store: Store, new_link: bool) -> None:
    print_line(_links_to_watch(site, None))
    print_line(f"The league's home page: {site.root}/")
    if new_link or not await store.latest(ConsoleLinkMade):
        link = await new_console_link(store, site.root)
        print_line(f"Your console (keep this link secret; it is shown only now): {link}")
    else:
        print_line(f"Your console (if you have lost its link, add --new-link): {site.root}/console")
