"""Accounts, servers and channels, and the events that changing them sends."""

from datetime import UTC, datetime

from discord.utils import time_snowflake

from adapters.local.discord import wire
from adapters.local.discord.gateway import Gateway
from adapters.local.discord.model import (
    ApiError,
    Channel,
    Guild,
    Intent,
    Json,
    Kind,
    Right,
    User,
)


class World:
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
