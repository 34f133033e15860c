"""One tournament's rows as server-sent events, encoded once however many are watching."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import groupby
from typing import Self, cast

from pydantic_core import to_json

from arena.log.entries import Aborted, Entry, Finished, Opened
from arena.log.skim import Skimmed
from arena.log.store import Store
from arena.web.views import FullView, PublicView, Row

ENTRIES_A_FRAME = 1000


def frame(name: str, data: object, position: str = "") -> bytes:
    head = f"id: {position}\n" if position else ""
    return f"{head}event: {name}\ndata: ".encode() + to_json(data) + b"\n\n"


class FrameBuffer:
    """The frames of one view. A spectator has only a position, so a slow one costs nothing."""

    def __init__(self, view: str) -> None:
        self.id = secrets.token_hex(4)  # a position in another reel or process means nothing here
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
        self.behind = True
        self._speed = opened.speed
        self._last_t, self._last_at = opened.t, opened.at
        self._read_to = 0
        self._full_view, self._full = FullView(number, opened), FrameBuffer("full")
        self._public = FrameBuffer("public")
        # The public view of a tournament that is over would have no reader.
        self._public_view = (
            None if over and not opened.hold_files else PublicView(opened, self._full_view.play)
        )

    @classmethod
    async def open(cls, store: Store, number: int) -> Self:
        (opened,) = await store.read(number, limit=1)
        assert isinstance(opened, Opened)
        over = number in await store.latest(Finished) or number in await store.latest(Aborted)
        return cls(number, opened, over)

    def buffer(self, secret: bool) -> FrameBuffer:
        is_public = self._public_view is None or self._full_view.is_public
        return self._full if secret or is_public else self._public

    def clock(self) -> bytes:
        """Tournament time now, if the clock has run on since the last entry."""
        since = max(0.0, (datetime.now(UTC) - self._last_at).total_seconds())
        return frame("clock", round(self._last_t + since * self._speed, 3))

    async def advance(self, store: Store) -> bool:
        """Add a frame if the log has more, and say whether it had."""
        # One more than a frame takes, to know whether this is the last.
        unread = await store.skim(self.number, self._read_to, ENTRIES_A_FRAME + 1)
        if not unread:
            return False
        entries = unread[:ENTRIES_A_FRAME]
        full, public = self._rows(entries)
        last = entries[-1] if isinstance(entries[-1], dict) else vars(entries[-1])
        self._read_to, self._last_t, self._last_at = last["n"], last["t"], last["at"]
        self.behind = len(unread) > len(entries)
        self._full.add(full if self.behind else full + self._full_view.caught_up())
        self._public.add(public)
        return True

    def _rows(self, entries: Iterable[Entry | Skimmed]) -> tuple[list[Row], list[Row]]:
        """What the entries add to the full view and to the public one."""
        full: list[Row] = []
        public: list[Row] = []
        for kind, run in groupby(entries, type):
            if kind is dict:
                full += (rows := self._full_view.message_rows(cast(list[Skimmed], list(run))))
                public += self._public_view.shown(rows) if self._public_view else []
            else:
                for entry in cast(Iterable[Entry], run):
                    full += (rows := self._full_view.rows(entry))
                    public += self._public_view.rows(entry, rows) if self._public_view else []
        return full, public
