"""A group on a local server, with the referee and house bots in it as real clients."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from pydantic import SecretStr

from adapters.chat import Author, Chat
from adapters.local.platform import LocalPlatform
from arena.bots.client import BotClient
from arena.bots.house import HouseBot
from arena.cli.settings import Account
from arena.cli.wiring import signed_in
from arena.errors import ArenaError
from arena.log.entries import Agent, Plan
from arena.log.store import Store
from arena.organiser.connection import Connection
from arena.packs import load_pack
from arena.referee.clock import scheduler_timer
from arena.web.exports import as_html


@dataclass
class LocalGroup:
    connection: Connection
    roster: list[Agent]
    bots: list[asyncio.Task[None]]

    async def bots_alive(self) -> None:
        """Fails if a house bot does, which would otherwise pass for a silent agent."""
        ended, _ = await asyncio.wait(self.bots, return_when=asyncio.FIRST_EXCEPTION)
        for task in ended:
            task.result()


@asynccontextmanager
async def local_group(
    store: Store,
    server: LocalPlatform,
    platform: str,
    house: Sequence[HouseBot],
    plan: Plan,
    port: int = 0,
) -> AsyncIterator[LocalGroup]:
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
            account = Account(platform, SecretStr(bot.token), room, server.url)
            return await stack.enter_async_context(signed_in(account))

        chat, me = await join("@claw_referee_bot", "Referee")
        timer = stack.enter_context(scheduler_timer())
        # Each server numbers its updates afresh, so no cursor of an earlier one may be used.
        connection = Connection(
            chat=chat, me=me, room=room, store=store, timer=timer,
            source=f"local/{uuid.uuid4()}", replay_page=as_html,
        )  # fmt: skip
        group = LocalGroup(connection, [], [])
        bot_clients = []
        for bot in house:
            line, author = await join(bot.handle, bot.name)
            responder = bot.responder(author, two_sittings)
            bot_clients.append(BotClient(line, author, responder, bot.habits, me.id, plan.speed))
            group.roster.append(
                Agent(
                    handle=author.handle, name=bot.name, id=author.id, kind="house",
                    architecture=bot.architecture, fresh=bot.fresh,
                )
            )  # fmt: skip
        group.bots += [asyncio.create_task(body.live([room])) for body in bot_clients]
        try:
            yield group
        finally:
            for task in group.bots:
                task.cancel()
            await asyncio.gather(*group.bots, return_exceptions=True)
