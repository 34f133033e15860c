"""`arena demo` and `arena practice`, which play on a local server and need no account.

Both make a group there. The referee and the house bots join it through the real client libraries.
`practice` also waits for the user's own agent to connect, and can relay its model calls.
"""

import asyncio
import json
import sys
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Annotated

import typer
from pydantic import SecretStr

from adapters.chat import Author, Chat
from adapters.local.platform import Account, LocalPlatform
from adapters.platforms import CHOICES, DEFAULT_PLATFORM, PLATFORMS, practice_server
from arena.bots.client import BotClient
from arena.bots.house import HOUSE, REHEARSAL, HouseBot
from arena.cli import play, settings
from arena.cli.context import LOOPBACK, Host, Json, Port, store_here
from arena.cli.play import Events, Pack, Repeat, Seed, Speed
from arena.cli.printing import can_ask, print_line, print_progress
from arena.cli.tables import print_explanation, print_results
from arena.cli.wiring import pages, runner_for, signed_in
from arena.errors import ArenaError
from arena.frameworks.setup import Setting
from arena.log.entries import Agent, Plan, Purpose
from arena.log.store import Store
from arena.model_client import ModelClient, ModelError, SettingNames, model_client
from arena.organiser.advice import kind_of, practice_settings_for, setup_of
from arena.organiser.connection import Connection
from arena.organiser.opening import check_plan, open_tournament
from arena.organiser.roster import agent_for, invitation
from arena.packs import load_pack
from arena.records import ScoredJournal
from arena.referee.clock import scheduler_timer
from arena.referee.together import together, with_background
from arena.web.exports import as_html
from arena.web.site import Site

DEMO_SPEED = 30.0
# The same on every run, so that an agent is set up once. It opens nothing but this local server.
PRACTICE_TOKEN = "2001:practice-on-this-machine-only-000000"
_RUN_LOCALLY = ("hermes", "openclaw", "omegaclaw", "model")
SETTLING = 2.0  # real seconds; a gateway polls a little before it is ready to answer
_NAMES = SettingNames("--model-url", "the model that your agent asks for", "ARENA_BOT_KEY")
_PATIENCE = 600.0  # real seconds for one relayed call, which is as long as OmegaClaw waits
_NO_ENDPOINT = (
    "Run `arena practice` again with --model-url, such as https://api.anthropic.com/v1 or "
    "http://localhost:11434/v1, and with that endpoint's key in ARENA_BOT_KEY."
)


