"""The REST calls, slash commands included. Each returns its JSON, or None for an empty answer."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from adapters.local.discord import wire
from adapters.local.discord.model import (
    ApiError,
    Channel,
    Guild,
    Intent,
    Kind,
    Message,
    Right,
    User,
    invalid_form,
)
from adapters.local.discord.state import State, check_content
from adapters.local.platform import File, Json

ACCEPT_WITHIN = 3.0  # real seconds, at any speed, in which a bot must accept a slash command
_EPHEMERAL = 1 << 6
_COMMAND = re.compile(r"[-\w]{1,32}")


@dataclass(frozen=True, slots=True)
class Call:
    """A request. Its properties look up what the path names, or raise Discord's error."""

    state: State
    caller: User | None
    path: Mapping[str, str]
    query: Mapping[str, str]
    body: Any
    files: Sequence[File]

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
        if found := self.channel.messages.get(int(self.path["message"])):
            return found
        raise ApiError(404, 10008, "Unknown Message")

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
    message = call.state.post(call.channel, call.bot, call.body, call.files)
    return {**call.show(message), "nonce": call.body.get("nonce")}


def edit(call: Call) -> Json:
    call.state.edit(call.message, call.bot, call.body)
    return call.show(call.message)


def _history(call: Call) -> list[Json]:
    limit = int(call.query.get("limit", 50))
    if not 1 <= limit <= 100:
        raise invalid_form("limit must be from 1 to 100")
    if Right.READ_MESSAGE_HISTORY not in call.channel.rights(call.bot):
        return []
    after, before = int(call.query.get("after", -1)), int(call.query.get("before", 1 << 64))
    found = [each for each in call.channel.messages.values() if after < each.id < before]
    page = found[:limit] if "after" in call.query else found[-limit:]
    return [call.show(message) for message in reversed(page)]


def _open_thread(call: Call) -> Json:
    call.channel.require(call.bot, Right.CREATE_PUBLIC_THREADS)
    name = call.body["name"]
    thread = call.state.add_thread(call.message.id, call.channel, name, Kind.PUBLIC_THREAD)
    return wire.channel(thread)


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
    threads = call.guild.open_threads(call.bot)
    return {"threads": [wire.channel(thread) for thread in threads], "members": []}


def _archived_threads(call: Call) -> Json:
    call.channel.require(call.bot, Right.READ_MESSAGE_HISTORY)
    archived = [wire.channel(each) for each in call.channel.public_threads() if each.archived]
    archived.sort(key=lambda thread: thread["thread_metadata"]["archive_timestamp"], reverse=True)
    return {"threads": archived, "members": [], "has_more": False}


def _member(call: Call) -> Json:
    if call.user not in call.guild.members:
        raise ApiError(404, 10007, "Unknown Member")
    return wire.member(call.guild, call.user)


def _search_members(call: Call) -> list[Json]:
    prefix = call.query["query"].lower()
    found = [
        wire.member(call.guild, who)
        for who in sorted(call.guild.members, key=lambda who: who.id)
        if who.author.handle[1:].startswith(prefix) or who.author.name.lower().startswith(prefix)
    ]
    return found[: int(call.query.get("limit", 1))]


def _gateway(call: Call) -> Json:
    limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
    return {"url": call.state.gateway.url, "shards": 1, "session_start_limit": limit}


def _reaction(*, added: bool) -> Callable[[Call], None]:
    return lambda call: call.state.react(call.message, call.bot, call.path["emoji"], added=added)


def _commands(call: Call) -> list[Json]:
    """A bot's slash commands in a server, or its global ones. A list in the body replaces them."""
    guild = call.guild.id if "guild" in call.path else None
    bot = call.bot
    if isinstance(call.body, list):
        for command in call.body:
            name, description = command["name"], command.get("description", "")
            if not _COMMAND.fullmatch(name) or name != name.lower() or len(description) > 100:
                raise invalid_form(f"name or description of {name!r}")
        defaults = {"application_id": str(bot.id), "description": "", "type": 1}
        bot.commands[guild] = [
            {**defaults, **command, "id": str(call.state.new_id())} for command in call.body
        ]
    return bot.commands.get(guild, [])


def _accept(call: Call) -> Json:
    given = call.state.interactions.get(call.path["token"])
    if given is None or time.monotonic() - given.given_at > ACCEPT_WITHIN:
        raise ApiError(404, 10062, "Unknown interaction")
    if given.accepted.is_set():
        raise ApiError(400, 40060, "Interaction has already been acknowledged")
    given.accepted.set()
    data = call.body.get("data") or {}
    given.flags = data.get("flags", 0)
    if data.get("content"):
        _answer(replace(call, body=data))
    return {"interaction": {"id": str(given.id), "type": 2}}


def _answer(call: Call) -> Json:
    """Only an ephemeral answer stays out of the room."""
    state, body = call.state, call.body
    given = state.interactions.get(call.path["token"])
    if given is None or not given.accepted.is_set():
        raise ApiError(404, 10015, "Unknown Webhook")
    if body.get("flags", given.flags) & _EPHEMERAL:
        message = Message(state.new_id(), given.channel, given.bot, check_content(body))
    else:
        message = state.post(given.channel, given.bot, body)
    if not given.answer.done():
        given.answer.set_result(message.content)
    return wire.message(message, state.url)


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
    ("DELETE", _MESSAGE, lambda call: call.state.delete(call.message, call.bot)),
    ("POST", _MESSAGE + "/threads", _open_thread),
    ("PUT", _MESSAGE + "/reactions/{emoji}/@me", _reaction(added=True)),
    ("DELETE", _MESSAGE + "/reactions/{emoji}/@me", _reaction(added=False)),
    ("GET", "/applications/{bot}/commands", _commands),
    ("PUT", "/applications/{bot}/commands", _commands),
    ("GET", "/applications/{bot}/guilds/{guild}/commands", _commands),
    ("PUT", "/applications/{bot}/guilds/{guild}/commands", _commands),
    ("POST", "/interactions/{interaction}/{token}/callback", _accept),
    ("POST", "/webhooks/{bot}/{token}", _answer),
    ("PATCH", "/webhooks/{bot}/{token}/messages/@original", _answer),
]
