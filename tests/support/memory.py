"""A store in memory, which makes tournaments in virtual time several times quicker."""

from collections import defaultdict
from contextlib import nullcontext

from arena.log.codec import encode
from arena.log.entries import FromChat, Opened


class MemoryStore:
    def __init__(self):
        self.logs = defaultdict(list)
        self._keys = set()
        self._cursors = {}

    def playing(self, tournament):
        return nullcontext()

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

    async def openings(self):
        return await self.latest(Opened)

    async def cursor(self, source):
        return self._cursors.get(source)