async def demo(
    pack: Pack = "classic",
    seed: Seed = None,
    platform: Annotated[str, typer.Option(help=f"{CHOICES}.")] = DEFAULT_PLATFORM.name,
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
    plan = play.plan_of(pack, events, seed, speed)
    platform = settings.load_settings().platform(platform)
    server = PLATFORMS[platform].local_server(speed)
    house = REHEARSAL if rehearsal else HOUSE
    async with store_here(create=True) as store, pages(store, host, port) as site:
        async with _local_group(store, server, platform, house, plan) as group:
            group.connection = replace(group.connection, public_link=site.public_link)
            plans = play.repeated(plan, repeat)
            season = [(await group.play(one, "demo", site)).results() for one in plans]
        play.print_season(season, as_json)
        if can_ask() and sys.stdout.isatty() and not as_json:
            link = site.public_link(season[-1].tournament)
            print_progress(f"\nThe podium and the replay stay up until you press Ctrl-C: {link}")
            # The demo has done its work, so Ctrl-C is now its ordinary end.
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()


async def practice(
    events: Events = "",
    pack: Pack = "ranked",
    kind: Annotated[str, typer.Option(help="hermes, openclaw or omegaclaw.")] = "",
    name: Annotated[str, typer.Option(help="What the referee calls your agent.")] = "Challenger",
    own_room: Annotated[
        bool, typer.Option("--own-room", help="Keep it apart from the house bots.")
    ] = False,
    model_url: Annotated[
        str,
        typer.Option(help="Where an OmegaClaw's model calls go on to. The key is ARENA_BOT_KEY."),
    ] = "",
    seed: Seed = None,
    speed: Speed = 1.0,
    api_port: Annotated[
        int, typer.Option(min=0, max=65535, help="The local server's port.")
    ] = 8081,
    wait: Annotated[int, typer.Option(min=1, help="Seconds to wait for your agent.")] = 900,
    host: Host = LOOPBACK,
    port: Port = None,
    as_json: Json = False,
) -> None:
    """Start a local Telegram server, wait for your agent, play it, and explain its marks."""
    plan, server = play.plan_of(pack, events, seed, speed), practice_server(speed)
    wanted = invitation({"handle": "@challenger_bot", "name": name, "kind": kind}, "Your agent")
    kind, key = kind_of(kind), settings.load_settings().bot_key.get_secret_value()
    setup = setup_of(kind)
    if kind == "nanoclaw":
        raise ArenaError(
            f"NanoClaw can reach only real {DEFAULT_PLATFORM.title}. Practise in a private "
            "group, with `arena run`."
        )
    rivals = [bot for bot in HOUSE if bot.name.lower() != name.lower()][:3]
    async with (
        model_client(model_url, "", key, _NAMES, _PATIENCE) as client,
        store_here(create=True) as store,
        _local_group(store, server, DEFAULT_PLATFORM.name, rivals, plan, api_port) as group,
        pages(store, host, port) as site,
    ):
        referee, room = group.connection.me, group.connection.room
        yours = server.add_bot(wanted.handle, name, token=PRACTICE_TOKEN)
        if own_room or setup.own_room:
            room = server.add_room("Practice", forum=group.has_two_sittings)
        server.join(room, Account(referee), admin=True)
        server.join(room, yours, admin=True)
        relay = _ModelRelay(client if model_url else None)
        gateway = server.add_gateway(yours, relay.pass_on, model_url and model_url + key)
        where = Setting(DEFAULT_PLATFORM.name, referee.id, room, server.url, yours.token, gateway)
        if setup.through_gateway and not model_url:
            print_progress(
                f"Your agent's model calls will come here, and cannot go on. {_NO_ENDPOINT}"
            )
        (print_progress if as_json else print_line)(_how_to_join(kind, where))
        await _wait_for_agent(server, yours, wait)
        agent = agent_for(wanted, yours.author, []).model_copy(update={"room": room})
        group.roster.insert(0, agent)
        journal = await group.play(plan, "practice", site)
    results = journal.results()
    standing = next((one for one in results.standings if one.agent == agent.handle), None)
    if standing and not as_json:
        print_explanation(standing, journal)
    print_results(results, as_json)
    if not standing:
        raise ArenaError("Your agent did not pass the roll call. Check its settings above.")


@dataclass
class _LocalGroup:
    connection: Connection
    roster: list[Agent]
    has_two_sittings: bool
    bots: asyncio.Task[list[None]]  # runs all the house bots

    async def play(self, plan: Plan, purpose: Purpose, site: Site) -> ScoredJournal:
        """Play one tournament. If a house bot fails, so does play: it must not pass for silence."""
        await self.connection.inbox().drain()
        number = await open_tournament(self.connection, plan, self.roster, purpose)
        playing = play.play_watched(self.connection, number, site)
        return await with_background(playing, asyncio.shield(self.bots))


@asynccontextmanager
async def _local_group(
    store: Store,
    server: LocalPlatform,
    platform: str,
    house: Sequence[HouseBot],
    plan: Plan,
    port: int = 0,
) -> AsyncIterator[_LocalGroup]:
    two_sittings = load_pack(plan.pack).sittings is not None
    async with AsyncExitStack() as stack:
        stack.push_async_callback(server.stop)
        try:
            await server.start(port)
        except OSError:
            raise ArenaError(f"Port {port} is in use. Choose another with --api-port.") from None
        room = server.add_room("The Claw Games", forum=two_sittings)

        async def join(handle: str, name: str) -> tuple[Chat, Author]:
            bot = server.add_bot(handle, name)
            server.join(room, bot, admin=True)
            account = settings.Account(platform, SecretStr(bot.token), room, server.url)
            return await stack.enter_async_context(signed_in(account))

        chat, me = await join("@claw_referee_bot", "Referee")
        roster, clients = [], []
        for bot in house:
            its_chat, author = await join(bot.handle, bot.name)
            responder = bot.responder(author, two_sittings)
            clients.append(BotClient(its_chat, author, responder, bot.habits, me.id, plan.speed))
            roster.append(
                Agent(
                    handle=author.handle, name=bot.name, id=author.id, kind="house",
                    architecture=bot.architecture, fresh=bot.fresh,
                )
            )  # fmt: skip
        bots = asyncio.create_task(together(client.live([room]) for client in clients))
        stack.push_async_callback(asyncio.wait, [bots])
        stack.callback(bots.cancel)
        _, events, _ = check_plan(plan, roster)
        # Each server numbers its updates afresh, so no cursor of an earlier one may be used.
        connection = Connection(
            chat=chat, me=me, room=room, store=store, timer=stack.enter_context(scheduler_timer()),
            source=f"local/{uuid.uuid4()}", replay_page=as_html, runner=await runner_for(events),
        )  # fmt: skip
        yield _LocalGroup(connection, roster, two_sittings, bots)


class _ModelRelay:
    """Passes an agent's model calls on to the one endpoint that its builder named.

    OmegaClaw takes a failed call for silence and says nothing in the chat, so each kind of failure
    is told in the terminal, once.
    """

    def __init__(self, client: ModelClient | None) -> None:
        self._client = client
        self._told: set[tuple[str, int]] = set()

    async def pass_on(self, call: str, request: bytes) -> tuple[int, bytes]:
        try:
            if not self._client:
                raise ModelError(f"No endpoint was named. {_NO_ENDPOINT}", 400)
            return 200, await self._client.relay(call, request)
        except ModelError as error:
            if (call, error.status) not in self._told:
                self._told.add((call, error.status))
                print_progress(f"Your agent's call for {call} failed. {error}")
            status = error.status if error.status >= 400 else 502
            return status, json.dumps({"error": {"message": str(error)}}).encode()


async def _wait_for_agent(server: LocalPlatform, yours: Account, seconds: int) -> None:
    try:
        await asyncio.wait_for(server.wait_online(yours), seconds)
    except TimeoutError:
        raise ArenaError(
            f"No agent polled {server.url} in {seconds} s. Start it with the settings above."
        ) from None
    print_progress("Your agent is here.")
    await asyncio.sleep(SETTLING)


def _how_to_join(kind: str, where: Setting) -> str:
    lines = [
        f"The local {DEFAULT_PLATFORM.title} server is at {where.api_url}. "
        "Start your agent with:\n",
        f"  {DEFAULT_PLATFORM.name.upper()}_BOT_TOKEN={where.token}",
        f"  Bot API root: {where.api_url}",
        f"  Group: {where.room}",
        f"  Referee's id: {where.referee}\n",
        *(practice_settings_for(one, where) + "\n" for one in ([kind] if kind else _RUN_LOCALLY)),
    ]
    return "\n".join((*lines, "Waiting for your agent…"))
