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
    Guild,
    Intent,
    Interaction,
    Kind,
    Message,
    Right,
    User,
    invalid_form,
)
from adapters.local.platform import File, Json

MENTION = re.compile(r"<@!?(\d{1,20})>")
_MAX_CONTENT = 2000
_MAX_NONCE = 25
_NONCE_LIFE = 180.0  # real seconds at any speed, as a client's own retries are
# The fields of a message that a forward of it carries.
_FORWARDED = "type content embeds attachments components timestamp edited_timestamp"


def check_content(body: Json) -> str:
    content = str(body.get("content") or "").strip()
    if len(content) > _MAX_CONTENT:
        raise invalid_form(f"content is over {_MAX_CONTENT} in length")
    return content


class State:
    def __init__(self, speed: float) -> None:
        self.url = ""
        self.users: dict[int, User] = {}
        self.bots: dict[str, User] = {}  # by token
        self.guilds: dict[int, Guild] = {}
        self.channels: dict[int, Channel] = {}
        self.files: dict[int, File] = {}
        self.nonces: dict[tuple[User, str], tuple[float, Message]] = {}  # with when each expires
        self.interactions: dict[str, Interaction] = {}  # by token
        self.gateway = Gateway(speed, self.bots, self.guilds)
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
        guild.channels.append(channel)
        return channel

    def add_thread(self, thread_id: int, parent: Channel, name: str, kind: Kind) -> Channel:
        if parent.parent:
            raise ApiError(400, 50024, "Cannot execute action on this channel type")
        if thread_id in self.channels:
            raise ApiError(400, 160004, "A thread has already been created for this message")
        thread = self.channels[thread_id] = Channel(thread_id, parent.guild, name, kind, parent)
        parent.guild.channels.append(thread)
        event = {**wire.channel(thread), "newly_created": True}
        self.gateway.send(thread.readers(), Intent.GUILDS, "THREAD_CREATE", event)
        return thread

    def set_archived(self, thread: Channel, archived: bool) -> None:
        thread.archived = datetime.now(UTC) if archived else None
        self.gateway.send(thread.readers(), Intent.GUILDS, "THREAD_UPDATE", wire.channel(thread))

    def deny(self, channel: Channel, user: User, rights: Right) -> None:
        channel.denied[user] = rights
        event = wire.channel(channel)
        self.gateway.send(channel.guild.members, Intent.GUILDS, "CHANNEL_UPDATE", event)

    def join_guild(self, guild: Guild, user: User, *, admin: bool) -> None:
        (guild.admins.add if admin else guild.admins.discard)(user)
        member = wire.member(guild, user)
        change = "GUILD_MEMBER_UPDATE" if user in guild.members else "GUILD_MEMBER_ADD"
        self.gateway.send(guild.members - {user}, Intent.MEMBERS, change, member)
        if user in guild.members:
            self.gateway.send([user], None, change, member)
        else:
            guild.members.add(user)
            self.gateway.send([user], Intent.GUILDS, "GUILD_CREATE", wire.guild(guild, user))

    def leave_guild(self, guild: Guild, user: User) -> None:
        guild.members.discard(user)
        guild.admins.discard(user)
        self.gateway.send([user], Intent.GUILDS, "GUILD_DELETE", {"id": str(guild.id)})
        event = wire.member(guild, user)
        self.gateway.send(guild.members, Intent.MEMBERS, "GUILD_MEMBER_REMOVE", event)

    def join_thread(self, thread: Channel, user: User) -> None:
        thread.invited.add(user)
        self.gateway.send([user], Intent.GUILDS, "THREAD_CREATE", wire.channel(thread))
        self._thread_members_changed(thread, user)

    def leave_thread(self, thread: Channel, user: User) -> None:
        thread.invited.discard(user)
        self._thread_members_changed(thread, user)

    def _thread_members_changed(self, thread: Channel, user: User) -> None:
        event = wire.thread_members(thread, user)
        self.gateway.send([user], Intent.GUILDS, "THREAD_MEMBERS_UPDATE", event)
        self.gateway.send(thread.readers() - {user}, Intent.MEMBERS, "THREAD_MEMBERS_UPDATE", event)

    def post(
        self, channel: Channel, author: User, body: Json, files: Sequence[File] = ()
    ) -> Message:
        needed = Right.SEND_MESSAGES_IN_THREADS if channel.parent else Right.SEND_MESSAGES
        channel.require(author, needed | Right.ATTACH_FILES if files else needed)
        nonce = str(body.get("nonce") or "")
        if len(nonce) > _MAX_NONCE:
            raise invalid_form(f"nonce is over {_MAX_NONCE} in length")
        expires, earlier = self.nonces.get((author, nonce), (0.0, None))
        if earlier and body.get("enforce_nonce") and time.monotonic() < expires:
            return earlier
        message = Message(self.new_id(), channel, author)
        message.files = {self.new_id(): file for file in files}
        if body.get("message_reference"):
            self._link(message, body["message_reference"])
        self._write(message, body)
        self.files |= message.files
        channel.messages[message.id] = message
        if nonce:
            self.nonces[author, nonce] = (time.monotonic() + _NONCE_LIFE, message)
        if channel.archived:
            self.set_archived(channel, False)
        if channel.kind is Kind.PRIVATE_THREAD:  # A mention lets a member in.
            for user in (channel.guild.members - channel.invited).intersection(message.mentions):
                self.join_thread(channel, user)
        self._announce("MESSAGE_CREATE", message)
        return message

    def edit(self, message: Message, editor: User, body: Json) -> None:
        if message.sender is not editor:
            raise ApiError(403, 50005, "Cannot edit a message authored by another user")
        self._write(message, {"content": message.content, **body})
        now = datetime.now(UTC)
        # No two versions share a millisecond, which on loopback they otherwise could.
        message.edited = (
            max(now, message.edited + timedelta(milliseconds=1)) if message.edited else now
        )
        self._announce("MESSAGE_UPDATE", message)

    def delete(self, message: Message, user: User) -> None:
        if message.sender is not user:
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
        users = [self.users.get(int(each)) for each in named]
        if message.reference and (allowed is None or allowed.get("replied_user")):
            replied = message.channel.messages.get(int(message.reference["message_id"]))
            users.append(replied.sender if replied else None)
        return list(dict.fromkeys(filter(None, users)))

    def _link(self, message: Message, reference: Json) -> None:
        kind = reference.get("type", 0)
        source = message.channel
        if kind == wire.FORWARD:
            source = self.channel(reference["channel_id"])
            source.require(message.sender, Right.VIEW_CHANNEL)
        target = source.messages.get(int(reference["message_id"]))
        if target is None:
            if reference.get("fail_if_not_exists", True):
                raise invalid_form("unknown message_reference")
            return
        message.reference = {
            "type": kind,
            "message_id": str(target.id),
            "channel_id": str(source.id),
            "guild_id": str(source.guild.id),
        }
        if kind == wire.FORWARD:
            whole = wire.message(target, self.url)
            snapshot = {name: whole[name] for name in _FORWARDED.split()}
            message.extras["message_snapshots"] = [{"message": snapshot}]

    def _announce(self, name: str, message: Message) -> None:
        member = wire.member(message.channel.guild, message.sender)
        event = {**wire.message(message, self.url), "member": member}
        self._relay(message.channel, Intent.MESSAGES, name, event)

    def _relay(self, channel: Channel, intent: Intent, name: str, event: Json) -> None:
        where = {"channel_id": str(channel.id), "guild_id": str(channel.guild.id)}
        self.gateway.send_unreliably(channel.readers(), intent, name, {**event, **where})
