"""One group on the local server, played through the same commands that an organiser types."""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any

import aiohttp

from adapters.local.platform import Account
from adapters.local.telegram import LocalTelegram
from scripts.real_agents.answers import SCRIPTS
from scripts.real_agents.gateways import GATEWAYS, Setup
from scripts.real_agents.processes import Command, output_of, running
from scripts.real_agents.scripted_model import ScriptedModel

NAMES = {"hermes": "Hermes", "openclaw": "OpenClaw", "smollm": "SmolLM"}
SEED = "7"
SETTLING = 2.0  # seconds; a gateway polls a little before it is ready to answer
LLAMA_PORT = "8080"  # free, since the trial has a network of its own


async def play(folder: Path, work: Path, agents: list[str], events: list[str]) -> dict[str, Any]:
    """The results, as `arena run --json` prints them."""
    async with AsyncExitStack() as stack:
        server = LocalTelegram()
        await server.start()
        stack.push_async_callback(server.stop)
        trial = Trial(server, stack, folder, work)
        for agent in agents:
            await trial.enter(agent)
        await asyncio.sleep(SETTLING)
        plan = ("--pack", "classic", "--seed", SEED, "--events", ",".join(events))
        printed = await trial.organise("run", *plan, "--json")
        (work / "results.json").write_text(printed)
        print(await trial.organise("score"))
    results: dict[str, Any] = json.loads(printed)
    return results


class Trial:
    def __init__(
        self, server: LocalTelegram, stack: AsyncExitStack, folder: Path, work: Path
    ) -> None:
        self._server, self._stack, self._folder, self._work = server, stack, folder, work
        self._room = server.add_room("The Claw Games")
        self._referee = self._join("referee", "Referee")

    async def organise(self, *arguments: str) -> str:
        command = self._arena(*arguments, ARENA_TELEGRAM_TOKEN=self._referee.token)
        return await output_of(command, self._work)

    async def enter(self, agent: str) -> None:
        account, home = self._join(agent, NAMES[agent]), self._work / agent
        home.mkdir()
        kind = agent if agent in GATEWAYS else "model"
        printed = await self.organise(
            "invite", account.author.handle, "--name", NAMES[agent], "--kind", kind
        )
        print(printed, flush=True)
        if agent in GATEWAYS:
            command = await self._gateway(agent, account, home, printed)
        else:
            command = await self._bare_model(self._folder / agent, account, home)
        online = self._server.wait_online(account)
        await self._stack.enter_async_context(running(command, home / f"{agent}.log", online))

    async def _gateway(self, agent: str, account: Account, home: Path, printed: str) -> Command:
        gateway = GATEWAYS[agent]
        model = ScriptedModel(SCRIPTS[agent], gateway, account.author, home / "model.jsonl")
        url = await self._stack.enter_async_context(model.serving())
        return gateway.command(Setup(self._folder / agent, home, printed, account.token, url))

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
        env |= {"ARENA_TELEGRAM_API_URL": self._server.url, "ARENA_TELEGRAM_CHAT": self._room}
        return Command((sys.executable, "-m", "arena", *arguments), env | settings)


async def _healthy(url: str) -> None:
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        while True:
            with suppress(aiohttp.ClientError):
                async with session.get(f"{url}/health"):
                    return
            await asyncio.sleep(0.5)
