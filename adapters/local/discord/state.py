"""Accounts, channels and messages, changed by Discord's rules, and the events that follow."""

import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from discord.utils import time_snowflake

from adapters.local.discord import wire
from adapters.local.discord.gateway import Gateway
from adapters.local.discord.model import (
    ApiError,
    Channel,
    File,
    Guild,
    Intent,
    Json,
    Kind,
    Message,
    Right,
    User,
)


class State:
    def __init__(self, speed: float) -> None:
        self.url = ""
        self.users: dict[int, User] = {}
        self.bots: dict[str, User] = {}  # by token
        self.guilds: dict[int, Guild] = {}
        self.channels: dict[int, Channel] = {}
        self.gateway = Gateway(speed, self.bots, self._guilds_of)
        self._last_id = 0

    def new_id(self) -> int:
        self._last_id = max(self._last_id + 1, time_snowflake(datetime.now(UTC)))
        return self._last_id

    def channel(self, wanted: int | str) -> Channel:
        if found := self.channels.get(int(wanted)):
            return found
        raise ApiError(404, 10003, "Unknown Channel")

    def add_room(self, title: str) -> Channel:
        guild = Guild(self.new_id(), title, admin_role=self.new_id())
        channel = Channel(self.new_id(), guild, title)
        self.guilds[guild.id] = guild
        self.channels[channel.id] = channel
        return channel

    def add_thread(self, thread_id: int, parent: Channel, name: str, kind: Kind) -> Channel:
        if parent.parent:
            raise ApiError(400, 50024, "Cannot execute action on this channel type")
        if thread_id in self.channels:
            raise ApiError(400, 160004, "A thread has already been created for this message")
        thread = self.channels[thread_id] = Channel(thread_id, parent.guild, name, kind, parent)
        event = {**wire.channel(thread), "newly_created": True}
        self.gateway.tell(thread.readers(), Intent.GUILDS, "THREAD_CREATE", event)
        return thread

    def set_archived(self, thread: Channel, archived: bool) -> None:
        thread.archived = datetime.now(UTC) if archived else None
        self.gateway.tell(thread.readers(), Intent.GUILDS, "THREAD_UPDATE", wire.channel(thread))

    def deny(self, channel: Channel, user: User, rights: Right) -> None:
        channel.denied[user] = rights
        event = wire.channel(channel)
        self.gateway.tell(channel.guild.members, Intent.GUILDS, "CHANNEL_UPDATE", event)

    def join_guild(self, guild: Guild, user: User, *, admin: bool) -> None:
        (guild.admins.add if admin else guild.admins.discard)(user)
        member = wire.member(guild, user)
        change = "GUILD_MEMBER_UPDATE" if user in guild.members else "GUILD_MEMBER_ADD"
        self.gateway.tell(guild.members - {user}, Intent.MEMBERS, change, member)
        if user in guild.members:
            self.gateway.tell([user], None, change, member)
        else:
            guild.members.add(user)
            whole = wire.guild(guild, self.channels.values(), user)
            self.gateway.tell([user], Intent.GUILDS, "GUILD_CREATE", whole)

    def leave_guild(self, guild: Guild, user: User) -> None:
        guild.members.discard(user)
        guild.admins.discard(user)
        self.gateway.tell([user], Intent.GUILDS, "GUILD_DELETE", {"id": str(guild.id)})
        event = wire.member(guild, user)
        self.gateway.tell(guild.members, Intent.MEMBERS, "GUILD_MEMBER_REMOVE", event)

    def join_thread(self, thread: Channel, user: User) -> None:
        thread.invited.add(user)
        self.gateway.tell([user], Intent.GUILDS, "THREAD_CREATE", wire.channel(thread))
        self._thread_members_changed(thread, user)

    def leave_thread(self, thread: Channel, user: User) -> None:
        thread.invited.discard(user)
        self._thread_members_changed(thread, user)

    def _thread_members_changed(self, thread: Channel, user: User) -> None:
        event = wire.thread_members(thread, user)
        self.gateway.tell([user], Intent.GUILDS, "THREAD_MEMBERS_UPDATE", event)
        others = set(thread.readers()) - {user}
        self.gateway.tell(others, Intent.MEMBERS, "THREAD_MEMBERS_UPDATE", event)

    def _guilds_of(self, bot: User) -> list[Json]:
        joined = (guild for guild in self.guilds.values() if bot in guild.members)
        return [wire.guild(guild, self.channels.values(), bot) for guild in joined]


MENTION = re.compile(r"<@!?(\d{1,20})>")
_MAX_CONTENT = 2000
_MAX_NONCE = 25
_NONCE_LIFE = 180.0  # real seconds at any speed, as a client's own retries are
_SNAPSHOT = (
    "type",
    "content",
    "embeds",
    "attachments",
    "components",
    "timestamp",
    "edited_timestamp",
)


def check_content(body: Json) -> str:
    content = str(body.get("content") or "").strip()
    if len(content) > _MAX_CONTENT:
        raise ApiError(400, 50035, f"Invalid Form Body: content is over {_MAX_CONTENT} in length")
    return content


