"""Serves the pages from a thread and a loop of their own, so that the referee's never waits."""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

from arena.log.store import Store, open_store
from arena.web.address import BACKLOG, listen, root_url
from arena.web.broadcaster import Broadcaster
from arena.web.routes import POLICY, application
from arena.web.secrecy import discreet_runner

FAREWELL = 0.5  # real seconds for slow spectators to take the last frames


@dataclass(frozen=True)
class Site:
    """A link without a number follows the latest tournament."""

    root: str
    port: int
    secret: str = field(repr=False)

    def public_link(self, number: int | None = None) -> str:
        return f"{self.root}/{number or ''}"

    def secret_link(self, number: int | None = None) -> str:
        return f"{self.public_link(number)}?key={self.secret}"


@asynccontextmanager
async def serving(
    store: Store, host: str = "127.0.0.1", port: int = 0, public_url: str = ""
) -> AsyncIterator[Site]:
    with listen(host, port) as listener, ThreadPoolExecutor(1, "site") as thread:
        site = Site(
            root_url(listener, public_url), listener.getsockname()[1], secrets.token_hex(16)
        )
        started: Future[None] = Future()
        stop: Future[None] = Future()
        server = _serve(store.path, listener, site.secret, lambda: started.set_result(None), stop)
        served = asyncio.wrap_future(thread.submit(asyncio.run, server))
        try:
            await asyncio.wait(
                [served, asyncio.wrap_future(started)], return_when=asyncio.FIRST_COMPLETED
            )
            if served.done():
                served.result()
            yield site
        finally:
            stop.set_result(None)
            await served


async def _serve(
    path: Path,
    listener: socket.socket,
    secret: str,
    started: Callable[[], None],
    stop: Future[None],
) -> None:
    async with open_store(path) as store:
        broadcaster = Broadcaster(store)
        app = application(broadcaster, secret)
        runner = discreet_runner(app, POLICY, handler_cancellation=True, shutdown_timeout=FAREWELL)
        await runner.setup()
        try:
            await web.SockSite(runner, listener, backlog=BACKLOG).start()
            started()
            await broadcaster.follow(stop.done)
        finally:
            await runner.cleanup()
