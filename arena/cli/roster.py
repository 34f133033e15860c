"""`arena invite`, `arena agents` and `arena remove`."""

from contextlib import nullcontext
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.console import print_json, print_line, print_progress, printable
from arena.cli.context import Json, Platform, store_here
from arena.cli.settings import load_settings
from arena.cli.tables import plain_table, print_wide
from arena.cli.wiring import signed_in
from arena.errors import ArenaError
from arena.frameworks import shipped
from arena.frameworks.setup import Setting
from arena.organiser.advice import kinds_in, welcome_pack
from arena.organiser.roster import RosterLog, enrol, invitation, read_invitations

_KINDS = ", ".join(kinds_in(shipped()))
_TEMPLATES = ("phase0",)


async def invite(
    handle: Annotated[
        str | None, typer.Argument(help="@name_bot, name_bot, t.me/name_bot, or an account's id.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="What the referee calls it.")] = None,
    kind: Annotated[str | None, typer.Option(help=f"{_KINDS}, or any other.")] = None,
    room: Annotated[str | None, typer.Option(help="The id of a room of its own, or main.")] = None,
    architecture: Annotated[
        str | None, typer.Option(help="For reports. By default its kind.")
    ] = None,
    fresh: Annotated[
        bool | None, typer.Option("--fresh/--experienced", help="Whether it has a past.")
    ] = None,
    source: Annotated[
        Path | None, typer.Option("--from", help="A roster file: TOML, CSV, or a handle a line.")
    ] = None,
    platform: Platform = None,
) -> None:
    """Put an agent on the roster, or change its entry, and print the settings that it needs."""
    given = {"name": name, "kind": kind, "room": room, "architecture": architecture, "fresh": fresh}
    if (handle is None) == (source is None):
        raise ArenaError("Give a handle, as in `arena invite @name_bot`, or else --from FILE.")
    if source and any(value is not None for value in given.values()):
        raise ArenaError("With --from, put names, kinds and rooms in the file.")
    if source and str(source) in _TEMPLATES and not source.exists():
        raise ArenaError(
            f"That roster needs handles. Save it with `arena agents --template {source} > "
            "roster.toml`, fill them in, and use --from roster.toml."
        )
    wanted = read_invitations(source) if source else [invitation({"handle": handle, **given})]
    account = load_settings().account(platform)
    is_set_up = account.token and account.room
    if not is_set_up:
        print_progress(
            "No referee is set up yet, so the handle is unchecked. `arena init` sets one up."
        )
    async with (
        signed_in(account) if is_set_up else nullcontext((None, None)) as (chat, me),
        store_here(create=True) as store,
    ):
        for agent in await enrol(store, wanted, chat, me, account.room):
            room = agent.room or account.room or "ROOM_ID"
            where = Setting(account.platform, me.id if me else "REFEREE_ID", room, account.api_url)
            print_line(welcome_pack(agent, where, chat) + "\n")
    print_line("When the bots are in their rooms and running, check them with `arena doctor`.")


async def agents(
    template: Annotated[
        str | None, typer.Option(help="Print a roster file to fill in instead: phase0.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the roster."""
    if template:
        if template not in _TEMPLATES:
            raise ArenaError(f"There is no template {template!r}. Use {', '.join(_TEMPLATES)}.")
        typer.echo((files("event_packs") / "rosters" / f"{template}.toml").read_text("utf-8"))
        return
    roster = []
    if load_settings().db.exists():
        async with store_here() as store:
            roster = (await RosterLog.load(store)).agents()
    if as_json:
        print_json([agent.model_dump() for agent in roster])
    elif not roster:
        print_line("The roster is empty. Add an agent with `arena invite @its_bot`.")
    else:
        table = plain_table("Handle", "Name", "Kind", "Architecture", "State", "Room", "Id")
        for a in roster:
            state = "fresh" if a.fresh else "experienced"
            cells = (a.handle, a.name, a.kind, a.architecture, state, a.room or "main", a.id)
            table.add_row(*(printable(cell or "–") for cell in cells))
        print_wide(table)


async def remove(handle: Annotated[str, typer.Argument(help="Its handle or name.")]) -> None:
    """Take an agent off the roster. Its results stay."""
    async with store_here(create=True) as store:
        agent = await (await RosterLog.load(store)).remove(handle)
    print_line(f"Removed {agent.address} from the roster.")
