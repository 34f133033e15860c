"""Follows the latest tournament and any other that someone is watching, and streams them."""

import asyncio
import gc
import logging
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from arena.errors import ArenaError
from arena.log.store import Store, StoreError
from arena.organiser.records import latest
from arena.web.feed import Feed, FrameBuffer, frame

POLL = 0.03  # real seconds, as are the next two
IDLE_POLL = 0.5
HEARTBEAT = 10.0
IDLE_FEEDS = 3  # kept for the next spectator
FRAMES_A_WRITE = 8

_log = logging.getLogger(__name__)


class Broadcaster:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._feeds: dict[int, Feed] = {}
        self._spectators: Counter[int] = Counter()  # by tournament
        self._expected: set[int] = set()  # tournaments whose page is loading somewhere
        self._faults: dict[int, str] = {}
        self._latest = 0
        self._count = 0  # of the tournaments among which it was chosen
        self._news = asyncio.Event()
        self._closing = False

    async def numbers(self) -> list[int]:
        numbers = list((await self._store.tournaments()).values())
        if len(numbers) != self._count:
            self._latest, self._count = await latest(self._store), len(numbers)
            self._tell()
        return numbers

    def expect(self, number: int | None) -> None:
        """Start on a log while its page loads."""
        self._expected.add(number or self._latest)

    async def follow(self, should_stop: Callable[[], bool]) -> None:
        """When told to stop it reads once more, so that spectators see the end."""
        now = asyncio.get_running_loop().time
        listed = told = now()
        while not should_stop():
            if is_due := now() - listed > IDLE_POLL:
                listed = now()
                with suppress(StoreError):  # a page that needs the list reports it
                    await self.numbers()
            if now() - told > HEARTBEAT:
                told = now()
                self._tell()
            await self._catch_up(with_latest=is_due)
            await asyncio.sleep(POLL)
        await self._catch_up(with_latest=False)
        self._closing = True
        self._tell()

    async def stream(self, number: int | None, secret: bool, after: str) -> AsyncGenerator[bytes]:
        """Frames from the position `after`. With no number it ends when a newer one opens."""
        watched = number or self._latest
        self._spectators[watched] += 1
        buffer: FrameBuffer | None = None
        index = 0
        try:
            while number or watched == self._latest:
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
                await news.wait()
            yield frame("next", None)
        finally:
            self._spectators -= Counter([watched])
            if watched not in self._spectators:
                self._faults.pop(watched, None)  # the next spectator tries again

    def _last_frame(self, feed: Feed | None) -> bytes:
        """Tells the page whether it has all that there is, or if there is no tournament."""
        return feed.clock() if feed and not feed.behind else frame("waiting", not self._latest)

    async def _catch_up(self, with_latest: bool) -> None:
        """Feeds take turns, so that a long log being opened does not hold up a live one."""
        with ExitStack() as stack:
            while True:
                wanted = self._wanted(with_latest)
                if any(map(self._is_behind, wanted)):
                    stack.enter_context(_without_collector())
                if any([await self._advance(number) for number in wanted]):
                    self._tell()
                await asyncio.sleep(0)  # so the last frame is out before the collector catches up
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
        try:
            if number not in self._feeds:
                self._feeds[number] = await Feed.open(self._store, number)
            return await self._feeds[number].advance(self._store)
        except ArenaError as error:
            self._faults[number] = str(error)
        except Exception as error:
            # One log that cannot be shown must not take the others, or the referee, with it.
            _log.debug("Tournament %d cannot be shown.", number, exc_info=True)
            self._faults[number] = f"Its log does not fit together ({error!r})."
        self._feeds.pop(number, None)
        return True

    def _tell(self) -> None:
        self._news.set()
        self._news = asyncio.Event()


@contextmanager
def _without_collector() -> Iterator[None]:
    """Over a long log's entries it would take most of the time, and stop the referee meanwhile."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