class Messages:
    def __init__(self, state: State) -> None:
        self.files: dict[int, File] = {}
        self.nonces: dict[tuple[User, str], tuple[float, Message]] = {}
        self._state = state

    def message(self, channel: Channel, wanted: int | str) -> Message:
        if found := channel.messages.get(int(wanted)):
            return found
        raise ApiError(404, 10008, "Unknown Message")

    def post(
        self, channel: Channel, author: User, body: Json, files: Sequence[tuple[str, bytes]] = ()
    ) -> Message:
        needed = Right.SEND_MESSAGES_IN_THREADS if channel.parent else Right.SEND_MESSAGES
        channel.require(author, needed | Right.ATTACH_FILES if files else needed)
        nonce = str(body.get("nonce") or "")
        if len(nonce) > _MAX_NONCE:
            raise ApiError(400, 50035, f"Invalid Form Body: nonce is over {_MAX_NONCE} in length")
        expires, earlier = self.nonces.get((author, nonce), (0.0, None))
        if earlier and body.get("enforce_nonce") and time.monotonic() < expires:
            return earlier
        message = Message(self._state.new_id(), channel, author)
        message.files = [File(self._state.new_id(), name, content) for name, content in files]
        if body.get("message_reference"):
            self._link(message, body["message_reference"])
        self._write(message, body)
        self.files.update((file.id, file) for file in message.files)
        channel.messages[message.id] = message
        if nonce:
            self.nonces[author, nonce] = (time.monotonic() + _NONCE_LIFE, message)
        self._enliven(channel, message.mentions)
        self._announce("MESSAGE_CREATE", message)
        return message

    def edit(self, message: Message, editor: User, body: Json) -> None:
        if message.author is not editor:
            raise ApiError(403, 50005, "Cannot edit a message authored by another user")
        self._write(message, {"content": message.content, **body})
        now = datetime.now(UTC)
        # No two versions share a millisecond, which on loopback they otherwise could.
        message.edited = (
            max(now, message.edited + timedelta(milliseconds=1)) if message.edited else now
        )
        self._announce("MESSAGE_UPDATE", message)

    def delete(self, message: Message, user: User) -> None:
        if message.author is not user:
            message.channel.require(user, Right.ADMINISTRATOR)
        del message.channel.messages[message.id]
        self._relay(message.channel, Intent.MESSAGES, "MESSAGE_DELETE", {"id": str(message.id)})

    def react(self, message: Message, user: User, emoji: str, *, added: bool) -> None:
        message.channel.require(user, Right.ADD_REACTIONS)
        event = {
            "message_id": str(message.id),
            "user_id": str(user.id),
            "member": wire.member(message.channel.guild, user),
            "emoji": {"id": None, "name": emoji},
            "type": 0,
        }
        name = "MESSAGE_REACTION_ADD" if added else "MESSAGE_REACTION_REMOVE"
        self._relay(message.channel, Intent.REACTIONS, name, event)

    def _write(self, message: Message, body: Json) -> None:
        content = check_content(body)
        extras = message.extras | {
            name: body[name] for name in ("components", "flags") if body.get(name) is not None
        }
        if body.get("embeds") is not None:
            extras["embeds"] = [{**embed, "type": "rich"} for embed in body["embeds"]]
        shown = (extras.get(name) for name in ("embeds", "components", "message_snapshots"))
        if not (content or message.files or any(shown)):
            raise ApiError(400, 50006, "Cannot send an empty message")
        message.content, message.extras = content, extras
        message.mentions = self._notified(message, body.get("allowed_mentions"))

    def _notified(self, message: Message, allowed: Json | None) -> list[User]:
        named = MENTION.findall(message.content)
        if allowed is not None and "users" not in allowed.get("parse", []):
            named = [each for each in named if each in map(str, allowed.get("users", []))]
        users = [self._state.users.get(int(each)) for each in named]
        if message.reference and (allowed is None or allowed.get("replied_user")):
            replied = message.channel.messages.get(int(message.reference["message_id"]))
            users.append(replied.author if replied else None)
        return list(dict.fromkeys(filter(None, users)))

    def _link(self, message: Message, reference: Json) -> None:
        kind = reference.get("type", 0)
        source = message.channel
        if kind == wire.FORWARD:
            source = self._state.channel(reference["channel_id"])
            source.require(message.author, Right.VIEW_CHANNEL)
        target = source.messages.get(int(reference["message_id"]))
        if target is None:
            if reference.get("fail_if_not_exists", True):
                raise ApiError(400, 50035, "Invalid Form Body: unknown message_reference")
            return
        message.reference = {
            "type": kind,
            "message_id": str(target.id),
            "channel_id": str(source.id),
            "guild_id": str(source.guild.id),
        }
        if kind == wire.FORWARD:
            whole = wire.message(target, self._state.url)
            snapshot = {name: whole[name] for name in _SNAPSHOT}
            message.extras["message_snapshots"] = [{"message": snapshot}]

    def _enliven(self, channel: Channel, mentioned: list[User]) -> None:
        """A post reopens an archived thread, and a mention invites to a private one."""
        if channel.archived:
            self._state.set_archived(channel, False)
        if channel.kind is Kind.PRIVATE_THREAD:
            for user in (channel.guild.members - channel.invited).intersection(mentioned):
                self._state.join_thread(channel, user)

    def _announce(self, name: str, message: Message) -> None:
        member = wire.member(message.channel.guild, message.author)
        event = {**wire.message(message, self._state.url), "member": member}
        self._relay(message.channel, Intent.MESSAGES, name, event)

    def _relay(self, channel: Channel, intent: Intent, name: str, event: Json) -> None:
        where = {"channel_id": str(channel.id), "guild_id": str(channel.guild.id)}
        self._state.gateway.relay(channel.readers(), intent, name, {**event, **where})
