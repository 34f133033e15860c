"""Accounts by id and by handle."""

import discord
from discord.http import Route

from adapters.chat import Author, RefusedError
from adapters.discord.connection import Connection
from adapters.discord.errors import persist
from adapters.handles import parse_handle

_ID_DIGITS = range(15, 20)


def author_of(user: discord.abc.User) -> Author:
    """Leaves out a server's nickname, which history does not carry."""
    return Author(str(user.id), f"@{user.name.lower()}", user.global_name or user.name, user.bot)


class Accounts:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._known: dict[int, Author | None] = {}

    def meet(self, user: discord.abc.User) -> Author:
        author = self._known[user.id] = author_of(user)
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
