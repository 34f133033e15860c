"""Streams tournaments to spectators as server-sent events.

A `Feed` turns one tournament's log into frames, which are encoded once however many are watching.
The `Broadcaster` keeps a feed for the latest tournament and for any other that someone watches,
and polls the log for them. A spectator's stream is the frames that it lacks and then a short one
that says how things stand: `clock` with the time, `unattended` if no referee is playing the
tournament, or `waiting` while the log is being read.
"""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Self

from pydantic_core import to_json

from arena.errors import ArenaError
from arena.log.entries import Entry, Opened
from arena.log.store import Store, StoreError
from arena.records import endings, latest
from arena.web.views import FullView, PublicView, Row

ENTRIES_A_FRAME = 1000
CHECKS_FOR_REFEREE = 5  # in a row, since a tournament is opened a moment before it is played


def frame(name: str, data: object, position: str = "") -> bytes:
    head = f"id: {position}\n" if position else ""
    return f"{head}event: {name}\ndata: ".encode() + to_json(data) + b"\n\n"


class FrameBuffer:
    """The frames of one view. A spectator has only a position, so a slow one costs nothing."""

    def __init__(self, view: str) -> None:
        self.id = secrets.token_hex(4)  # a position in another buffer or process means nothing here
        self.frames = [frame("start", {"view": view}, f"{self.id}-1")]

    def add(self, rows: list[Row]) -> None:
        if rows:
            self.frames.append(frame("rows", rows, f"{self.id}-{len(self.frames) + 1}"))

    def index_of(self, position: str) -> int:
        buffer, _, count = position.partition("-")
        known = buffer == self.id and count.isdecimal() and len(count) < 10
        return int(count) if known and int(count) <= len(self.frames) else 0


class Feed:
    def __init__(self, number: int, opened: Opened, over: bool) -> None:
        self.number = number
        self.behind = True  # the log has entries that are in no frame yet
        self._speed = opened.speed
        self._last: Entry = opened
        self._read_to = 0
        self._checks_without_referee = 0
        self._full_view, self._full = FullView(number, opened), FrameBuffer("full")
        self._public = FrameBuffer("public")
        # The public view of a tournament that is over would have no reader.
        self._public_view = (
            None if over and not opened.hold_files else PublicView(opened, self._full_view)
        )

    @classmethod
    async def open(cls, store: Store, number: int) -> Self:
        (opened,) = await store.read(number, limit=1)
        assert isinstance(opened, Opened)
        return cls(number, opened, number in await endings(store))

    @property
    def _is_unattended(self) -> bool:
        return self._checks_without_referee >= CHECKS_FOR_REFEREE

    def buffer(self, secret: bool) -> FrameBuffer:
        is_public = self._public_view is None or self._full_view.is_public
        return self._full if secret or is_public else self._public

    def clock(self) -> bytes:
        """Tournament time now, if the clock has run on since the last entry."""
        if self._is_unattended:
            return frame("unattended", None)
        since = max(0.0, (datetime.now(UTC) - self._last.at).total_seconds())
        return frame("clock", round(self._last.t + since * self._speed, 3))

    def check_referee(self, store: Store) -> bool:
        """Return True if the referee has just been found gone, or has come back."""
        was_unattended = self._is_unattended
        is_missing = not self._full_view.is_over and not store.is_being_played(self.number)
        self._checks_without_referee = self._checks_without_referee + 1 if is_missing else 0
        return was_unattended != self._is_unattended

    async def advance(self, store: Store) -> bool:
        """Add a frame if the log has more, and say whether it had."""
        # One more than a frame takes, to know whether this is the last.
        unread = await store.read(self.number, self._read_to, ENTRIES_A_FRAME + 1)
        if not unread:
            return False
        entries = unread[:ENTRIES_A_FRAME]
        full: list[Row] = []
        public: list[Row] = []
        for entry in entries:
            full += (rows := self._full_view.rows(entry))
            public += self._public_view.rows(entry, rows) if self._public_view else []
        self._last, self._read_to = entries[-1], entries[-1].n
        self.behind = len(unread) > len(entries)
        self._full.add(full if self.behind else full + self._full_view.caught_up())
        self._public.add(public)
        return True


POLL = 0.03  # real seconds, as are the next two
IDLE_POLL = 0.5
HEARTBEAT = 10.0
IDLE_FEEDS = 3  # kept for the next spectator
FRAMES_A_WRITE = 8

_log = logging.getLogger(__name__)


