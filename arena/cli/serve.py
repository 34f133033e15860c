"""`arena serve`."""

from dataclasses import replace
from typing import Annotated

import typer

from arena.cli.console import print_line
from arena.cli.context import LOOPBACK, Host, Platform, Port, store_here
from arena.cli.play import Break, Events, HoldFiles, Pack, SameRoom, Speed, listed, plan_of
from arena.cli.settings import load_settings
from arena.cli.wiring import connection_for, link_for_the_group, runner_if_possible, site_address
from arena.log.entries import ConsoleLinkMade
from arena.log.store import Store
from arena.organiser.commands import ChatCommands, command_queue
from arena.organiser.roster import RosterLog, handle_of
from arena.organiser.service import Service
from arena.packs import load_pack
from arena.referee.together import together
from arena.web.console import new_console_link, serve_sections
from arena.web.report import as_html
from arena.web.site import Site, serving_at

NewLink = Annotated[
    bool,
    typer.Option("--new-link", help="Print a new link to the console. The old one stops working."),
]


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
    plan = plan_of(pack, events, None, speed, "", hold_files, break_length, same_room)
    account = settings.referee(platform)
    organisers = {handle_of(one) for one in listed(settings.organisers)}
    load_pack(pack)
    with site_address(host, port) as site:
        async with store_here(create=True) as store, connection_for(store, account) as signed_in:
            room = await signed_in.room_info(signed_in.room)
            connection = replace(
                signed_in,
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
    print_line(f"Watch, with scores (keep this link from the agents): {site.secret_link(None)}")
    print_line(f"Watch, for everyone: {site.public_link(None)}")
    print_line(f"The league's home page: {site.root}/")
    if new_link or not await store.latest(ConsoleLinkMade):
        link = await new_console_link(store, site.root)
        print_line(f"Your console (keep this link secret; it is shown only now): {link}")
    else:
        print_line(f"Your console (if you have lost its link, add --new-link): {site.root}/console")
