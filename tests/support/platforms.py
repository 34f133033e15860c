"""A local server with a referee, an agent and an organiser in one room, on either platform.

async with staged("discord") as stage: ...
"""

import asyncio
from contextlib import asynccontextmanager
from itertools import count

from adapters.chat import InDoubtError, Message, UnavailableError
from adapters.discord import DiscordChat
from adapters.local.discord import LocalDiscord
from adapters.local.telegram import LocalTelegram
from adapters.telegram import TelegramChat

PLATFORMS = {"telegram": (LocalTelegram, TelegramChat), "discord": (LocalDiscord, DiscordChat)}
PATIENCE = 20  # real seconds after which a test that waits in vain fails instead of hanging


class Client:
    """A chat with what its caller keeps: the cursor, and each update once by its key."""

    def __init__(self, chat, rooms):
        self.chat = chat
        self.rooms = rooms
        self.cursor = None
        self.log = {}
        self._nonces = count()

    async def pull(self, *, wait):
        batch = await self.chat.pull(self.cursor, self.rooms, wait=wait)
        self.cursor = batch.cursor
        new = [update for update in batch.updates if update.key not in self.log]
        self.log |= {update.key: update for update in new}
        return new if batch.updates else None

    async def catch_up(self):
        """Return what is new."""
        news = []
        while (new := await self.pull(wait=False)) is not None:
            news += new
        return news

    async def hear(self, kind=Message, number=1):
        """Wait for this many new updates of a kind, through any fault that passes."""
        found = []
        async with asyncio.timeout(PATIENCE):
            while len(found) < number:
                try:
                    found += [u for u in await self.pull(wait=True) or () if type(u) is kind]
                except UnavailableError:
                    await asyncio.sleep(0.01)
        return found

    async def send(self, text, room=None, **options):
        options.setdefault("nonce", f"n{next(self._nonces)}")
        return await self.chat.send(room or self.rooms[0], text, **options)

    async def insist(self, text, **options):
        """Send until it is known to have landed."""
        options.setdefault("nonce", f"n{next(self._nonces)}")
        async with asyncio.timeout(PATIENCE):
            while True:
                try:
                    return await self.send(text, **options)
                except (UnavailableError, InDoubtError) as error:
                    await asyncio.sleep(getattr(error, "retry_after", None) or 0)


class Stage:
    def __init__(self, platform, speed):
        server, self._adapter = PLATFORMS[platform]
        self.platform = platform
        self.local = server(speed=speed)
        self.room = self.local.add_room("Arena")
        self.referee = self.local.add_bot("@referee_bot", "Referee")
        self.agent = self.local.add_bot("@logic_bot", "Logic")
        self.organiser = self.local.add_person("@olga", "Olga")
        self.local.join(self.room, self.organiser, admin=True)
        self.local.join(self.room, self.referee, admin=platform == "telegram")
        self.local.join(self.room, self.agent)
        self.chats = []

    def chat(self, token, url=None):
        """Not yet open. It is closed with the stage."""
        self.chats.append(self._adapter(token, url or self.local.url))
        return self.chats[-1]

    async def client(self, account, *rooms):
        """Open, and caught up."""
        client = Client(self.chat(account.token), list(rooms or [self.room]))
        await client.chat.open()
        await client.catch_up()
        return client

    async def restart(self, client, account):
        """Nothing but the cursor and the log carries over, as after a crash."""
        await client.chat.close()
        client.chat = self.chat(account.token)
        await client.chat.open()

    def say(self, text, reply_to=None):
        return self.local.say(self.room, self.organiser, text, reply_to)

    def texts(self, room=None):
        return [post.text for post in self.local.history(room or self.room)]


@asynccontextmanager
async def staged(platform, speed=1000):
    stage = Stage(platform, speed)
    await stage.local.start()
    try:
        yield stage
    finally:
        await asyncio.gather(*(chat.close() for chat in stage.chats))
        await stage.local.stop()
