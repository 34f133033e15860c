"""The REST calls, slash commands included. Each returns its JSON, or None for an empty answer."""

import asyncio
import re
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from adapters.local.discord import wire
from adapters.local.discord.model import (
    ApiError,
    Channel,
    Guild,
    Intent,
    Json,
    Kind,
    Message,
    Right,
    User,
)
from adapters.local.discord.state import Messages, State, check_content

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
    def __init__(self, state: State, messages: Messages) -> None:
        self._state = state
        self._messages = messages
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
            {**owner, **command, "id": str(self._state.new_id())} for command in commands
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
        given = self._given[token] = _Interaction(self._state.new_id(), bot, channel, answer)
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
        self._state.gateway.tell([bot], None, "INTERACTION_CREATE", event)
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
            message = Message(self._state.new_id(), given.channel, given.bot, check_content(body))
        else:
            message = self._messages.post(given.channel, given.bot, body)
        if not given.answer.done():
            given.answer.set_result(message.content)
        return wire.message(message, self._state.url)


@dataclass(frozen=True, slots=True)
class Call:
    state: State
    messages: Messages
    interactions: Interactions
    caller: User | None
    path: Mapping[str, str]
    query: Mapping[str, str]
    body: Any
    files: Sequence[tuple[str, bytes]]

    @property
    def bot(self) -> User:
        if self.caller is None:
            raise ApiError(401, 0, "401: Unauthorized")
        return self.caller

    @property
    def channel(self) -> Channel:
        bot, channel = self.bot, self.state.channel(self.path["channel"])
        channel.require(bot, Right.VIEW_CHANNEL)
        return channel

    @property
    def message(self) -> Message:
        return self.messages.message(self.channel, self.path["message"])

    @property
    def guild(self) -> Guild:
        bot, guild = self.bot, self.state.guilds.get(int(self.path["guild"]))
        if guild is None or bot not in guild.members:
            raise ApiError(404, 10004, "Unknown Guild")
        return guild

    @property
    def user(self) -> User:
        if found := self.state.users.get(int(self.path["user"])):
            return found
        raise ApiError(404, 10013, "Unknown User")

    def show(self, message: Message) -> Json:
        data = wire.message(message, self.state.url)
        readable = Intent.MESSAGE_CONTENT in self.bot.switched_on
        return data if readable else wire.without_content(data, self.bot)


def post(call: Call) -> Json:
    """Like Discord, it returns the nonce here and not in history."""
    message = call.messages.post(call.channel, call.bot, call.body, call.files)
    return {**call.show(message), "nonce": call.body.get("nonce")}


def edit(call: Call) -> Json:
    call.messages.edit(call.message, call.bot, call.body)
    return call.show(call.message)


def _history(call: Call) -> list[Json]:
    limit = int(call.query.get("limit", 50))
    if not 1 <= limit <= 100:
        raise ApiError(400, 50035, "Invalid Form Body: limit must be from 1 to 100")
    if Right.READ_MESSAGE_HISTORY not in call.channel.rights(call.bot):
        return []
    after, before = int(call.query.get("after", -1)), int(call.query.get("before", 1 << 64))
    found = [each for each in call.channel.messages.values() if after < each.id < before]
    page = found[:limit] if "after" in call.query else found[-limit:]
    return [call.show(message) for message in reversed(page)]


def _open_thread(call: Call) -> Json:
    call.channel.require(call.bot, Right.CREATE_PUBLIC_THREADS)
    name = call.body["name"]
    return wire.channel(
        call.state.add_thread(call.message.id, call.channel, name, Kind.PUBLIC_THREAD)
    )


def _open_bare_thread(call: Call) -> Json:
    """A thread without a starter message is private unless the call says otherwise."""
    kind = Kind(call.body.get("type") or Kind.PRIVATE_THREAD)
    is_private = kind is Kind.PRIVATE_THREAD
    needed = Right.CREATE_PRIVATE_THREADS if is_private else Right.CREATE_PUBLIC_THREADS
    call.channel.require(call.bot, needed)
    thread = call.state.add_thread(call.state.new_id(), call.channel, call.body["name"], kind)
    if is_private:
        call.state.join_thread(thread, call.bot)
    call.bot.faults.on_new_room()
    return wire.channel(thread)


def _change_thread(call: Call) -> Json:
    thread = call.channel
    if thread.parent is None:
        raise ApiError(403, 50013, "Missing Permissions")
    thread.name = call.body.get("name", thread.name)
    call.state.set_archived(thread, call.body.get("archived", thread.archived is not None))
    return wire.channel(thread)


