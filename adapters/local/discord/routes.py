"""The REST calls. Each returns its JSON, or None for an empty answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from adapters.local.discord import wire
from adapters.local.discord.board import Board
from adapters.local.discord.interactions import Interactions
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
from adapters.local.discord.world import World


@dataclass(frozen=True, slots=True)
class Call:
    world: World
    board: Board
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
        bot, channel = self.bot, self.world.channel(self.path["channel"])
        channel.require(bot, Right.VIEW_CHANNEL)
        return channel

    @property
    def message(self) -> Message:
        return self.board.message(self.channel, self.path["message"])

    @property
    def guild(self) -> Guild:
        bot, guild = self.bot, self.world.guilds.get(int(self.path["guild"]))
        if guild is None or bot not in guild.members:
            raise ApiError(404, 10004, "Unknown Guild")
        return guild

    @property
    def user(self) -> User:
        if found := self.world.users.get(int(self.path["user"])):
            return found
        raise ApiError(404, 10013, "Unknown User")

    def show(self, message: Message) -> Json:
        data = wire.message(message, self.world.url)
        readable = Intent.MESSAGE_CONTENT in self.bot.switched_on
        return data if readable else wire.without_content(data, self.bot)


def post(call: Call) -> Json:
    """Like Discord, it returns the nonce here and not in history."""
    message = call.board.post(call.channel, call.bot, call.body, call.files)
    return {**call.show(message), "nonce": call.body.get("nonce")}


def edit(call: Call) -> Json:
    call.board.edit(call.message, call.bot, call.body)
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
        call.world.add_thread(call.message.id, call.channel, name, Kind.PUBLIC_THREAD)
    )


def _open_bare_thread(call: Call) -> Json:
    """A thread without a starter message is private unless the call says otherwise."""
    kind = Kind(call.body.get("type") or Kind.PRIVATE_THREAD)
    is_private = kind is Kind.PRIVATE_THREAD
    needed = Right.CREATE_PRIVATE_THREADS if is_private else Right.CREATE_PUBLIC_THREADS
    call.channel.require(call.bot, needed)
    thread = call.world.add_thread(call.world.new_id(), call.channel, call.body["name"], kind)
    if is_private:
        call.world.join_thread(thread, call.bot)
    call.bot.faults.on_new_room()
    return wire.channel(thread)


def _change_thread(call: Call) -> Json:
    thread = call.channel
    if thread.parent is None:
        raise ApiError(403, 50013, "Missing Permissions")
    thread.name = call.body.get("name", thread.name)
    call.world.set_archived(thread, call.body.get("archived", thread.archived is not None))
    return wire.channel(thread)


def _active_threads(call: Call) -> Json:
    guild = call.guild
    threads = [
        wire.channel(each)
        for each in call.world.channels.values()
        if each.guild is guild and each.parent and not each.archived and each.rights(call.bot)
    ]
    return {"threads": threads, "members": []}


def _archived_threads(call: Call) -> Json:
    parent = call.channel
    parent.require(call.bot, Right.READ_MESSAGE_HISTORY)
    archived = [
        (each.archived, each)
        for each in call.world.channels.values()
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
    return {"url": call.world.gateway.url, "shards": 1, "session_start_limit": limit}


def _commands(call: Call) -> list[Json]:
    guild = call.guild.id if "guild" in call.path else None
    if isinstance(call.body, list):
        return call.interactions.publish(call.bot, guild, call.body)
    return call.bot.commands.get(guild, [])


def _reaction(*, added: bool) -> Callable[[Call], None]:
    return lambda call: call.board.react(call.message, call.bot, call.path["emoji"], added=added)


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
    ("DELETE", _MESSAGE, lambda call: call.board.delete(call.message, call.bot)),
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
