"""A local Telegram server with a referee, an agent and an admin in one room."""

from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp

from adapters.local.telegram import LocalTelegram
from adapters.telegram import TelegramChat


class Group:
    def __init__(self, server, stack):
        self.server, self._stack = server, stack
        self.room = server.add_room("Arena")
        self.owner = server.add_person("@Olga", "Olga")
        server.join(self.room, self.owner, admin=True)
        self.agent = self.add_bot("@Agent_Bot")
        self.referee = self.add_bot("@referee_bot", admin=True)
        self.cursor = None

    async def open(self):
        self.session = await self._stack.enter_async_context(aiohttp.ClientSession())
        self.chat = await self.connect(self.referee.token)
        await self.news()

    def add_bot(self, handle, admin=False, **switches):
        account = self.server.add_bot(handle, handle[1:], **switches)
        self.server.join(self.room, account, admin=admin)
        return account

    async def connect(self, token, url=None):
        chat = TelegramChat(token, url or self.server.url)
        self._stack.push_async_callback(chat.close)
        await chat.open()
        return chat

    async def news(self, *rooms, wait=False):
        """What the referee has heard since it last asked."""
        batch = await self.chat.pull(self.cursor, rooms or [self.room], wait=wait)
        self.cursor = batch.cursor
        return list(batch.updates)

    def address(self, account, method):
        return f"{self.server.url}/bot{account.token}/{method}"

    async def call(self, account, method, **params):
        body = {"chat_id": self.room} | params
        async with self.session.post(self.address(account, method), json=body) as response:
            return await response.json()

    async def post(self, account, text, **params):
        return (await self.call(account, "sendMessage", text=text, **params))["result"]

    async def texts(self, account):
        """The texts of a bot's unconfirmed updates."""
        updates = (await self.call(account, "getUpdates"))["result"]
        messages = (update.get("message") or update.get("edited_message", {}) for update in updates)
        return [message["text"] for message in messages if "text" in message]


@asynccontextmanager
async def telegram_group(**settings):
    async with AsyncExitStack() as stack:
        server = LocalTelegram(**settings)
        await server.start()
        stack.push_async_callback(server.stop)
        group = Group(server, stack)
        await group.open()
        yield group


async def running_group():
    """The body of the `group` fixture."""
    async with telegram_group() as group:
        yield group
