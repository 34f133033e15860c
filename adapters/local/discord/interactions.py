"""Slash commands: publishing them, giving one, and the bot's answer."""

import asyncio
import re
import secrets
import time
from dataclasses import dataclass, field

from adapters.local.discord import wire
from adapters.local.discord.board import Board, check_content
from adapters.local.discord.model import ApiError, Channel, Json, Message, User
from adapters.local.discord.world import World

ACCEPT_WITHIN = 3.0  # real seconds at any speed
_EPHEMERAL = 1 << 6


@dataclass(slots=True)
class _Interaction:
    id: int
    bot: User
    channel: Channel
    answer: asyncio.Future[str]
    given: float = field(default_factory=time.monotonic)
    accepted: asyncio.Event = field(default_factory=asyncio.Event)
    flags: int = 0


class Interactions:
    def __init__(self, world: World, board: Board) -> None:
        self._world = world
        self._board = board
        self._given: dict[str, _Interaction] = {}

    def publish(self, bot: User, guild: int | None, commands: list[Json]) -> list[Json]:
        for command in commands:
            name, description = command["name"], command.get("description", "")
            if (
                not re.fullmatch(r"[-\w]{1,32}", name)
                or name != name.lower()
                or len(description) > 100
            ):
                raise ApiError(400, 50035, f"Invalid Form Body: name or description of {name!r}")
        owner = {"application_id": str(bot.id), "description": "", "type": 1}
        bot.commands[guild] = [
            {**owner, **command, "id": str(self._world.new_id())} for command in commands
        ]
        return bot.commands[guild]

    async def give(self, channel: Channel, person: User, bot: User, name: str, text: str) -> str:
        """A person can only pick a command that the bot has published."""
        offered = [*bot.commands.get(channel.guild.id, []), *bot.commands.get(None, [])]
        command = next((each for each in offered if each["name"] == name), None)
        if command is None:
            raise LookupError(f"The bot has not published /{name} in this room.")
        token = secrets.token_urlsafe()
        answer = asyncio.get_running_loop().create_future()
        given = self._given[token] = _Interaction(self._world.new_id(), bot, channel, answer)
        options = [
            {"name": option["name"], "type": option["type"], "value": text}
            for option in command.get("options", [])[: bool(text)]
        ]
        rights = str(channel.rights(person).value)
        event = {
            "id": str(given.id),
            "application_id": str(bot.id),
            "type": 2,
            "version": 1,
            "token": token,
            "guild_id": str(channel.guild.id),
            "channel": wire.channel(channel),
            "member": {**wire.member(channel.guild, person), "permissions": rights},
            "data": {"id": command["id"], "name": name, "type": 1, "options": options},
            "attachment_size_limit": wire.MAX_FILE_BYTES,
        }
        self._world.gateway.tell([bot], None, "INTERACTION_CREATE", event)
        try:
            await asyncio.wait_for(given.accepted.wait(), ACCEPT_WITHIN)
        except TimeoutError:
            raise TimeoutError(f"The bot did not accept /{name} in time. Is it running?") from None
        return await given.answer

    def accept(self, token: str, body: Json) -> Json:
        given = self._given.get(token)
        if given is None or time.monotonic() - given.given > ACCEPT_WITHIN:
            raise ApiError(404, 10062, "Unknown interaction")
        if given.accepted.is_set():
            raise ApiError(400, 40060, "Interaction has already been acknowledged")
        given.accepted.set()
        data = body.get("data") or {}
        given.flags = data.get("flags", 0)
        if data.get("content"):
            self.answer(token, data)
        return {"interaction": {"id": str(given.id), "type": 2}}

    def answer(self, token: str, body: Json) -> Json:
        """Only an ephemeral answer stays out of the room."""
        given = self._given.get(token)
        if given is None or not given.accepted.is_set():
            raise ApiError(404, 10015, "Unknown Webhook")
        if body.get("flags", given.flags) & _EPHEMERAL:
            message = Message(self._world.new_id(), given.channel, given.bot, check_content(body))
        else:
            message = self._board.post(given.channel, given.bot, body)
        if not given.answer.done():
            given.answer.set_result(message.content)
        return wire.message(message, self._world.url)
