"""A plain discord.py client, as an agent's gateway would run it."""

import asyncio
from contextlib import asynccontextmanager
from unittest.mock import patch

import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from tests.support.platforms import PATIENCE


@asynccontextmanager
async def plain_client(local, account, **intents):
    wanted = discord.Intents.default() | discord.Intents(**{"message_content": True, **intents})
    with (
        patch.object(Route, "BASE", f"{local.url}/api/v10"),
        patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", URL(local.url)),
    ):
        async with discord.Client(intents=wanted, guild_ready_timeout=0.01) as client:
            await client.login(account.token)
            running = asyncio.create_task(client.connect())
            await asyncio.wait_for(client.wait_until_ready(), PATIENCE)
            yield client
        await running
