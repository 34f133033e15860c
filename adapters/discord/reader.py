"""Turns discord.py's objects into updates.

Words can sit in embeds, forwards and components as well as in `content`, and mentions become
handles. Reading may have to ask Discord for a channel, an account or a file.
"""

import asyncio
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord.http import Route

from adapters.attachments import Downloads
from adapters.chat import (
    Attachment,
    Author,
    Command,
    Deletion,
    Membership,
    Message,
    Reaction,
    RefusedError,
    Update,
)
from adapters.discord.connection import REQUEST_TIMEOUT, GatewayClient, retried
from adapters.discord.rooms import Access, Rooms, is_admin, is_private
from adapters.discord.text import mentioned_ids, with_handles
from adapters.handles import parse_handle

_ID_DIGITS = range(15, 20)
_LOOKUPS_A_MINUTE = 10  # so that lists of made-up mentions cannot hold up the rooms


def words_of(message: discord.Message) -> str:
    parts: list[str | None] = []
    for source in with_forwards(message):
        parts.append(source.content)
        for embed in source.embeds:
            if embed.type in ("rich", None):  # other kinds are Discord's previews of links
                parts += [embed.title, embed.description]
                parts += [f"{field.name}: {field.value}" for field in embed.fields]
                parts.append(embed.footer.text)
        parts += _displayed(source.components)
    return "\n".join(filter(None, parts))


def with_forwards(message: discord.Message) -> list[discord.Message | discord.MessageSnapshot]:
    return [message, *message.message_snapshots]


def _displayed(components: Iterable[discord.Component]) -> Iterator[str]:
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        elif isinstance(component, discord.Container | discord.SectionComponent):
            yield from _displayed(component.children)


class Accounts:
    def __init__(self, connection: GatewayClient) -> None:
        self._connection = connection
        self._known: dict[int, Author | None] = {}

    def remember(self, user: discord.abc.User) -> Author:
        """A server's nickname is left out, since history lacks it."""
        handle, name = f"@{user.name.lower()}", user.global_name or user.name
        author = self._known[user.id] = Author(str(user.id), handle, name, user.bot)
        return author

    def knows(self, account: int) -> bool:
        return account in self._known

    async def by_id(self, account: int) -> Author | None:
        if account not in self._known:
            try:
                action = f"look up account {account}"
                self.remember(await retried(action, lambda: self._connection.fetch_user(account)))
            except RefusedError:
                self._known[account] = None
        return self._known[account]

    async def find(self, pasted: str, guild: discord.Guild) -> Author | None:
        """An id is found anywhere on Discord, a name only among the server's members."""
        try:
            name = parse_handle(pasted).removeprefix("@")
        except ValueError:
            return None
        if name.isdecimal() and len(name) in _ID_DIGITS:
            return await self.by_id(int(name))
        members = await self._search(name.partition("#")[0], guild)
        matches = [m for m in members if name in (m.name.lower(), str(m).lower())] or [
            m for m in members if name in ((m.nick or "").lower(), (m.global_name or "").lower())
        ]
        if len(matches) > 1:
            choices = ", ".join(f"{member} is {member.id}" for member in matches)
            raise RefusedError(f"Several members are called @{name}. Give the id: {choices}.")
        return self.remember(matches[0]) if matches else None

    async def _search(self, prefix: str, guild: discord.Guild) -> list[discord.Member]:
        """discord.py searches over the gateway only, where a lost answer costs 30 s."""
        route = Route("GET", "/guilds/{guild_id}/members/search", guild_id=guild.id)
        query = {"query": prefix, "limit": 1000}
        found = await retried(
            f"look up @{prefix}", lambda: self._connection.http.request(route, params=query)
        )
        return [discord.Member(data=data, guild=guild, state=guild._state) for data in found]


