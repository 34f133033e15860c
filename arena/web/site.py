"""Serves the pages from a thread and a loop of their own, so that the referee's never waits.

`serving` does it all. A caller that must know the site's address before it can make its sections
takes the two steps itself: `listening`, and then `serving_at`.
"""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field

from aiohttp import web

from arena.log.store import Store, open_store
from arena.web.address import BACKLOG, listen, root_url
from arena.web.broadcaster import Broadcaster
from arena.web.frame import MAIN_LOOP, NAVIGATION, STORE, Link, Section
from arena.web.league.routes import add_league
from arena.web.league.sitemap import LEAGUE_LINKS
from arena.web.routes import POLICY, application
from arena.web.secrecy import discreet_runner

FAREWELL = 0.5  # real seconds for slow spectators to take the last frames


@dataclass(frozen=True)
class Site:
    """A link without a number follows the latest tournament."""

    root: str  # without a slash at its end
    port: int
    secret: str = field(repr=False)
    listener: socket.socket = field(repr=False)

    def public_link(self, number: int | None = None) -> str:
        return f"{self.root}/{number or 'live'}"

    def secret_link(self, number: int | None = None) -> str:
        return f"{self.public_link(number)}?key={self.secret}"


@asynccontextmanager
async def serving(
    store: Store,
    host: str = "127.0.0.1",
    port: int = 0,
    public_url: str = "",
    sections: Sequence[Section] = (),
) -> AsyncIterator[Site]:
    with listening(host, port, public_url) as site:
        async with serving_at(site, store, sections):
            yield site


@contextmanager
def listening(host: str = "127.0.0.1", port: int = 0, public_url: str = "") -> Iterator[Site]:
    with listen(host, port) as listener:
        root = root_url(listener, public_url)
        yield Site(root, listener.getsockname()[1], secrets.token_hex(16), listener)


@asynccontextmanager
async def serving_at(
    site: Site, store: Store, sections: Sequence[Section] = ()
) -> AsyncIterator[None]:
    main_loop = asyncio.get_running_loop()
    started: Future[None] = Future()
    stop: Future[None] = Future()

    async def serve() -> None:
        async with open_store(store.path) as own_store:
            broadcaster = Broadcaster(own_store)
            app = application(broadcaster, site.secret)
            app[STORE], app[MAIN_LOOP] = own_store, main_loop
            app[NAVIGATION] = [Link("Live", "live"), *LEAGUE_LINKS]
            for add_section in (add_league, *sections):
                add_section(app)
            runner = discreet_runner(
                app, POLICY, handler_cancellation=True, shutdown_timeout=FAREWELL
            )
            await runner.setup()
            try:
                await web.SockSite(runner, site.listener, backlog=BACKLOG).start()
                started.set_result(None)
                await broadcaster.follow(stop.done)
            finally:
                await runner.cleanup()

    with ThreadPoolExecutor(1, "site") as thread:
        served = asyncio.wrap_future(thread.submit(asyncio.run, serve()))
        try:
            await asyncio.wait(
                [served, asyncio.wrap_future(started)], return_when=asyncio.FIRST_COMPLETED
            )
            if served.done():
                served.result()
            yield
        finally:
            stop.set_result(None)
            await served
