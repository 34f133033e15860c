"""Recorded calls of real gateways, played again through the local server and the adapter."""

import json
from contextlib import AsyncExitStack

import aiohttp

from adapters.chat import Message
from adapters.local.telegram import LocalTelegram
from adapters.telegram import TelegramChat
from tests.support.shared_data import rows

NAMES = ("hermes-default", "hermes-stream", "openclaw-default", "openclaw-stream")


class _Replay:
    def __init__(self, server, session):
        self.server, self.session = server, session
        self.room = server.add_room("Arena")
        self.accounts = {
            name: server.add_bot(f"@{name}", name)
            for name in ("referee_bot", "agent_bot", "rival_bot")
        }
        for account in self.accounts.values():
            server.join(self.room, account, admin=True)
        self.chats = {
            name: TelegramChat(account.token, server.url) for name, account in self.accounts.items()
        }
        self.ids = {}  # from the recording's message ids to this server's
        self.cursors = {}

    async def deliver(self, row):
        chat, recorded = self.chats[row["from"]], row["message_id"]
        if row["edit"]:
            await chat.edit(self.room, self.ids[recorded], row["delivered"])
        else:
            self.ids[recorded] = await chat.send(self.room, row["delivered"], nonce=str(recorded))

    async def call(self, row):
        params = dict(row["params"])
        # Hermes posts forms, which hold only text. OpenClaw posts JSON.
        body = "data" if all(isinstance(value, str) for value in params.values()) else "json"
        if "chat_id" in params:
            params["chat_id"] = self.room
        if "message_id" in params:
            params["message_id"] = self.ids[int(params["message_id"])]
        if "reply_parameters" in params:
            recorded = json.loads(params["reply_parameters"])["message_id"]
            params["reply_parameters"] = json.dumps({"message_id": int(self.ids[recorded])})
        url = f"{self.server.url}/bot{self.accounts['agent_bot'].token}/{row['call']}"
        async with self.session.post(url, **{body: params}) as response:
            answer = await response.json()
        # Hermes repeats its last edit, which Telegram refuses too.
        assert answer["ok"] or "not modified" in answer["description"], (row, answer)
        if "message_id" in row:
            self.ids[row["message_id"]] = str(answer["result"]["message_id"])

    async def news(self, listener):
        batch = await self.chats[listener].pull(self.cursors.get(listener), [self.room], wait=False)
        self.cursors[listener] = batch.cursor
        return [update for update in batch.updates if isinstance(update, Message)]


async def heard(name):
    """Return (time, "delivered" or "agent", Message or Edit) for one of NAMES, in order.

    "delivered" is what @agent_bot heard from @referee_bot or @rival_bot, and "agent" is what
    the referee heard from @agent_bot.
    """
    server = LocalTelegram(speed=1e6)  # minutes of traffic pass at once
    timeline = []
    async with AsyncExitStack() as stack:
        await server.start()
        stack.push_async_callback(server.stop)
        replay = _Replay(server, await stack.enter_async_context(aiohttp.ClientSession()))
        for chat in replay.chats.values():
            stack.push_async_callback(chat.close)
            await chat.open()
        agent = replay.accounts["agent_bot"].author
        for row in rows(f"traffic/{name.removesuffix('.jsonl')}.jsonl"):
            if "delivered" in row:
                await replay.deliver(row)
                timeline += [(row["t"], "delivered", m) for m in await replay.news("agent_bot")]
            else:
                await replay.call(row)
                news = await replay.news("referee_bot")
                timeline += [(row["t"], "agent", m) for m in news if m.author == agent]
    return timeline