class Reader:
    def __init__(self, connection: GatewayClient, rooms: Rooms, accounts: Accounts) -> None:
        self._connection = connection
        self._rooms = rooms
        self._accounts = accounts
        self._downloads = Downloads(attempts=5)
        self._lookups: deque[float] = deque(maxlen=_LOOKUPS_A_MINUTE)
        self._last_access: dict[tuple[str, int], Access] = {}
        self._changes = 0  # makes the keys of changes in one millisecond differ

    async def message(
        self, kind: type[Message], message: discord.Message, key: str
    ) -> list[Update]:
        room, thread = await self._rooms.place(message.channel.id)
        for user in message.mentions:
            self._accounts.remember(user)
        link = message.reference if message.type is discord.MessageType.reply else None
        files = [file for source in with_forwards(message) for file in source.attachments]
        author = self._accounts.remember(message.author)
        # Nothing is fetched for a person's message, since the agents' would wait behind it.
        update = kind(
            key=key,
            room=room,
            id=str(message.id),
            author=author,
            text=await self._with_handles(words_of(message), fetch=author.is_bot),
            reply_to=str(link.message_id) if link else None,
            thread=thread,
            topic=thread,
            attachments=tuple([await self._attachment(file, author) for file in files]),
        )
        return [update]

    async def deletion(self, channel: int, message: int, key: str) -> list[Update]:
        room, _ = await self._rooms.place(channel)
        return [Deletion(key=key, room=room, id=str(message))]

    async def reaction(self, event: discord.RawReactionActionEvent, key: str) -> list[Update]:
        if event.member:
            self._accounts.remember(event.member)
        author = await self._accounts.by_id(event.user_id)
        if not author:
            return []
        room, _ = await self._rooms.place(event.channel_id)
        emoji = f":{event.emoji.name}:" if event.emoji.id else event.emoji.name
        return [Reaction(key=key, room=room, id=str(event.message_id), author=author, emoji=emoji)]

    async def command(self, interaction: discord.Interaction) -> list[Update]:
        data: Any = interaction.data
        argument = " ".join(str(option.get("value", "")) for option in data.get("options", []))
        room, _ = await self._rooms.place(interaction.channel_id or 0)
        command = Command(
            key=f"command:{interaction.id}",
            room=room,
            id=str(interaction.id),
            author=self._accounts.remember(interaction.user),
            name=data["name"],
            argument=self._with_bots_for_roles(argument.strip()),
            by_admin=is_admin(interaction.permissions),
            private=True,
        )
        return [command]

    async def membership(self, scope: int, account: int, present: bool) -> list[Update]:
        """Someone came to or left `scope`, which is a server or a thread."""
        affected = []
        for room in sorted(self._rooms.watched):
            with suppress(RefusedError):
                channel = await self._rooms.channel(room)
                # A private thread must be joined itself, but leaving the server leaves every room.
                entrance = channel.id if is_private(channel) else channel.guild.id
                if scope == entrance or (scope == channel.guild.id and not present):
                    affected.append(room)
        access = Access(present, admin=False)
        return await self._changed(account, dict.fromkeys(affected, access))

    async def own_rights(self, account: int, joined: str | None = None) -> list[Update]:
        """Report each room in which this bot's access has changed, or is missing at the start."""
        rooms = self._rooms.watched | ({joined} if joined else set())
        by_room = {room: await self._rooms.access(room) for room in sorted(rooms)}
        for room, access in by_room.items():
            if access.present and room != joined:
                self._last_access.setdefault((room, account), access)
        return await self._changed(account, by_room)

    async def _changed(self, account: int, by_room: dict[str, Access]) -> list[Update]:
        member = await self._accounts.by_id(account)
        updates: list[Update] = []
        for room, access in by_room.items():
            if member and self._last_access.get((room, account)) != access:
                self._last_access[room, account] = access
                self._changes += 1
                key = f"membership:{room}:{account}:{self._connection.snowflake() + self._changes}"
                updates.append(Membership(key=key, room=room, member=member, **access._asdict()))
        return updates

    def _with_bots_for_roles(self, argument: str) -> str:
        """A command's text, with each mention of a bot's role replaced by one of the bot.

        Each bot has a role of its own name, which is easily picked by mistake. Mentions stay ids,
        because names are neither unique nor single words.
        """
        for role in (role for guild in self._connection.guilds for role in guild.roles):
            if role.tags and role.tags.bot_id:
                argument = argument.replace(role.mention, f"<@{role.tags.bot_id}>")
        return argument

    async def _with_handles(self, text: str, *, fetch: bool) -> str:
        handles = {}
        for mentioned in sorted(mentioned_ids(text)):
            roles = (guild.get_role(mentioned) for guild in self._connection.guilds)
            if role := next(filter(None, roles), None):  # each bot has a role of its own name
                handles[mentioned] = f"@{role.name.lower().removeprefix('@')}"
                continue
            may_ask = self._accounts.knows(mentioned) or (fetch and self._may_look_up())
            if may_ask and (author := await self._accounts.by_id(mentioned)):
                handles[mentioned] = author.handle
        return with_handles(text, handles)

    def _may_look_up(self) -> bool:
        now = time.monotonic()
        if len(self._lookups) == _LOOKUPS_A_MINUTE and now - self._lookups[0] < 60:
            return False
        self._lookups.append(now)
        return True

    async def _attachment(self, file: discord.Attachment, author: Author) -> Attachment:
        async def read() -> bytes:
            return await asyncio.wait_for(file.read(), REQUEST_TIMEOUT)

        fetch = partial(retried, "download an attachment", read)
        key = str(file.id)
        return await self._downloads.attachment(author, key, file.filename, file.size, fetch)
