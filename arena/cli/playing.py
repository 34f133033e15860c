"""Plays one tournament with the terminal watching, for every command that plays."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer

from adapters.chat import ChatError
from arena.cli.context import err, print_json, print_progress
from arena.cli.live import LiveView
from arena.cli.tables import print_results
from arena.cli.wiring import runner_if_possible
from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.log.entries import Plan
from arena.log.store import StoreError
from arena.organiser import announcements
from arena.organiser.connection import Connection
from arena.organiser.requests import parse_break
from arena.organiser.tournament import Tournament
from arena.referee.outbox import RoomLostError
from arena.referee.together import with_background
from arena.scoring import Results
from arena.web.site import Site

MIN_SPEED, MAX_SPEED = 0.1, 1000

Pack = Annotated[str, typer.Option(help="classic, ranked, masters, or the path of your own.")]
Events = Annotated[str, typer.Option(help="Play only these events, as a,b.", show_default=False)]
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


def plan_of(
    pack: str, events: str, seed: int | None, speed: float, agents: str = "", hold: bool = False
) -> Plan:
    if math.isnan(speed) or not MIN_SPEED <= speed <= MAX_SPEED:
        raise ArenaError(f"--speed is {speed:g}. Choose between {MIN_SPEED} and {MAX_SPEED}.")
    return Plan(
        pack=pack,
        events=tuple(re.findall(r"[^\s,;]+", events)),
        agents=tuple(re.findall(r"[^\s,;]+", agents)),
        seed=None if seed is None else str(seed),
        speed=speed,
        hold_files=hold,
    )


def with_sittings(plan: Plan, pause: str | None, same_room: bool = False) -> Plan:
    seconds = None if pause is None else parse_break(pause)
    return plan.model_copy(update={"break_seconds": seconds, "same_room": same_room})


def nth_of_season(plan: Plan, n: int) -> Plan:
    """A chosen seed counts up, or the season would be one tournament again and again."""
    return plan.model_copy(update={"seed": plan.seed and str(int(plan.seed) + n)})


async def with_sandbox(connection: Connection, events: Sequence[str]) -> Connection:
    """The sandbox takes a while to build, so it is left out unless an event runs code."""
    if not any(EVENTS[name].needs_runner for name in events):
        return connection
    return replace(connection, runner=await runner_if_possible())


async def play_watched(connection: Connection, number: int, site: Site | None) -> Results:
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
        print_progress(
            f"Watch, with scores (keep this link from the agents): {site.secret_link(number)}"
        )
        print_progress(f"Watch, for everyone: {site.public_link(number)}")
    try:
        return await with_background(tournament.play(), view.draw())
    except (StoreError, RoomLostError, ChatError) as error:
        if opened.purpose != "tournament":
            raise
        raise ArenaError(f"{error} Play has stopped; `arena resume {number}` carries on.") from None


def finish(season: Sequence[Results], as_json: bool) -> None:
    if as_json and len(season) > 1:
        print_json([results.model_dump(mode="json") for results in season])
    else:
        for results in season:
            print_results(results, as_json)
    if not season[-1].standings:
        raise ArenaError("No agent passed the roll call. Fix what is named above, and try again.")
    if not season[-1].events:
        return
    last = season[-1].tournament
    print_progress(
        f"\nEvery mark and its reason: arena score {last} --explain {season[-1].standings[0].agent}"
    )
    print_progress(
        "The season: arena report" if len(season) > 1 else f"The replay: arena watch {last}"
    )
