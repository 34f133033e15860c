"""Slash commands, whose answers only the person who gave them can see."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import discord
from discord.http import Route

from adapters.chat import ChatError, Command, RefusedError
from adapters.discord.backlog import Backlog
from adapters.discord.connection import Connection
from adapters.discord.errors import explained, persist
from adapters.discord.reader import Reader
from adapters.discord.text import pieces

_TOKEN_LIFE = 15 * 60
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


@dataclass(slots=True)
class _Asked:
    token: str
    expires: float
    answered: bool = False


class Commands:
    """Makes its own requests, since discord.py's would not follow the connection's API URL."""

    def __init__(self, connection: Connection, reader: Reader, backlog: Backlog) -> None:
        self._connection = connection
        self._reader = reader
        self._backlog = backlog
        self._asked: dict[int, _Asked] = {}
        connection.event(self.on_interaction)

    async def offer(self, commands: Mapping[str, str], guild: int) -> None:
        payload = [
            {"name": name, "description": (description or name)[:100], "options": [_ARGUMENT]}
            for name, description in commands.items()
        ]
        upsert = self._connection.http.bulk_upsert_guild_commands
        await persist("publish the commands", partial(upsert, self._application, guild, payload))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        is_command = interaction.type is discord.InteractionType.application_command
        if not is_command or interaction.id in self._asked:
            return
        now = time.monotonic()
        self._asked = {key: asked for key, asked in self._asked.items() if asked.expires > now}
        self._asked[interaction.id] = _Asked(interaction.token, now + _TOKEN_LIFE)
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
        with suppress(ChatError):  # the command stands even if its answer cannot be shown
            await persist("accept a command", partial(self._request, route, _DEFER))
        data: Any = interaction.data
        argument = " ".join(str(option.get("value", "")) for option in data.get("options", []))
        read = partial(self._reader.command, interaction, data["name"], argument.strip())
        self._backlog.add_once(f"command:{interaction.id}", read)

    async def answer(self, command: Command, text: str) -> None:
        asked = self._asked.get(int(command.id))
        if not asked:
            raise RefusedError(f"/{command.name} can no longer be answered. Give it again.")
        action = f"answer /{command.name}"
        path = "/webhooks/{webhook_id}/{webhook_token}"
        route = partial(Route, webhook_id=self._application, webhook_token=asked.token)
        for piece in filter(str.strip, pieces(text)):
            body = {"content": piece, "allowed_mentions": {"parse": []}}
            if asked.answered:
                with explained(action, posts=True):
                    await self._request(route("POST", path), {**body, "flags": _EPHEMERAL})
            else:
                first = route("PATCH", f"{path}/messages/@original")
                await persist(action, partial(self._request, first, body))
                asked.answered = True

    @property
    def _application(self) -> int:
        return self._connection.application_id or 0

    async def _request(self, route: Route, body: Mapping[str, object]) -> None:
        await self._connection.http.request(route, json=body)
