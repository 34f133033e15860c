"""One tournament's log in memory. Its followers see every entry once, in order, after commit."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Self, TypeVar

from arena.log.entries import Entry, Opened
from arena.log.store import Cursor, Store

E = TypeVar("E", bound=Entry)
Follower = Callable[[Entry], None]


class Journal:
    def __init__(self, store: Store, tournament: int) -> None:
        self.tournament = tournament
        self.entries: list[Entry] = []
        self.last_t = 0.0
        self._store = store
        self._followers: list[Follower] = []

    @classmethod
    async def load(cls, store: Store, tournament: int) -> Self:
        journal = cls(store, tournament)
        await journal.catch_up()
        return journal

    @property
    def opened(self) -> Opened:
        first = self.entries[0]
        assert isinstance(first, Opened)
        return first

    def follow(self, follower: Follower) -> None:
        """Hand over the entries so far, and each later one. A follower must not block."""
        for entry in self.entries:
            follower(entry)
        self._followers.append(follower)

    async def append(
        self, *entries: E, t: float | None = None, cursor: Cursor | None = None
    ) -> list[E]:
        """Return the entries as stored, without those that the log already had.

        Only the referee has a tournament clock and gives `t`. The default is the log's latest time.
        """
        stamp = {"at": datetime.now(UTC), "t": self.last_t if t is None else round(t, 3)}
        stamped = (entry.model_copy(update=stamp) for entry in entries)
        return await self.append_as_timed(*stamped, cursor=cursor)

    async def append_as_timed(self, *entries: E, cursor: Cursor | None = None) -> list[E]:
        """Append entries without changing their `at` and `t`."""
        stored = await self._store.append(self.tournament, entries, cursor)
        if stored and stored[0].n > len(self.entries) + 1:
            await self.catch_up()  # someone else's entries came first
        self._take(stored)
        return stored

    async def stored_lines(self) -> list[str]:
        """Each entry's JSON as it was first stored. It also brings `entries` up to date."""
        lines = await self._store.lines(self.tournament)
        await self.catch_up()
        return lines

    async def catch_up(self) -> None:
        """Take in what other processes have appended."""
        self._take(await self._store.read(self.tournament, len(self.entries)))

    def _take(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.n > len(self.entries):
                self.entries.append(entry)
                self.last_t = max(self.last_t, entry.t)
                for follower in self._followers:
                    follower(entry)