def _active_threads(call: Call) -> Json:
    guild = call.guild
    threads = [
        wire.channel(each)
        for each in call.state.channels.values()
        if each.guild is guild and each.parent and not each.archived and each.rights(call.bot)
    ]
    return {"threads": threads, "members": []}


def _archived_threads(call: Call) -> Json:
    parent = call.channel
    parent.require(call.bot, Right.READ_MESSAGE_HISTORY)
    archived = [
        (each.archived, each)
        for each in call.state.channels.values()
        if each.parent is parent and each.archived and each.kind is Kind.PUBLIC_THREAD
    ]
    archived.sort(key=lambda pair: pair[0], reverse=True)
    threads = [wire.channel(thread) for _, thread in archived]
    return {"threads": threads, "members": [], "has_more": False}


def _member(call: Call) -> Json:
    if call.user not in call.guild.members:
        raise ApiError(404, 10007, "Unknown Member")
    return wire.member(call.guild, call.user)


def _search_members(call: Call) -> list[Json]:
    prefix = call.query["query"].lower()
    found = [
        wire.member(call.guild, who)
        for who in sorted(call.guild.members, key=lambda who: who.id)
        if who.account.author.handle[1:].startswith(prefix)
        or who.account.author.name.lower().startswith(prefix)
    ]
    return found[: int(call.query.get("limit", 1))]


def _gateway(call: Call) -> Json:
    limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
    return {"url": call.state.gateway.url, "shards": 1, "session_start_limit": limit}


def _commands(call: Call) -> list[Json]:
    guild = call.guild.id if "guild" in call.path else None
    if isinstance(call.body, list):
        return call.interactions.publish(call.bot, guild, call.body)
    return call.bot.commands.get(guild, [])


def _reaction(*, added: bool) -> Callable[[Call], None]:
    return lambda call: call.messages.react(call.message, call.bot, call.path["emoji"], added=added)


def _answer(call: Call) -> Json:
    return call.interactions.answer(call.path["token"], call.body)


_MESSAGE = "/channels/{channel}/messages/{message}"
ROUTES: list[tuple[str, str, Callable[[Call], object]]] = [
    ("GET", "/gateway", _gateway),
    ("GET", "/gateway/bot", _gateway),
    ("GET", "/users/@me", lambda call: wire.user(call.bot)),
    ("GET", "/users/{user}", lambda call: call.bot and wire.user(call.user)),
    ("GET", "/oauth2/applications/@me", lambda call: wire.application(call.bot)),
    ("GET", "/guilds/{guild}/members/search", _search_members),
    ("GET", "/guilds/{guild}/members/{user}", _member),
    ("GET", "/guilds/{guild}/threads/active", _active_threads),
    ("GET", "/channels/{channel}", lambda call: wire.channel(call.channel)),
    ("PATCH", "/channels/{channel}", _change_thread),
    ("GET", "/channels/{channel}/threads/archived/public", _archived_threads),
    ("POST", "/channels/{channel}/threads", _open_bare_thread),
    ("POST", "/channels/{channel}/typing", lambda call: call.channel and None),
    ("GET", "/channels/{channel}/messages", _history),
    ("POST", "/channels/{channel}/messages", post),
    ("GET", _MESSAGE, lambda call: call.show(call.message)),
    ("PATCH", _MESSAGE, edit),
    ("DELETE", _MESSAGE, lambda call: call.messages.delete(call.message, call.bot)),
    ("POST", _MESSAGE + "/threads", _open_thread),
    ("PUT", _MESSAGE + "/reactions/{emoji}/@me", _reaction(added=True)),
    ("DELETE", _MESSAGE + "/reactions/{emoji}/@me", _reaction(added=False)),
    ("GET", "/applications/{bot}/commands", _commands),
    ("PUT", "/applications/{bot}/commands", _commands),
    ("GET", "/applications/{bot}/guilds/{guild}/commands", _commands),
    ("PUT", "/applications/{bot}/guilds/{guild}/commands", _commands),
    (
        "POST",
        "/interactions/{interaction}/{token}/callback",
        lambda call: call.interactions.accept(call.path["token"], call.body),
    ),
    ("POST", "/webhooks/{bot}/{token}", _answer),
    ("PATCH", "/webhooks/{bot}/{token}/messages/@original", _answer),
]
