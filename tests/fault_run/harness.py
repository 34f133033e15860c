"""A local server with the house bots in it, and real referee processes to play there."""

import asyncio
import os
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import SecretStr

import arena
from adapters.local.discord import LocalDiscord
from adapters.local.platform import LocalPlatform, Post
from adapters.local.telegram import LocalTelegram
from adapters.platforms import PLATFORMS
from arena.bots.client import BotClient, Incoming, Responder
from arena.bots.house import HOUSE
from arena.cli.settings import PREFIX, Account
from arena.cli.wiring import signed_in
from arena.log.entries import Agent, Entry
from arena.log.store import open_store
from arena.organiser.roster import RosterLog
from arena.packs import load_pack


@dataclass(frozen=True)
class Game:
    platform: str
    pack: str
    seed: int
    speed: float
    events: str  # empty for all

    @property
    def two_sittings(self) -> bool:
        return load_pack(self.pack).sittings is not None


@dataclass(frozen=True)
class Record:
    """All that one tournament left behind."""

    game: Game
    entries: list[Entry]
    history: list[Post]
    token: str
    written: bytes  # everything that the referees printed, and every file that they left
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)  # with how a referee ended


class Ear:
    """Lets a mind hear as usual, and counts the referee's messages on their way to it."""

    def __init__(self, responder: Responder) -> None:
        self.count = 0
        self._responder = responder
        self._news = asyncio.Event()

    async def reply(self, heard: Incoming) -> str | None:
        self.count += 1
        self._news.set()
        return await self._responder.reply(heard)

    async def wait_for(self, count: int) -> None:
        while self.count < count:
            self._news.clear()
            await self._news.wait()


class Process:
    def __init__(self, child: asyncio.subprocess.Process) -> None:
        self.child = child
        self.ended = asyncio.create_task(self._output())

    async def _output(self) -> str:
        return (await self.child.communicate())[0].decode(errors="replace")


class Harness:
    def __init__(self, game: Game, server: LocalPlatform, folder: Path) -> None:
        self.game = game
        self.server = server
        self.database = folder / "arena.db"
        self.room = server.add_room("The Claw Games", forum=game.two_sittings)
        self.referee = server.add_bot("@claw_referee_bot", "Referee")
        server.join(self.room, self.referee, admin=True)
        self.faults = server.faults(self.referee)
        self.ears: list[Ear] = []
        self.processes: list[Process] = []
        self.counts: Counter[str] = Counter()
        self.problems: list[str] = []
        self.faults.on_new_room = self.count_room

    def count_room(self) -> None:
        self.counts[f"rooms made on {self.game.platform}"] += 1

    async def launch(self, command: str, folder: Path | None = None) -> Process:
        """`run`, `resume`, `serve` or `doctor`, with no setting but those of this harness."""
        game, name = self.game, PLATFORMS[self.game.platform].setting
        settings = {key: value for key, value in os.environ.items() if not key.startswith(PREFIX)}
        settings |= {
            name("token"): self.referee.token,
            name("api_url"): self.server.url,
            name("room"): self.room,
            "PYTHONPATH": str(Path(arena.__file__).parents[1]),
        }
        plan = ["--pack", game.pack, "--events", game.events, "--seed", str(game.seed)]
        options = {"run": [*plan, "--speed", str(game.speed), "--json"], "resume": ["--json"]}
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "arena", command),
            *(() if command == "doctor" else ("--port", "0")),
            *options.get(command, ()),
            cwd=folder or self.database.parent,
            env=settings,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self.processes.append(Process(child))
        self.counts[f"`arena {command}` started"] += 1
        return self.processes[-1]

    async def entries(self, after: int = 0) -> list[Entry]:
        async with open_store(self.database) as store:
            return await store.read(1, after)

    async def end_processes(self) -> None:
        for process in self.processes:
            if process.child.returncode is None:
                process.child.kill()
            await process.ended

    async def record(self) -> Record:
        await self.end_processes()
        printed = "".join(process.ended.result() for process in self.processes).encode()
        files = b"".join(path.read_bytes() for path in self.database.parent.iterdir())
        counts = self.counts + Counter({f"struck: {k}": n for k, n in self.faults.struck.items()})
        return Record(
            self.game, await self.entries(), self.server.history(self.room), self.referee.token,
            printed + files, counts, self.problems,
        )  # fmt: skip


@asynccontextmanager
async def harness_for(game: Game) -> AsyncIterator[Harness]:
    server = (LocalDiscord if game.platform == "discord" else LocalTelegram)(game.speed)
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        await server.start()
        stack.push_async_callback(server.stop)
        harness, roster, bot_clients = Harness(game, server, folder), [], []
        for bot in HOUSE:
            account = server.add_bot(bot.handle, bot.name)
            server.join(harness.room, account, admin=True)
            login = Account(game.platform, SecretStr(account.token), harness.room, server.url)
            chat, me = await stack.enter_async_context(signed_in(login))
            harness.ears.append(ear := Ear(bot.responder(me, game.two_sittings)))
            bot_clients.append(
                BotClient(chat, me, ear, bot.habits, harness.referee.author.id, game.speed)
            )
            roster.append(Agent(handle=me.handle, name=bot.name, id=me.id, kind="house"))
        async with open_store(harness.database) as store:
            await (await RosterLog.load(store)).invite(roster, game.platform)
        stack.push_async_callback(harness.end_processes)
        async with asyncio.TaskGroup() as group:
            bots = [group.create_task(body.live([harness.room])) for body in bot_clients]
            yield harness
            for task in bots:
                task.cancel()
