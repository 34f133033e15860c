"""The local server as its owner sees it: accounts, rooms, and what people do in them."""

import asyncio
import secrets
import time
from itertools import count

from aiohttp import web

from adapters.chat import Author
from adapters.local.platform import Account, Faults, Post
from adapters.local.telegram.content import plain_text, text_content
from adapters.local.telegram.delivery import Delivery
from adapters.local.telegram.gateway import Gateway, Relay, gateway_name
from adapters.local.telegram.inbox import Inbox
from adapters.local.telegram.model import Bot, Group, Message, Status, User
from adapters.local.telegram.server import application
from adapters.local.telegram.wire import Params
from adapters.local.telegram.world import World

_HOST = "127.0.0.1"
_FIRST_USER = 1001


class LocalTelegram:
    """`deliver_edits` and `deliver_rich` say whether those of a bot reach other bots."""

    def __init__(
        self, speed: float = 1, *, deliver_edits: bool = True, deliver_rich: bool = True
    ) -> None:
        self._world = World(speed, Delivery(deliver_edits, deliver_rich))
        self._runner: web.AppRunner | None = None
        self._port = 0

    @property
    def url(self) -> str:
        return f"http://{_HOST}:{self._port}"

    def add_gateway(self, account: Account, relay: Relay, secret: str = "") -> str:
        """Its address. Without the `secret`, nobody can work that out and use the relay."""
        name = gateway_name(account.token, secret)
        self._world.gateways[name] = Gateway(self._world.bots[account.token], relay)
        return f"{self.url}/gateway/{name}"

    async def start(self, port: int = 0) -> None:
        # No access log: every address holds a token. Held polls are cut short on stopping.
        runner = web.AppRunner(
            application(self._world),
            access_log=None,
            handler_cancellation=True,
            shutdown_timeout=0.01,
        )
        await runner.setup()
        await web.TCPSite(runner, _HOST, port).start()
        self._runner, self._port = runner, runner.addresses[0][1]

    async def stop(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()

    def add_bot(
        self,
        handle: str,
        name: str,
        *,
        bot_to_bot: bool = True,
        privacy: bool = False,
        admin: bool = False,
        token: str | None = None,
        id: int | str | None = None,  # noqa: A002
    ) -> Account:
        """With `admin` it is an admin of every room that it joins. A token starts with the id."""
        author = self._author(handle, name, id or (token or "").partition(":")[0], is_bot=True)
        account = Account(author, token or f"{author.id}:{secrets.token_urlsafe(26)}")
        faults = Faults()
        bot = Bot(
            account=account,
            username=handle.removeprefix("@"),
            faults=faults,
            inbox=Inbox(faults, self._world.speed, self._world.first_id),
            bot_to_bot=bot_to_bot,
            privacy=privacy,
            admin=admin,
        )
        self._world.users[bot.id] = self._world.bots[account.token] = bot
        return account

    def add_person(self, handle: str, name: str) -> Account:
        account = Account(self._author(handle, name, "", is_bot=False))
        person = User(account=account, username=handle.removeprefix("@"), faults=Faults())
        self._world.users[person.id] = person
        return account

    def add_room(self, title: str, *, forum: bool = False) -> str:
        return str(self._world.add_group(title, forum=forum).id)

    def add_topic(self, room: str, person: Account, title: str) -> str:
        """Open a topic in a forum. Its room is then ROOM/TOPIC."""
        content = {"forum_topic_created": {"name": title, "icon_color": 0x6FB9F0}}
        topic = self._world.post(self._group(room), self._user(person), content, service=True)
        return f"{room}/{topic.id}"

    def migrate(self, room: str) -> str:
        """Give a room a new id, as Telegram does when a group becomes a supergroup."""
        return str(self._world.migrate(self._group(room)).id)

    def join(
        self, room: str, account: Account, *, admin: bool = False, anonymous: bool = False
    ) -> None:
        """Also changes a member's rights. An `anonymous` admin posts in the group's name."""
        group, user = self._group(room), self._user(account)
        (group.anonymous.add if anonymous else group.anonymous.discard)(user)
        admin = admin or anonymous or (isinstance(user, Bot) and user.admin)
        self._world.set_status(group, user, "administrator" if admin else "member")

    def deny_topics(self, room: str, account: Account) -> None:
        self._group(room).may_not_manage_topics.add(self._user(account))

    def mute(self, room: str, account: Account) -> None:
        self._world.set_status(self._group(room), self._user(account), "restricted")

    def leave(self, room: str, account: Account) -> None:
        status: Status = "kicked" if account.author.is_bot else "left"
        self._world.set_status(self._group(room), self._user(account), status)

    def say(self, room: str, person: Account, text: str, reply_to: str | None = None) -> str:
        return str(self._say(room, person, text, reply_to).id)

    def react(self, room: str, person: Account, message: str, emoji: str) -> None:
        group, user = self._group(room), self._user(person)
        reaction = {
            "chat": group.json(),
            "message_id": int(message),
            "user": user.json(),
            "date": int(time.time()),
            "old_reaction": [],
            "new_reaction": [{"type": "emoji", "emoji": emoji}],
        }
        self._world.tell_admins(group, "message_reaction", reaction, but=user)

    async def command(self, room: str, person: Account, bot: Account, line: str) -> str:
        name, _, argument = line.removeprefix("/").partition(" ")
        message = self._say(room, person, f"/{name}{bot.author.handle} {argument}", None)
        answer = message.awaited[self._user(bot)] = asyncio.get_running_loop().create_future()
        return plain_text((await answer).content)

    def history(self, room: str) -> list[Post]:
        topic = self._topic(room)
        return [
            Post(
                str(message.id),
                message.sender.account.author,
                plain_text(message.content),
                (message.file.name, message.file.content) if message.file else None,
            )
            for message in self._group(room).messages.values()
            if not message.service and topic in (None, message.topic)
        ]

    def faults(self, account: Account) -> Faults:
        return self._user(account).faults

    def restart_update_ids(self, account: Account, first: int) -> None:
        """What Telegram does after a week in which a bot had no update."""
        inbox = self._world.bots[account.token].inbox
        inbox.clear()
        inbox.next_id = first

    async def wait_online(self, account: Account) -> None:
        await self._world.bots[account.token].inbox.online.wait()

    def _author(self, handle: str, name: str, wanted: int | str, *, is_bot: bool) -> Author:
        users = self._world.users
        number = int(wanted or next(n for n in count(_FIRST_USER) if n not in users))
        handle = f"@{handle.removeprefix('@').lower()}" if handle else ""
        handles = {user.account.author.handle for user in users.values()} - {""}
        if number in users or handle in handles:
            raise ValueError(f"The handle {handle} or the id {number} is taken. Choose another.")
        return Author(str(number), handle, name, is_bot)

    def _say(self, room: str, person: Account, text: str, reply_to: str | None) -> Message:
        group, content = self._group(room), text_content(Params({"text": text}))
        parent = group.messages[int(reply_to)] if reply_to else None
        sender, topic = self._user(person), self._topic(room)
        return self._world.post(group, sender, content, parent=parent, topic=topic)

    def _group(self, room: str) -> Group:
        return self._world.groups[int(room.partition("/")[0])]

    def _topic(self, room: str) -> Message | None:
        topic = room.partition("/")[2]
        return self._group(room).messages[int(topic)] if topic else None

    def _user(self, account: Account) -> User:
        return self._world.users[int(account.author.id)]
