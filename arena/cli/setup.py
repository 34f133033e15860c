"""The commands that get a group ready to play.

`init` sets the referee up. `invite`, `agents` and `remove` keep the roster. `doctor` checks it all.
"""

import asyncio
import re
import time
from contextlib import nullcontext
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer
from pydantic import SecretStr

from adapters.chat import Author, Chat, RefusedError, RoomInfo
from adapters.platforms import CHOICES, DEFAULT_PLATFORM, PLATFORMS
from adapters.retrying import with_retries
from arena.cli import context
from arena.cli.context import Json, Platform, store_here
from arena.cli.play import Agents, Speed, plan_of, play_watched
from arena.cli.printing import can_ask, print_json, print_line, print_progress, printable
from arena.cli.settings import ENV_FILE, Account, load_settings
from arena.cli.tables import plain_table, print_wide
from arena.cli.wiring import connection_for, runner_if_possible, signed_in
from arena.errors import ArenaError
from arena.files import read_text, write_file
from arena.frameworks import shipped
from arena.frameworks.setup import Setting
from arena.log.lock import sole_poller
from arena.organiser.advice import kinds_in, welcome_pack
from arena.organiser.announcements import attendance_lines
from arena.organiser.opening import open_tournament
from arena.organiser.roster import Invitation, RosterLog, enrol, invitation, read_invitations
from arena.organiser.tournament import clear_backlog

LONGEST_WAIT = 600.0  # real seconds to wait for a first message in the group
_KINDS = ", ".join(kinds_in(shipped()))
_TEMPLATES = ("phase0",)


def init(
    platform: Platform = None,
    room: Annotated[
        str | None, typer.Option("--chat", "--channel", help="The group's id, if you know it.")
    ] = None,
) -> None:
    """Check the referee's token, find the group, and write .env.

    Without a terminal the token must be in the environment.
    """
    settings = load_settings()
    if not platform and can_ask() and not settings.with_tokens():
        while platform not in PLATFORMS:
            platform = typer.prompt(CHOICES, DEFAULT_PLATFORM.name, err=True).strip().lower()
    account = settings.account(platform)
    about = PLATFORMS[account.platform]
    if not account.token:
        if not can_ask():
            raise ArenaError(f"{about.how_to_get_a_token} Put it in {about.setting('token')}.")
        print_progress(f"{about.how_to_get_a_token}\n{about.bot_settings}")
        typed = typer.prompt("Token (hidden)", hide_input=True, err=True)
        account = account._replace(token=SecretStr(typed.strip()))

    async def set_up() -> list[RoomInfo]:
        async with signed_in(account) as (chat, me):
            print_line(f"The token works: the referee is {me.handle}.")
            _save(about.setting("token"), account.token.get_secret_value())
            if account.api_url:
                _save(about.setting("api_url"), account.api_url)
            if known := room or account.room:
                return [await with_retries(lambda: chat.room(known))]
            with sole_poller(account.token.get_secret_value()):
                return await _wait_for_rooms(chat, me)

    found = _choose_room(context.run(set_up()))
    _save(about.setting("room"), found.id)
    print_line(f"The group is {found.title} ({found.id}). Wrote {ENV_FILE}.")
    for problem in found.problems:
        print_line(f"! {problem}")
    if found.why_no_fresh_room:
        print_line(f"Only for the pack masters: {found.why_no_fresh_room}")
    print_line("Next: `arena invite @an_agent_bot`, then `arena doctor`.")


async def _wait_for_rooms(chat: Chat, me: Author) -> list[RoomInfo]:
    ask = f"Add the referee to the group with {chat.invite_link(me)} and write something there"
    give_up = time.monotonic() + (LONGEST_WAIT if can_ask() else 0)
    if can_ask():
        print_progress(f"{ask}. Waiting…")
    while True:
        # With no cursor nothing is confirmed, so an unfinished tournament loses nothing.
        batch = await with_retries(lambda: chat.pull(None, (), wait=can_ask()))
        rooms = {}
        for room in dict.fromkeys(update.room for update in batch.updates):
            try:
                info = await chat.room(room)
            except RefusedError:
                continue  # a private chat, or a group that the bot has left
            rooms[info.id] = info
        if rooms:
            return list(rooms.values())
        if time.monotonic() >= give_up:
            raise ArenaError(f"No group was found. {ask}, or give its id with --chat.")
        await asyncio.sleep(1)


def _choose_room(rooms: list[RoomInfo]) -> RoomInfo:
    if len(rooms) == 1:
        return rooms[0]
    listed = "\n".join(f"{n}. {room.title} ({room.id})" for n, room in enumerate(rooms, 1))
    if not can_ask():
        raise ArenaError(printable(f"It is in several groups. Choose with --chat:\n{listed}"))
    print_progress(listed)
    while not 1 <= (n := typer.prompt("The main room", type=int, err=True)) <= len(rooms):
        print_progress(f"Choose from 1 to {len(rooms)}.")
    return rooms[int(n) - 1]


def _save(name: str, value: str) -> None:
    """Other lines stay as they are. Only the owner may read the file, as it holds a token."""
    text, new = read_text(ENV_FILE) if ENV_FILE.exists() else "", f"{name}={value}"
    line = re.compile(rf"^[ \t]*(?:export[ \t]+)?{name}[ \t]*=.*$", re.IGNORECASE | re.MULTILINE)
    text, replaced = line.subn(lambda _: new, text)
    if not replaced:
        text = (text.rstrip("\n") + "\n" if text.strip() else "") + new + "\n"
    write_file(ENV_FILE, text.encode(), private=True)


def invite(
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
    context.run(_enrol(wanted, load_settings().account(platform)))


async def _enrol(wanted: list[Invitation], account: Account) -> None:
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


async def doctor(agents: Agents = "", speed: Speed = 1.0, platform: Platform = None) -> None:
    """Check the token, the referee's rights and the sandbox, and hold a roll call."""
    plan, account = plan_of("classic", "", None, speed, agents), load_settings().referee(platform)
    async with store_here(create=True) as store, connection_for(store, account) as connection:
        print_line(f"✓ Token: the referee is {connection.me.handle} (id {connection.me.id}).")
        roster = (await RosterLog.load(store)).agents(account.platform)
        for room in dict.fromkeys((connection.room, *(a.room for a in roster if a.room))):
            info = await connection.room_info(room)
            print_line(f"{'!' if info.problems else '✓'} Room: {info.title} ({info.id}).")
            for problem in info.problems:
                print_line(f"  {problem}")
            if info.why_no_fresh_room:
                print_line(f"  Only for the pack masters: {info.why_no_fresh_room}")
        if await runner_if_possible():
            print_line("✓ Sandbox: built.")
        await clear_backlog(connection)
        number = await open_tournament(connection, plan, roster, "roll_call")
        journal = await play_watched(connection, number, None)
    print_line("\n".join(attendance_lines(journal.sheet)))
    if absent := journal.sheet.absent:
        raise ArenaError(
            f"{', '.join(absent)} did not pass the roll call. Fix what is named "
            "above, and run `arena doctor` again."
        )
    print_line("All set: `arena run` plays a tournament.")
