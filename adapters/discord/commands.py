"""Slash commands, whose answers only the person who gave them can see.

They make their own requests, because discord.py's would ignore the connection's API URL.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from functools import partial

import discord
from discord.http import Route

from adapters.chat import ChatError, Command, RefusedError
from adapters.discord.connection import GatewayClient, explained, retried
from adapters.discord.inbox import Backlog
from adapters.discord.reader import Reader
from adapters.discord.rooms import span
from adapters.discord.text import pieces

_ANSWERABLE = span(timedelta(minutes=15))  # how long a command's token lasts
_EPHEMERAL = discord.MessageFlags(ephemeral=True).value
_DEFER = {
    "type": discord.InteractionResponseType.deferred_channel_message.value,
    "data": {"flags": _EPHEMERAL},
}
_ARGUMENT = {
    "type": discord.AppCommandOptionType.string.value,
    "name": "text",
    "description": "What the command is about, if it needs anything",
    "required": False,
}


class Commands:
    def __init__(self, connection: GatewayClient, reader: Reader, backlog: Backlog) -> None:
        self._connection = connection
        self._request = connection.http.request
        self._reader = reader
        self._backlog = backlog
        self._asked: dict[int, discord.Interaction] = {}
        connection.event(self.on_interaction)

    async def offer(self, commands: Mapping[str, str], guild: int) -> None:
        payload = [
            {"name": name, "description": (description or name)[:100], "options": [_ARGUMENT]}
            for name, description in commands.items()
        ]
        upsert = self._connection.http.bulk_upsert_guild_commands
        application = self._connection.application_id or 0
        await retried("publish the commands", partial(upsert, application, guild, payload))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        is_command = interaction.type is discord.InteractionType.application_command
        if not is_command or interaction.id in self._asked:
            return
        oldest = interaction.id - _ANSWERABLE
        self._asked = {key: asked for key, asked in self._asked.items() if key > oldest}
        self._asked[interaction.id] = interaction
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
        with suppress(ChatError):  # the command stands even if its answer cannot be shown
            await retried("accept a command", partial(self._request, route, json=_DEFER))
        self._backlog.add(partial(self._reader.command, interaction))

    async def answer(self, command: Command, text: str) -> None:
        asked = self._asked.get(int(command.id))
        if not asked:
            raise RefusedError(f"/{command.name} can no longer be answered. Give it again.")
        action = f"answer /{command.name}"
        path = "/webhooks/{webhook_id}/{webhook_token}"
        route = partial(Route, webhook_id=asked.application_id, webhook_token=asked.token)
        for piece in filter(str.strip, pieces(text)):
            body = {"content": piece, "allowed_mentions": {"parse": []}}
            if asked.extras.get("answered"):
                with explained(action, posts=True):
                    await self._request(route("POST", path), json={**body, "flags": _EPHEMERAL})
            else:
                first = route("PATCH", f"{path}/messages/@original")
                await retried(action, partial(self._request, first, json=body))
                asked.extras["answered"] = True
