"""The local Discord as its host sees it: accounts, rooms, what people do, and mishaps to order."""

import re
import secrets

from aiohttp import web

from adapters.chat import Author
from adapters.handles import parse_handle
from adapters.local.discord.board import MENTION, Board
from adapters.local.discord.interactions import Interactions
from adapters.local.discord.model import NO_RIGHTS, Intent, Kind, Message, Right, User
from adapters.local.discord.server import Server
from adapters.local.discord.world import World
from adapters.local.platform import Account, Faults, Post

_HANDLE = re.compile(r"(?<![\w<])@\w+(?:\.\w+)*")


class LocalDiscord:
    def __init__(self, speed: float = 1) -> None:
        self._world = World(speed)
        self._board = Board(self._world)
        self._interactions = Interactions(self._world, self._board)
        self._server = Server(self._world, self._board, self._interactions, speed)
        self._runner: web.AppRunner | None = None

    @property
    def url(self) -> str:
        """REST is under /api/v10, and the gateway is at the root."""
        return self._world.url

    async def start(self, port: int = 0) -> None:
        app = self._server.application()
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port).start()
        address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self._world.url, self._world.gateway.url = f"http://{address}", f"ws://{address}/"

    async def stop(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            for site in runner.sites:
                await site.stop()  # first, or a client that is cut off would be back at once
            self._world.gateway.close()
            await runner.cleanup()

    def add_bot(self, handle: str, name: str, token: str | None = None) -> Account:
        bot = self._add_user(handle, name, token or f"local.{secrets.token_urlsafe(24)}")
        self._world.bots[bot.account.token] = bot
        return bot.account

    def add_person(self, handle: str, name: str) -> Account:
        return self._add_user(handle, name, "").account

    def add_room(self, title: str, *, forum: bool = False) -> str:
        return str(self._world.add_room(title).id)

    def add_private_thread(self, room: str, title: str) -> str:
        """A room inside `room`, open to its admins and to those who `join` it."""
        parent = self._world.channel(room)
        return str(
            self._world.add_thread(self._world.new_id(), parent, title, Kind.PRIVATE_THREAD).id
        )

    def join(self, room: str, account: Account, *, admin: bool = False) -> None:
        channel, user = self._world.channel(room), self._user(account)
        if admin or not channel.parent or user not in channel.guild.members:
            self._world.join_guild(channel.guild, user, admin=admin)
        if channel.parent:
            self._world.join_thread(channel, user)

    def leave(self, room: str, account: Account) -> None:
        channel = self._world.channel(room)
        if channel.parent:
            self._world.leave_thread(channel, self._user(account))
        else:
            self._world.leave_guild(channel.guild, self._user(account))

    def say(self, room: str, person: Account, text: str, reply_to: str | None = None) -> str:
        body = {
            "content": self._as_typed(text),
            "message_reference": reply_to and {"message_id": reply_to},
        }
        return str(self._board.post(self._world.channel(room), self._user(person), body).id)

    async def command(self, room: str, person: Account, bot: Account, line: str) -> str:
        name, _, text = line.strip().removeprefix("/").partition(" ")
        await self.wait_online(bot)
        answer = await self._interactions.give(
            self._world.channel(room),
            self._user(person),
            self._user(bot),
            name,
            self._as_typed(text),
        )
        return self._as_shown(answer)

    def history(self, room: str) -> list[Post]:
        """With what was said in its public threads."""
        channel = self._world.channel(room)
        messages = [
            message
            for each in self._world.channels.values()
            if each is channel or (each.parent is channel and each.kind is Kind.PUBLIC_THREAD)
            for message in each.messages.values()
        ]
        return [self._post(message) for message in sorted(messages, key=lambda each: each.id)]

    def faults(self, account: Account) -> Faults:
        """By chance the gateway drops too: resumably (`drop_before`) or not (`drop_after`)."""
        return self._user(account).faults

    async def wait_online(self, account: Account) -> None:
        await self._user(account).online.wait()

    def deny(self, room: str, account: Account, rights: Right = NO_RIGHTS) -> None:
        """Replace the rights that a member is refused in a channel."""
        self._world.deny(self._world.channel(room), self._user(account), rights)

    def switch_off(self, bot: Account, intent: Intent) -> None:
        self._user(bot).switched_on &= ~intent

    def disconnect(self, bot: Account, *, resumable: bool) -> None:
        self._world.gateway.disconnect(self._user(bot), resumable=resumable)

    def lose_events(self, bot: Account, count: int) -> None:
        self._world.gateway.to_lose[self._user(bot)] = count

    def expire_nonces(self) -> None:
        self._board.nonces.clear()

    def _add_user(self, handle: str, name: str, token: str) -> User:
        user_id = self._world.new_id()
        author = Author(str(user_id), parse_handle(handle), name, is_bot=bool(token))
        user = self._world.users[user_id] = User(user_id, Account(author, token))
        return user

    def _user(self, account: Account) -> User:
        return self._world.users[int(account.author.id)]

    def _post(self, message: Message) -> Post:
        file = next(((each.name, each.content) for each in message.files), None)
        text = self._as_shown(message.content)
        return Post(str(message.id), message.author.account.author, text, file)

    def _as_typed(self, text: str) -> str:
        """Discord's app turns a typed handle into a mention."""
        users = self._world.users.values()
        mentions = {user.account.author.handle: f"<@{user.id}>" for user in users}
        return _HANDLE.sub(lambda found: mentions.get(found[0].lower(), found[0]), text)

    def _as_shown(self, content: str) -> str:
        def handle(found: re.Match[str]) -> str:
            user = self._world.users.get(int(found[1]))
            return user.account.author.handle if user else found[0]

        return MENTION.sub(handle, content)
