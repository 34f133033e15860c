"""The site's server, and the live page with its stream.

The server has a thread and a loop of its own, so that the referee's loop never waits for it. It
starts in two steps, `listening` and then `serving_at`, because some sections of the site must know
its address before they can be made.
"""

import asyncio
import hmac
import secrets
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler

from arena.log.store import Store, StoreError, open_store
from arena.web.broadcaster import Broadcaster
from arena.web.handlers import MAIN_LOOP, NAVIGATION, STORE, Section, page, refusal, static_file
from arena.web.league import LEAGUE_LINKS, LeaguePages
from arena.web.server import listen, root_url, running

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
            app = web.Application(middlewares=[_error_pages])
            app[STORE], app[MAIN_LOOP] = own_store, main_loop
            app[NAVIGATION] = {"live": "Live", **LEAGUE_LINKS}
            app.router.add_get(r"/static/{name:[a-z_-]+\.(?:css|js)}", static_file)
            _LivePage(broadcaster, site.secret).add_to(app)
            LeaguePages(own_store, app[NAVIGATION]).add_to(app)
            for add_section in sections:
                add_section(app)
            async with running(
                app, site.listener, handler_cancellation=True, shutdown_timeout=FAREWELL
            ):
                started.set_result(None)
                await broadcaster.follow(stop.done)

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


@web.middleware
async def _error_pages(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A mistyped link, or a log that cannot be read, gets a page with the way back to the site."""
    if request.method == "GET" and request.match_info.http_exception:
        raise refusal(request, web.HTTPNotFound, "There is no such page", "Check the link.")
    try:
        return await handler(request)
    except StoreError:
        advice = "Try again in a moment. If it stays so, tell the organiser."
        error = refusal(request, web.HTTPServiceUnavailable, "The log cannot be read", advice)
        raise error from None


class _LivePage:
    """It is always at the top level, since its script finds the stream by a relative path."""

    def __init__(self, broadcaster: Broadcaster, secret: str) -> None:
        self._broadcaster = broadcaster
        self._secret = secret.encode()

    def add_to(self, app: web.Application) -> None:
        number = "{number:[0-9]{1,9}}"
        app.router.add_get("/live", self._page)
        app.router.add_get(f"/{number}", self._page)
        app.router.add_get(f"/{number}/", _without_slash)
        app.router.add_get("/stream", self._stream, allow_head=False)
        app.router.add_get(f"/stream/{number}", self._stream, allow_head=False)

    async def _page(self, request: web.Request) -> web.Response:
        number, _ = await self._admit(request)
        self._broadcaster.expect(number)
        return page(request, "live.html")

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        number, secret = await self._admit(request)
        after = request.headers.get("Last-Event-ID") or request.query.get("after", "")
        response = web.StreamResponse(
            headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
        )
        with suppress(ConnectionError):
            await response.prepare(request)
            async with aclosing(self._broadcaster.stream(number, secret, after)) as frames:
                async for data in frames:
                    await response.write(data)
        return response

    async def _admit(self, request: web.Request) -> tuple[int | None, bool]:
        """The tournament asked for, and whether the request has the secret."""
        key = request.query.get("key")
        if key is not None and not hmac.compare_digest(key.encode(errors="replace"), self._secret):
            raise refusal(
                request,
                web.HTTPForbidden,
                "This secret link no longer works",
                "A secret link lasts as long as the program that printed it. "
                "Ask the organiser for the new one.",
            )
        number = int(request.match_info["number"]) if "number" in request.match_info else None
        numbers = await self._broadcaster.numbers()
        if number is not None and number not in numbers:
            advice = "Check the link, or ask the organiser for it."
            raise refusal(request, web.HTTPNotFound, f"There is no tournament {number}", advice)
        return number, key is not None


async def _without_slash(request: web.Request) -> web.Response:
    query = request.rel_url.raw_query_string
    location = f"../{request.match_info['number']}" + (f"?{query}" if query else "")
    return web.Response(status=307, headers={"Location": location})
