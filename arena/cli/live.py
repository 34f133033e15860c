"""A tournament in the terminal as it happens, with its conversation, progress and standings.

`arena replay` feeds a logged tournament to the same view.
"""

import asyncio
from collections.abc import Callable, Iterator
from typing import Annotated

import typer
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from arena.cli.context import Id, read_tournament
from arena.cli.printing import out, printable
from arena.cli.tables import print_results, standings_table
from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.events.sittings import SITTINGS, sittings_of
from arena.log.entries import (
    Adjourned,
    Attendance,
    Began,
    Cue,
    Entry,
    Mark,
    Message,
    Noted,
    Paused,
    Reconvened,
)
from arena.organiser.announcements import moment
from arena.organiser.opening import lengths
from arena.reading.own_words import sieve_for
from arena.referee.together import with_background
from arena.scoring import Scoresheet, Standing, standings_of

REPLAY_SPEED = 20.0
_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_FRAME = 0.25  # real seconds
_MOST_ROWS = 8


async def replay(
    number: Id = None,
    speed: Annotated[
        float | None,
        typer.Option(help="Times real play. By default 20, or at once without a terminal."),
    ] = None,
) -> None:
    """Play a logged tournament back in the terminal."""
    if speed is not None and not speed > 0:
        raise ArenaError("--speed must be above 0. Try --speed 20.")
    pace = speed or (REPLAY_SPEED if out.is_terminal else float("inf"))
    journal = await read_tournament(number)
    t = 0.0
    view = LiveView(out, lambda: t, pace)
    view.conversation = True
    view.feed(journal.opened)

    async def feed() -> None:
        nonlocal t
        for entry in journal.entries[1:]:
            await asyncio.sleep(max(0.0, entry.t - t) / pace)
            t = max(t, entry.t)
            view.feed(entry)

    await with_background(feed(), view.draw())
    print_results(journal.results())


class LiveView:
    """`feed` only queues an entry, and `draw` prints it later, so the referee never waits."""

    def __init__(self, console: Console, now: Callable[[], float], speed: float) -> None:
        self.conversation = console.is_terminal  # whether cues and replies are shown
        self._console = console
        self._now = now
        self._speed = speed
        self._sheet = Scoresheet()
        self._unshown: list[Entry] = []
        self._standings: tuple[Standing, ...] | None = None
        self._lengths: dict[str, float] = {}
        self._began: Began | None = None
        self._heading = ""

    def feed(self, entry: Entry) -> None:
        self._sheet.feed(entry)
        self._unshown.append(entry)
        if heading := self._heading_of(entry):
            self._heading = heading
            self._began = entry if isinstance(entry, Began) else self._began
        if isinstance(entry, Mark | Began):
            self._standings = None
        if isinstance(entry, Attendance):
            self._lengths = {}

    def skip_backlog(self) -> None:
        self._unshown.clear()

    async def draw(self) -> None:
        """Draw the view a few times a second, until cancelled."""
        with Live(console=self._console, auto_refresh=False, transient=True) as live:
            try:
                while True:
                    self.flush()
                    if self._console.is_terminal:
                        live.update(self._footer(), refresh=True)
                    await asyncio.sleep(_FRAME)
            finally:
                self.flush()

    def flush(self) -> None:
        entries, self._unshown = self._unshown, []
        rows = [(_as_clock(entry.t), line) for entry in entries for line in self._lines(entry)]
        if not self._console.is_terminal:
            for clock, line in rows:
                self._console.print(clock, line.plain.replace("\n", "\n      "), soft_wrap=True)
        elif rows:
            grid = Table.grid(Column(style="dim"), Column(overflow="fold"), padding=(0, 1))
            for row in rows:
                grid.add_row(*row)
            self._console.print(grid)

    def _lines(self, entry: Entry) -> Iterator[Text]:
        if heading := self._heading_of(entry):
            yield Text.assemble((heading, "bold reverse"))
        match entry:
            case Noted() if entry.text:
                yield Text.assemble((printable(entry.text), "yellow"))
            case Paused():
                yield Text.assemble((f"The clock is stopped ({entry.why}).", "yellow"))
            case Cue() if self.conversation:
                yield Text.assemble(("Referee: ", "bold"), (_indented(entry.text), "dim"))
            case Message() if self.conversation and not entry.text.endswith("▉"):
                handles = [agent.handle for agent in self._sheet.opened.agents]
                seat = handles.index(entry.author.handle) if entry.author.handle in handles else -1
                name = printable(entry.author.name) + (" (edited)" if entry.edit else "")
                words = entry.text + "".join(f" [{file.name}]" for file in entry.attachments)
                sieve = sieve_for(*self._sheet.opened.frameworks.values())
                yield Text.assemble(
                    (f"{name}: ", f"bold {_COLOURS[seat % len(_COLOURS)]}"),
                    (_indented(words), "" if sieve.words(entry.text) else "dim italic"),
                )

    def _heading_of(self, entry: Entry) -> str:
        match entry:
            case Adjourned():
                return f"The break, until {moment(entry.until)}"
            case Reconvened():
                return "The second sitting"
            case Began() if entry.event == SITTINGS:
                return "The first sitting"
            case Began() if entry.event not in EVENTS:
                return "Roll call"
            case Began() if SITTINGS not in self._sheet.opened.deal:
                return EVENTS[entry.event].title
        return ""

    def _footer(self) -> RenderableType:
        if self._began is None:
            return Text()
        self._lengths = self._lengths or _part_lengths(self._sheet)
        event, order = self._began.event, list(self._lengths)
        now, later = self._now(), order[order.index(event) + 1 :]
        left = max(0.0, self._began.t + self._lengths[event] - now)
        left += sum(self._lengths[name] for name in later)
        bar = Table.grid(padding=(0, 1))
        bar.add_row(
            Text(self._heading, "bold"),
            ProgressBar(now + left, now, width=30),
            f"at most {_as_clock(left / self._speed)} left",
        )
        if self._standings is None:
            self._standings = standings_of(self._sheet)
        return Group(Text(), bar, standings_table(self._standings[:_MOST_ROWS]))


def _indented(text: str) -> str:
    """A message with a bar before each later line, so that none can pass for a new speaker."""
    return printable(text.strip()).replace("\n\n", "\n").replace("\n", "\n│ ")


def _part_lengths(sheet: Scoresheet) -> dict[str, float]:
    """The longest that each part can take. In two sittings the events overlap as one part."""
    opened = sheet.opened
    found = lengths(opened, sheet.attendance)
    if sittings := sittings_of(opened):
        found[SITTINGS] += sum(found.pop(name) for name in opened.events)
        found[SITTINGS] += sittings.break_seconds
    return found


def _as_clock(seconds: float) -> str:
    return f"{int(seconds) // 60:02d}:{int(seconds) % 60:02d}"
