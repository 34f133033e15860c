"""`arena practice`."""

import asyncio
import json
from typing import Annotated

import typer

from adapters.local.platform import Account, LocalPlatform
from adapters.platforms import USUAL, practice_server
from arena.bots.house import HOUSE
from arena.cli import context
from arena.cli.console import print_line, print_progress
from arena.cli.context import LOOPBACK, Host, Json, Port, store_here
from arena.cli.local import local_group
from arena.cli.play import Events, Pack, Seed, Speed, plan_of, play_watched, with_sandbox
from arena.cli.settings import load_settings
from arena.cli.tables import print_explanation, print_results
from arena.cli.wiring import pages
from arena.errors import ArenaError
from arena.frameworks.setup import Setting
from arena.model_client import ModelClient, ModelError, SettingNames, model_client
from arena.organiser.advice import kind_of, practice_settings_for, setup_of
from arena.organiser.opening import check_plan, open_tournament
from arena.organiser.roster import agent_for, invitation
from arena.referee.together import with_background
from arena.scoring import Scoresheet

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


def practice(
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
    plan, server = plan_of(pack, events, seed, speed), practice_server(speed)
    wanted = invitation({"handle": "@challenger_bot", "name": name, "kind": kind}, "Your agent")
    kind, key = kind_of(kind), load_settings().bot_key.get_secret_value()
    setup = setup_of(kind)
    if kind == "nanoclaw":
        raise ArenaError(
            f"NanoClaw can reach only real {USUAL.title}. Practise in a private group, with "
            "`arena run`."
        )

    rivals = [bot for bot in HOUSE if bot.name.lower() != name.lower()][:3]

    async def play() -> None:
        async with (
            model_client(model_url, "", key, _NAMES, _PATIENCE) as client,
            store_here(create=True) as store,
            local_group(store, server, USUAL.name, rivals, plan, api_port) as group,
            pages(store, host, port) as site,
        ):
            connection = group.connection
            loaded, chosen, _ = check_plan(plan, group.roster)
            connection = await with_sandbox(connection, chosen)
            yours = server.add_bot(wanted.handle, name, token=PRACTICE_TOKEN)
            forum = loaded.sittings is not None
            apart = own_room or setup.own_room
            room = server.add_room("Practice", forum=forum) if apart else connection.room
            server.join(room, Account(connection.me), admin=True)
            server.join(room, yours, admin=True)
            relay = _ModelRelay(client if model_url else None)
            gateway = server.add_gateway(yours, relay.pass_on, model_url and model_url + key)
            where = Setting(USUAL.name, connection.me.id, room, server.url, yours.token, gateway)
            if setup.through_gateway and not model_url:
                print_progress(
                    f"Your agent's model calls will come here, and cannot go on. {_NO_ENDPOINT}"
                )
            (print_progress if as_json else print_line)(_how_to_join(kind, where))
            await _arrival(server, yours, wait)
            await connection.inbox().drain()
            agent = agent_for(wanted, yours.author, []).model_copy(update={"room": room})
            number = await open_tournament(connection, plan, [agent, *group.roster], "practice")
            results = await with_background(
                play_watched(connection, number, site), group.bots_alive()
            )
            entries = await store.read(number)
        standing = next((one for one in results.standings if one.agent == agent.handle), None)
        if standing and not as_json:
            print_explanation(standing, Scoresheet(entries), entries)
        print_results(results, as_json)
        if not standing:
            raise ArenaError("Your agent did not pass the roll call. Check its settings above.")

    context.run(play())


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


async def _arrival(server: LocalPlatform, yours: Account, seconds: int) -> None:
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
        f"The local {USUAL.title} server is at {where.api_url}. Start your agent with:\n",
        f"  {USUAL.name.upper()}_BOT_TOKEN={where.token}",
        f"  Bot API root: {where.api_url}",
        f"  Group: {where.room}",
        f"  Referee's id: {where.referee}\n",
        *(practice_settings_for(one, where) + "\n" for one in ([kind] if kind else _RUN_LOCALLY)),
    ]
    return "\n".join((*lines, "Waiting for your agent…"))
