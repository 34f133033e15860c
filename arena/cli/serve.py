"""`arena serve`."""

import re

from arena.cli import context
from arena.cli.context import LOOPBACK, Host, Platform, Port, say, store_here
from arena.cli.playing import (
    Break,
    Events,
    HoldFiles,
    Pack,
    SameRoom,
    Speed,
    plan_of,
    with_sittings,
)
from arena.cli.settings import load_settings
from arena.cli.wiring import pages, publish, runner_if_possible, venue_for
from arena.organiser import host as hosting
from arena.organiser.commands import ChatCommands
from arena.organiser.desk import Desk, handle_of
from arena.packs import load_pack
from arena.referee.together import together


def serve(
    pack: Pack = "ranked",
    events: Events = "",
    speed: Speed = 1.0,
    hold_files: HoldFiles = False,
    break_length: Break = None,
    same_room: SameRoom = False,
    platform: Platform = None,
    host: Host = LOOPBACK,
    port: Port = None,
) -> None:
    """Stay in the group, obey organisers' commands, keep the schedule and serve the web pages.

    The options set what /start plays. A tournament that was cut short is resumed.
    """
    settings, plan = load_settings(), plan_of(pack, events, None, speed, hold=hold_files)
    plan = with_sittings(plan, break_length, same_room)
    account = settings.referee(platform)
    organisers = {handle_of(one) for one in re.findall(r"[^\s,;]+", settings.organisers)}
    load_pack(pack)

    async def stay() -> None:
        async with (
            store_here(create=True) as store,
            venue_for(store, account) as venue,
            pages(store, host, port) as site,
        ):
            room = await venue.room_info(venue.room)
            venue.room, venue.runner = room.id, await runner_if_possible()
            publish(venue, site, account)
            keeper = hosting.Host(venue, await Desk.load(store), plan, say)
            commands = ChatCommands(keeper, organisers)
            await commands.offer()
            for problem in room.problems:
                say(f"! {problem}")
            say(f"Watch, with scores (keep this link from the agents): {site.secret_link(None)}")
            say(f"Watch, for everyone: {site.public_link(None)}")
            help_form = venue.chat.command_form("help")
            say(f"{venue.me.handle} is serving in {room.title}. Send {help_form} there.")
            await together([keeper.run(), commands.run()])

    context.run(stay(), "Stopped. `arena serve` carries on where it left off.")
