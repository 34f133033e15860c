"""Puts a connection together from settings: the chat, the lock, the sandbox and the web pages."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager

from pydantic import JsonValue

from adapters.chat import Author, Chat, ChatError
from adapters.platforms import PLATFORMS
from adapters.retrying import with_retries
from arena import sandbox
from arena.cli.printing import err, print_progress
from arena.cli.settings import Account, load_settings
from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.judging.model import ask_model
from arena.log.lock import BotInUseError, LockedError, sole_poller, sole_user
from arena.log.store import Store
from arena.organiser.connection import Connection
from arena.organiser.tournament import Tournament
from arena.records import ScoredJournal
from arena.referee.clock import scheduler_timer
from arena.referee.play_state import Runner, RunnerError
from arena.web.exports import as_html
from arena.web.site import Site, listening, serving_at

USUAL_PORT = 8765
LONGEST_JUDGING = 180.0  # real seconds for which the podium waits for the model judge


@asynccontextmanager
async def signed_in(account: Account) -> AsyncIterator[tuple[Chat, Author]]:
    # Libraries' warnings are for their own developers, and a URL in one could hold a token.
    logging.getLogger().addHandler(logging.NullHandler())
    chat = PLATFORMS[account.platform].connect(account.token.get_secret_value(), account.api_url)
    try:
        yield chat, await with_retries(chat.open)
    finally:
        await chat.close()


@asynccontextmanager
async def connection_for(store: Store, account: Account) -> AsyncIterator[Connection]:
    """Sign the referee in, and hold the locks that keep other processes from using its bot."""
    async with signed_in(account) as (chat, me):
        source = f"{account.platform}/{account.api_url}/{me.id}"
        with (
            sole_user(store.path, account.platform, me.id),
            sole_poller(account.token.get_secret_value()),
            scheduler_timer() as timer,
        ):
            yield Connection(
                chat=chat, me=me, room=account.room, store=store, timer=timer, source=source,
                replay_page=as_html, model_judge=judge_unsure_readings,
            )  # fmt: skip


async def judge_unsure_readings(journal: ScoredJournal) -> None:
    """Ask the model judge, if one is set up. Whatever goes wrong, the podium still follows."""
    if not (endpoint := load_settings().model_judge()):
        return
    try:
        async with asyncio.timeout(LONGEST_JUDGING):
            failures = list((await ask_model(journal, *endpoint, only_unsure=True)).failures)
    except TimeoutError:
        failures = [f"It took more than {LONGEST_JUDGING:g} s."]
    except ArenaError as error:
        failures = [str(error)]
    if failures:
        print_progress(
            f"The model judge left cards open. {failures[0]} `arena judge --model` tries again."
        )


async def runner_for(events: Iterable[str]) -> Runner | None:
    """The sandbox takes a while to build, so it is left out unless an event runs code."""
    return await runner_if_possible() if any(EVENTS[one].needs_runner for one in events) else None


async def runner_if_possible() -> Runner | None:
    """Build the sandbox now, so that no agent's clock ever runs while it is built."""
    try:
        with err.status("Checking the sandbox") as status:
            await asyncio.to_thread(
                sandbox.build, status.update if err.is_terminal else print_progress
            )
    except sandbox.SandboxError as error:
        titles = " and ".join(event.title for event in EVENTS.values() if event.needs_runner)
        print_progress(f"{titles} will be unscored. {error}")
        return None
    return _run_code


@asynccontextmanager
async def pages(store: Store, host: str, port: int | None) -> AsyncIterator[Site]:
    with site_address(host, port) as site:
        async with serving_at(site, store):
            yield site


@contextmanager
def site_address(host: str, port: int | None) -> Iterator[Site]:
    """Listen on the given port. Without one, take the usual port if it is free, or else any."""
    public_url = load_settings().public_url
    with ExitStack() as stack:
        try:
            first = USUAL_PORT if port is None else port
            site = stack.enter_context(listening(host, first, public_url))
        except ArenaError:
            if port is not None or public_url:  # a proxy would look for it on that port
                raise
            site = stack.enter_context(listening(host, 0, public_url))
        yield site


def link_for_the_group(site: Site, account: Account) -> Callable[[int], str] | None:
    """A link to this machine's loopback would be no use to the members of a real group."""
    return site.public_link if load_settings().public_url or account.api_url else None


async def post_news_of(store: Store, journal: ScoredJournal) -> None:
    """Tell the group of final or corrected results, unless `arena serve` is there to do it."""
    number, opened = journal.tournament, journal.opened
    account = load_settings().account(opened.platform)
    if opened.purpose != "tournament" or not account.token:
        return
    try:
        async with connection_for(store, account) as connection:
            await journal.catch_up()
            is_its_referee = connection.is_referee_of(opened)
            if is_its_referee and not await Tournament(connection, journal).tell_news():
                raise ChatError("The results could not be posted.")
    except LockedError:
        return
    except (ChatError, BotInUseError) as error:
        print_progress(f"The group has not been told. {error} `arena resume {number}` tries again.")


async def _run_code(code: str, job: JsonValue) -> JsonValue:
    try:
        return await sandbox.run(code, job)
    except sandbox.SandboxError as error:
        raise RunnerError(str(error)) from error
