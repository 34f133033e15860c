"""A group chat and a store in memory, for playing many tournaments in virtual time."""

import asyncio
from collections import defaultdict
from contextlib import suppress

from adapters.chat import Author, Batch, Edit, FreshRoom, Limits, Membership, Message, RoomInfo
from arena.log.codec import encode
from arena.log.entries import FromChat


class MemoryGroup:
    def __init__(self, max_chars=4000):
        self.limits = Limits(max_chars, 3.0)
        self.updates = []
        self.files = {}
        self.members = {}
        self._changed = asyncio.Event()

    def join(self, handle, name, room=None, is_bot=True):
        """With no room, the account is in all of them."""
        chat = MemoryChat(self, Author(f"id-{handle[1:]}", handle, name, is_bot), room)
        self.members[handle] = chat
        return chat

    def post(self, kind=Message, **fields):
        key = str(len(self.updates) + 1)
        own_id = {} if kind is Membership else {"id": key}
        self.updates.append(kind(**{"key": key, **own_id, **fields}))
        self._changed.set()
        self._changed = asyncio.Event()
        return key

    def texts(self, room, author=None):
        posts = [u for u in self.updates if type(u) is Message and u.room == room]
        return [post.text for post in posts if author in (None, post.author.handle)]

    async def change(self):
        await self._changed.wait()


class MemoryChat:
    platform = "telegram"

    def __init__(self, group, me, room):
        self.group, self.me, self.only_room = group, me, room
        self.limits = group.limits
        self.before_send = lambda room, text: None  # may raise a ChatError
        self.before_pull = lambda: None
        self.answers = []

    async def open(self):
        return self.me

    async def close(self):
        pass

    async def pull(self, cursor, rooms, *, wait):
        self.before_pull()
        start = int(cursor or 0)
        if wait and start == len(self.group.updates):
            with suppress(TimeoutError):
                async with asyncio.timeout(20):
                    await self.group.change()
            self.before_pull()
        news = [
            update
            for update in self.group.updates[start:]
            if getattr(update, "author", None) != self.me
            and f"{update.room}/".startswith(f"{self.only_room or update.room}/")
        ]
        return Batch(tuple(news), str(len(self.group.updates)))

    async def send(self, room, text, *, nonce="", mentions=(), reply_to=None, in_doubt_since=None):
        assert 0 < len(text) <= self.limits.max_chars
        self.before_send(room, text)
        return self.group.post(room=room, author=self.me, text=text, reply_to=reply_to)

    async def send_file(self, room, name, content, *, nonce):
        self.group.files[name] = content
        return name

    async def edit(self, room, message, text):
        link = self.group.updates[int(message) - 1].reply_to
        self.group.post(Edit, id=message, room=room, author=self.me, text=text, reply_to=link)

    async def room(self, room):
        return RoomInfo(room, room)

    async def make_room(self, beside, name):
        return FreshRoom(f"{beside}/{name}", beside.partition("/")[0])

    async def find(self, handle, room):
        member = self.group.members.get(handle)
        return member and member.me

    async def offer_commands(self, commands, room):
        pass

    async def by_admin(self, command):
        return bool(command.by_admin)

    def command_form(self, name):
        return f"/{name}{self.me.handle}"

    async def answer(self, command, text):
        self.answers.append(text)

    def invite_link(self, bot):
        return f"https://t.me/{bot.handle[1:]}?startgroup=games"


class MemoryStore:
    def __init__(self):
        self.logs = defaultdict(list)
        self._keys = set()
        self._cursors = {}

    async def create(self, entries):
        number = max(self.logs, default=0) + 1
        await self.append(number, entries)
        return number

    async def append(self, tournament, entries, cursor=None):
        log = self.logs[tournament]
        before = len(log)
        for entry in entries:
            if isinstance(entry, FromChat):
                if (tournament, entry.key) in self._keys:
                    continue
                self._keys.add((tournament, entry.key))
            log.append(entry.model_copy(update={"n": len(log) + 1}))
        if cursor:
            self._cursors[cursor.source] = cursor.position
        return log[before:]

    async def read(self, tournament, after=0):
        return self.logs[tournament][after:]

    async def lines(self, tournament):
        return [encode(entry) for entry in self.logs[tournament]]

    async def latest(self, kind):
        found = {n: [e for e in log if isinstance(e, kind)] for n, log in self.logs.items()}
        return {number: entries[-1] for number, entries in sorted(found.items()) if entries}

    async def cursor(self, source):
        return self._cursors.get(source)
