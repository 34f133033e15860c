"""Turns discord.py's objects into updates.

Words can sit in embeds, forwards and components as well as in `content`, and mentions become
handles. Reading may have to ask Discord for a channel, an account or a file.
"""

import asyncio
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from adapters.discord.connection import REQUEST_TIMEOUT, GatewayClient, persist
from adapters.discord.rooms import Rooms, Standing, is_admin, is_private
from adapters.handles import parse_handle
from adapters.text import utf16_length

MAX_CONTENT = 2000
_ID_DIGITS = range(15, 20)
_LOOKUPS_A_MINUTE = 10  # so that lists of made-up mentions cannot hold up the rooms

# Code comes first in each pattern, so that what looks like a mention inside it is left alone.
_CODE = r"```.*?```|`[^`\n]+`"
_MENTION = re.compile(rf"{_CODE}|<@[!&]?(\d{{1,20}})>", re.DOTALL)


def with_handles(text: str, handles: Mapping[int, str]) -> str:
    return _MENTION.sub(lambda found: handles.get(int(found[1] or -1), found[0]), text)


def with_mentions(text: str, mentions: Sequence[Author]) -> str:
    """The content to post. If not every mention fits, each account's first one is kept."""
    for every in (True, False):
        content = _expand(text, mentions, every=every)
        if utf16_length(content) <= MAX_CONTENT:
            return content
    raise RefusedError(
        f"The message is too long: Discord takes {MAX_CONTENT} characters. Split it."
    )


def pieces(text: str) -> Iterator[str]:
    """Cut text into messages that fit, at line ends where it can."""
    while utf16_length(text) > MAX_CONTENT:
        fits = text.encode("utf-16-le", "replace")[: 2 * MAX_CONTENT].decode("utf-16-le", "ignore")
        end = fits.rfind("\n") + 1 or len(fits)
        yield text[:end]
        text = text[end:]
    yield text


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


def _expand(text: str, mentions: Sequence[Author], *, every: bool) -> str:
    ids = {author.handle: author.id for author in mentions if author.handle}
    if not ids:
        return text
    handles = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    take = ids.get if every else ids.pop

    def mention(found: re.Match[str]) -> str:
        account = take((found[1] or "").lower(), None)
        return f"<@{account}>" if account else found[0]

    return re.sub(
        rf"{_CODE}|(?<!\w)({handles})(?!\.?\w)", mention, text, flags=re.DOTALL | re.IGNORECASE
    )


class Accounts:
    def __init__(self, connection: GatewayClient) -> None:
        self._connection = connection
        self._known: dict[int, Author | None] = {}

    def meet(self, user: discord.abc.User) -> Author:
        """Remember an account. A server's nickname is left out, since history lacks it."""
        handle, name = f"@{user.name.lower()}", user.global_name or user.name
        author = self._known[user.id] = Author(str(user.id), handle, name, user.bot)
        return author

    def knows(self, account: int) -> bool:
        return account in self._known

    async def by_id(self, account: int) -> Author | None:
        if account not in self._known:
            try:
                action = f"look up account {account}"
                self.meet(await persist(action, lambda: self._connection.fetch_user(account)))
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
        return self.meet(matches[0]) if matches else None

    async def _search(self, prefix: str, guild: discord.Guild) -> list[discord.Member]:
        """discord.py searches over the gateway only, where a lost answer costs 30 s."""
        route = Route("GET", "/guilds/{guild_id}/members/search", guild_id=guild.id)
        query = {"query": prefix, "limit": 1000}
        found = await persist(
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
        self._standings: dict[tuple[str, int], Standing] = {}
        self._changes = 0

    async def message(
        self, kind: type[Message], message: discord.Message, key: str
    ) -> list[Update]:
        room, thread = await self._rooms.place(message.channel.id)
        for user in message.mentions:
            self._accounts.meet(user)
        link = message.reference if message.type is discord.MessageType.reply else None
        files = [file for source in with_forwards(message) for file in source.attachments]
        author = self._accounts.meet(message.author)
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
            self._accounts.meet(event.member)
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
            author=self._accounts.meet(interaction.user),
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
        standing = Standing(present, admin=False)
        return await self._changed(account, dict.fromkeys(affected, standing))

    async def own_rights(self, account: int, joined: str | None = None) -> list[Update]:
        """Report each room in which this bot's standing has changed, or is lost from the start."""
        rooms = self._rooms.watched | ({joined} if joined else set())
        standings = {room: await self._rooms.standing(room) for room in sorted(rooms)}
        for room, standing in standings.items():
            if standing.present and room != joined:
                self._standings.setdefault((room, account), standing)
        return await self._changed(account, standings)

    async def _changed(self, account: int, standings: dict[str, Standing]) -> list[Update]:
        member = await self._accounts.by_id(account)
        updates: list[Update] = []
        for room, standing in standings.items():
            if member and self._standings.get((room, account)) != standing:
                self._standings[room, account] = standing
                self._changes += 1
                key = f"membership:{room}:{account}:{self._connection.snowflake() + self._changes}"
                updates.append(Membership(key=key, room=room, member=member, **standing._asdict()))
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
        for mentioned in sorted({int(found) for found in _MENTION.findall(text) if found}):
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
        key, action = str(file.id), "download an attachment"
        fetch = partial(persist, action, lambda: asyncio.wait_for(file.read(), REQUEST_TIMEOUT))
        return await self._downloads.attachment(author, key, file.filename, file.size, fetch)
