"""Gateway events into the backlog. The raw ones, which need no cached message."""

from functools import partial

import discord

from adapters.discord.backlog import Backlog
from adapters.discord.connection import Connection
from adapters.discord.reader import Reader
from adapters.discord.rooms import Rooms

_RIGHTS_EVENTS = (
    "on_guild_remove",
    "on_guild_channel_update",
    "on_guild_channel_delete",
    "on_guild_role_update",
    "on_guild_role_delete",
    "on_member_update",
    "on_thread_remove",
)


class Listener:
    def __init__(
        self, connection: Connection, rooms: Rooms, reader: Reader, backlog: Backlog, me: int
    ) -> None:
        self._rooms = rooms
        self._reader = reader
        self._backlog = backlog
        self._me = me
        self._since = connection.snowflake()
        for name in dir(self):
            if name.startswith("on_"):
                connection.event(getattr(self, name))
        for name in _RIGHTS_EVENTS:
            setattr(connection, name, self._check_rights)

    async def on_message(self, message: discord.Message) -> None:
        self._backlog.add_message(message, posted=True, edited=False)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # An edit can overtake its message. One to an older message must not make it look new.
        self._backlog.add_message(event.message, posted=event.message_id > self._since, edited=True)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._deleted(event.channel_id, event.message_id)

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        for message in sorted(event.message_ids):
            self._deleted(event.channel_id, message)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        if event.user_id != self._me:
            key = f"reaction:{event.message_id}:{event.user_id}:{event.emoji}"
            self._backlog.add_once(key, partial(self._reader.reaction, event))

    async def on_member_join(self, member: discord.Member) -> None:
        self._moved(member.guild.id, member.id, present=True)

    async def on_raw_member_remove(self, event: discord.RawMemberRemoveEvent) -> None:
        self._moved(event.guild_id, event.user.id, present=False)

    async def on_thread_member_join(self, member: discord.ThreadMember) -> None:
        self._moved(member.thread_id, member.id, present=True)

    async def on_raw_thread_member_remove(self, event: discord.RawThreadMembersUpdate) -> None:
        for account in event.data.get("removed_member_ids", []):
            self._moved(event.thread_id, int(account), present=False)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Names one channel even if none is watched, so that set-up can find the server."""
        channels = filter(None, [guild.system_channel, *guild.text_channels])
        usable = (str(c.id) for c in channels if c.permissions_for(guild.me).send_messages)
        self._backlog.add_rights_check(next(usable, None))

    async def on_thread_join(self, thread: discord.Thread) -> None:
        if str(thread.id) in self._rooms.watched:
            await self._check_rights()

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        if str(event.thread_id) in self._rooms.watched:
            await self._check_rights()

    async def _check_rights(self, *_event: object) -> None:
        self._backlog.add_rights_check()

    def _deleted(self, channel: int, message: int) -> None:
        read = partial(self._reader.deletion, channel, message)
        self._backlog.add_once(f"deletion:{message}", read)

    def _moved(self, scope: int, account: int, *, present: bool) -> None:
        if account != self._me:
            self._backlog.add(partial(self._reader.membership, scope, account, present))