@contextmanager
def noting_fault(
    faults: dict[int, str], number: int, unless: tuple[type[Exception], ...] = ()
) -> Iterator[None]:
    """Note an error in `faults` instead of raising it, `unless` it is of one of these types.

    One log that cannot be shown must not stop the others from being shown, or the referee.
    """
    try:
        yield
    except unless:
        raise
    except ArenaError as error:
        faults[number] = str(error)
    except Exception as error:
        _log.debug("Tournament %d cannot be shown.", number, exc_info=True)
        faults[number] = f"Its log does not fit together ({error!r})."


class Broadcaster:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._feeds: dict[int, Feed] = {}
        self._spectators: Counter[int] = Counter()  # by tournament
        self._expected: set[int] = set()  # tournaments whose page is loading somewhere
        self._faults: dict[int, str] = {}
        self._latest = 0
        self._count = 0  # how many tournaments there were when the latest was chosen
        self._news = asyncio.Event()
        self._closing = False

    async def numbers(self) -> list[int]:
        numbers = list((await self._store.tournaments()).values())
        if len(numbers) != self._count:
            self._latest, self._count = await latest(self._store), len(numbers)
            self._wake_streams()
        return numbers

    def expect(self, number: int | None) -> None:
        """Start to read a log while its page loads, before the page asks for the stream."""
        self._expected.add(number or self._latest)

    async def follow(self, should_stop: Callable[[], bool]) -> None:
        """When told to stop it reads once more, so that spectators see the end."""
        now = asyncio.get_running_loop().time
        listed = woken = now()
        while not should_stop():
            if is_due := now() - listed > IDLE_POLL:
                listed = now()
                with suppress(StoreError):  # a page that needs the list reports it
                    await self.numbers()
                if [feed for feed in self._feeds.values() if feed.check_referee(self._store)]:
                    self._wake_streams()
            if now() - woken > HEARTBEAT:
                woken = now()
                self._wake_streams()
            await self._catch_up(with_latest=is_due)
            await asyncio.sleep(POLL)
        await self._catch_up(with_latest=False)
        self._closing = True
        self._wake_streams()

    async def stream(self, number: int | None, secret: bool, after: str) -> AsyncGenerator[bytes]:
        """Frames from the position `after`. With no number it ends when a newer one opens."""
        watched = number or self._latest
        self._spectators[watched] += 1
        buffer: FrameBuffer | None = None
        index = 0
        try:
            while True:
                news, is_last, feed = self._news, self._closing, self._feeds.get(watched)
                if watched in self._faults:
                    yield frame("fault", self._faults[watched] if secret else "")
                    return
                if feed and buffer is not feed.buffer(secret):
                    buffer = feed.buffer(secret)
                    index, after = buffer.index_of(after), ""
                frames = buffer.frames[index : index + FRAMES_A_WRITE] if buffer else []
                index += len(frames)
                if buffer and index < len(buffer.frames):
                    yield b"".join(frames)
                    continue
                yield b"".join((*frames, self._last_frame(feed)))
                if is_last:
                    return
                if not number and watched != self._latest:
                    yield frame("next", None)
                    return
                await news.wait()
        finally:
            self._spectators -= Counter([watched])
            if watched not in self._spectators:
                self._faults.pop(watched, None)  # the next spectator tries again

    def _last_frame(self, feed: Feed | None) -> bytes:
        """Tells the page whether it has all that there is, or if there is no tournament."""
        return feed.clock() if feed and not feed.behind else frame("waiting", not self._latest)

    async def _catch_up(self, with_latest: bool) -> None:
        """Feeds take turns, so that a long log being opened does not hold up a live one."""
        while True:
            wanted = self._wanted(with_latest)
            if any([await self._advance(number) for number in wanted]):
                self._wake_streams()
            await asyncio.sleep(0)  # lets the streams write
            if not any(map(self._is_behind, wanted)):
                break
        idle = [n for n in self._feeds if n not in self._spectators and n != self._latest]
        for number in idle[:-IDLE_FEEDS]:
            del self._feeds[number]

    def _wanted(self, with_latest: bool) -> set[int]:
        """The latest, if nobody watches it, gives way to a log that someone is waiting for."""
        self._expected = set(filter(self._is_behind, self._expected))
        wanted = {*self._spectators, *self._expected}
        if with_latest and not any(map(self._is_behind, wanted)):
            wanted.add(self._latest)
        return wanted - {0, *self._faults}

    def _is_behind(self, number: int) -> bool:
        if not number or number in self._faults:
            return False
        return number not in self._feeds or self._feeds[number].behind

    async def _advance(self, number: int) -> bool:
        with noting_fault(self._faults, number):
            if number not in self._feeds:
                self._feeds[number] = await Feed.open(self._store, number)
            return await self._feeds[number].advance(self._store)
        self._feeds.pop(number, None)
        return True

    def _wake_streams(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
