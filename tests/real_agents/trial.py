"""One group on the local server, played through the same commands that an organiser types."""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp

from adapters.local.discord import LocalDiscord
from adapters.local.platform import Account, LocalPlatform
from adapters.local.telegram import LocalTelegram
from tests.real_agents.answers import OWNERS_ANSWER, OWNERS_CALL, SCRIPTS
from tests.real_agents.gateways import GATEWAYS, Setup, set_up_command
from tests.real_agents.masters_model import MastersModel
from tests.real_agents.processes import Command, TrialError, output_of, running
from tests.real_agents.scripted_model import ScriptedModel, serving

NAMES = {"hermes": "Hermes", "openclaw": "OpenClaw", "smollm": "SmolLM"}
SERVERS = {"telegram": LocalTelegram, "discord": LocalDiscord}
ROOM_SETTINGS = {"telegram": "ARENA_TELEGRAM_CHAT", "discord": "ARENA_DISCORD_CHANNEL"}
OWNERS_PATIENCE = 300  # seconds; the first turn of a gateway is by far its slowest
SEED = "7"
SETTLING = 2.0  # seconds; a gateway polls a little before it is ready to answer
LLAMA_PORT = "8080"  # free, since the trial has a network of its own


class Plan(NamedTuple):
    platform: str
    pack: str
    agents: list[str]
    events: list[str]
    unused: list[str]  # the tools that the models leave alone in the Masters


async def play(folder: Path, work: Path, plan: Plan) -> dict[str, Any]:
    """The results, as `arena run --json` prints them."""
    async with AsyncExitStack() as stack:
        server = SERVERS[plan.platform]()
        await server.start()
        stack.push_async_callback(server.stop)
        trial = Trial(server, plan, stack, folder, work)
        for agent in plan.agents:
            await trial.enter(agent)
        options = ["--pack", plan.pack, "--seed", SEED, "--events", ",".join(plan.events)]
        if plan.pack == "masters":
            options += ("--break", "1m")  # the Marathon lengthens it to fit its appointments
        printed = await trial.organise("run", *options, "--json")
        (work / "results.json").write_text(printed)
        print(await trial.organise("score"))
    results: dict[str, Any] = json.loads(printed)
    return results


class Trial:
    def __init__(
        self, server: LocalPlatform, plan: Plan, stack: AsyncExitStack, folder: Path, work: Path
    ) -> None:
        self._server, self._platform, self._stack = server, plan.platform, stack
        self._folder, self._work, self._plan = folder, work, plan
        self._room = server.add_room("The Claw Games", forum=plan.pack == "masters")
        self._referee = self._join("referee", "Referee")

    async def organise(self, *arguments: str) -> str:
        token = {f"ARENA_{self._platform.upper()}_TOKEN": self._referee.token}
        return await output_of(self._arena(*arguments, **token), self._work)

    async def enter(self, agent: str) -> None:
        account, home = self._join(agent, NAMES[agent]), self._work / agent
        home.mkdir()
        kind = agent if agent in GATEWAYS else "model"
        printed = await self.organise(
            "invite", account.author.handle, "--name", NAMES[agent], "--kind", kind
        )
        print(printed, flush=True)
        if agent in GATEWAYS:
            await self._gateway(agent, account, home, printed)
        else:
            command = await self._bare_model(self._folder / agent, account, home)
            await self._start(command, account, home)

    async def _start(self, command: Command, account: Account, home: Path) -> None:
        online = self._server.wait_online(account)
        await self._stack.enter_async_context(running(command, home / f"{home.name}.log", online))
        await asyncio.sleep(SETTLING)

    async def _gateway(self, agent: str, account: Account, home: Path, printed: str) -> None:
        server, gateway = self._server, GATEWAYS[agent]
        owner = server.add_person(f"@{agent}_owner", "Owner")
        owners_room = server.add_room(f"{NAMES[agent]} at home")
        server.join(owners_room, owner, admin=True)
        server.join(owners_room, account, admin=True)
        if self._plan.pack == "masters":
            turn = MastersModel(gateway, account.author, self._plan.unused).turn
        else:
            turn = ScriptedModel(SCRIPTS[agent], gateway, account.author).turn
        model_url = await self._stack.enter_async_context(serving(turn, home / "model.jsonl"))
        installation = gateway.install(
            Setup(
                self._folder / agent, home, self._platform, server.url, account.token,
                owner.author.id, model_url,
            )
        )  # fmt: skip
        await output_of(set_up_command(installation, printed, home), home)
        await self._start(installation.gateway, account, home)
        await self._check_owner_is_heard(owner, account, owners_room)

    async def _check_owner_is_heard(self, owner: Account, agent: Account, room: str) -> None:
        """The printed settings must not lock the owner out of the agent's other rooms."""
        self._server.say(room, owner, f"{agent.author.handle} {OWNERS_CALL}")
        for _ in range(OWNERS_PATIENCE):
            await asyncio.sleep(1)
            if any(OWNERS_ANSWER in post.text for post in self._server.history(room)):
                return
        raise TrialError(f"{agent.author.name} no longer answers its owner.")

    async def _bare_model(self, installed: Path, account: Account, home: Path) -> Command:
        url = f"http://127.0.0.1:{LLAMA_PORT}"
        argv = (
            installed / "llama" / "bin" / "llama-server", "--model", installed / "model.gguf",
            "--port", LLAMA_PORT, "--ctx-size", "2048", "--threads", "1", "--parallel", "1",
            "--seed", SEED,
        )  # fmt: skip
        llama = Command(argv, {"HOME": str(home), "OMP_NUM_THREADS": "1"})
        await self._stack.enter_async_context(running(llama, home / "llama.log", _healthy(url)))
        # With a memory, a model this small repeats its first reply for ever.
        return self._arena(
            "bot", "--url", url, "--model", "smollm2", "--max-tokens", "60", "--memory", "0",
            ARENA_BOT_TOKEN=account.token,
        )  # fmt: skip

    def _join(self, stem: str, name: str) -> Account:
        account = self._server.add_bot(f"@{stem}_bot", name)
        self._server.join(self._room, account, admin=True)
        return account

    def _arena(self, *arguments: str, **settings: str) -> Command:
        env = {key: value for key, value in os.environ.items() if not key.startswith("ARENA_")}
        env[f"ARENA_{self._platform.upper()}_API_URL"] = self._server.url
        env[ROOM_SETTINGS[self._platform]] = self._room
        return Command((sys.executable, "-m", "arena", *arguments), env | settings)


async def _healthy(url: str) -> None:
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        while True:
            with suppress(aiohttp.ClientError):
                async with session.get(f"{url}/health"):
                    return
            await asyncio.sleep(0.5)
