"""What commands share: their common options, the event loop and the store."""

import asyncio
import re
import signal
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from adapters.chat import ChatError
from adapters.platforms import CHOICES
from arena.cli.printing import print_progress
from arena.cli.settings import ENV_FILE, load_settings
from arena.errors import ArenaError
from arena.log.store import Store, open_store
from arena.records import ScoredJournal, find

T = TypeVar("T")


def _tournament_number(typed: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,12}", typed):
        hint = "`arena list` shows them. For one agent, use `arena score --explain @handle`"
        raise ArenaError(f"{typed[:40]!r} is not a tournament's number. {hint}.")
    return int(typed.lstrip("#"))


Id = Annotated[
    int | None,
    typer.Argument(
        parser=_tournament_number,
        metavar="[ID]",
        help="A tournament's number. By default the latest, and a real one before a demo.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the results as JSON, and nothing else.")]
Platform = Annotated[
    str | None, typer.Option(help=f"{CHOICES}. By default the one that is set up.")
]
Host = Annotated[str, typer.Option(help="The address on which the web pages listen.")]
Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, help="The web pages' port. By default 8765, or any free one."),
]
LOOPBACK = "127.0.0.1"


def run(work: Coroutine[Any, Any, T], after_a_stop: str = "") -> T:
    """Run a command in an event loop, until it ends or is stopped by Ctrl-C or SIGTERM."""
    # While the site's thread computes, the referee's thread waits this long for each of its turns,
    # and a cue takes a dozen turns. Python's default is ten times as long.
    sys.setswitchinterval(0.0005)
    try:
        return asyncio.run(_until_terminated(work))
    except ChatError as error:
        raise ArenaError(str(error)) from None
    except (KeyboardInterrupt, asyncio.CancelledError) as stop:
        print_progress(f"Stopped. {after_a_stop}".strip())
        raise typer.Exit(130 if isinstance(stop, KeyboardInterrupt) else 143) from None


async def _until_terminated(work: Coroutine[Any, Any, T]) -> T:
    """SIGTERM, from a service manager or a container, stops as tidily as Ctrl-C."""
    task = asyncio.current_task()
    assert task
    with suppress(NotImplementedError, RuntimeError):  # on Windows, or off the main thread
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    return await work


@asynccontextmanager
async def store_here(create: bool = False) -> AsyncIterator[Store]:
    """A command that only reads leaves no empty database behind."""
    path = load_settings().db
    if not create and not path.exists():
        raise ArenaError(
            f"There is no tournament yet, as there is no {path}. Play one with `arena demo`, "
            "or set ARENA_DB."
        )
    async with open_store(path) as store:
        yield store


async def read_tournament(number: int | None) -> ScoredJournal:
    """For a command that writes nothing to the log."""
    async with store_here() as store:
        return await find(store, number)


def refuse_to_overwrite_our_own(path: Path) -> None:
    database = load_settings().db
    for own in (ENV_FILE, database, Path(f"{database}-wal"), Path(f"{database}-shm")):
        if path.resolve() == own.resolve():
            raise ArenaError(f"{path} holds the settings or the database. Choose another --out.")
