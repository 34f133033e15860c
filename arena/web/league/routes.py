"""The league's section of the site. A page is rendered once, and again only when it changes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from aiohttp import web

from arena.log.store import StoreError
from arena.web.frame import NAVIGATION, STORE, refusal, see_other, unreadable_log
from arena.web.league.history import History
from arena.web.league.sitemap import FOLDERS, Sitemap

# A crowd shares one look at the log. A page is therefore at most this far behind it.
FRESH_FOR = 0.25  # real seconds, as is the next
PATIENCE = 3.0  # for the history to be read after a start


def add_league(app: web.Application) -> None:
    pages = _LeaguePages(app)
    folders = "|".join(FOLDERS)
    app.add_routes(
        [web.get("/", pages.home), web.get(f"/{{path:(?:{folders})(?:/.*)?}}", pages.page)]
    )
    app.cleanup_ctx.append(pages.read_ahead)


class _LeaguePages:
    def __init__(self, app: web.Application) -> None:
        self._app = app
        self._history = History(app[STORE])
        self._sitemap: Sitemap | None = None
        self._checked = 0.0
        self._lock = asyncio.Lock()
        self._first_reading: asyncio.Task[Sitemap]

    async def read_ahead(self, _: web.Application) -> AsyncIterator[None]:
        """Reads the history as the server starts, so that the first visitor need not wait."""
        self._first_reading = asyncio.create_task(self._current())
        yield
        self._first_reading.cancel()
        with suppress(asyncio.CancelledError, StoreError):  # a page that needs the log reports it
            await self._first_reading

    async def home(self, request: web.Request) -> web.Response:
        if "key" in request.query:  # a secret link to the latest tournament
            return see_other(request, f"live?{request.rel_url.raw_query_string}")
        return await self.page(request)

    async def page(self, request: web.Request) -> web.Response:
        path = request.match_info.get("path", "")
        await asyncio.wait([self._first_reading], timeout=PATIENCE)
        if not self._first_reading.done():
            advice = "The server has just started. This page will load by itself in a moment."
            wait = refusal(request, web.HTTPServiceUnavailable, "Reading the results", advice)
            wait.headers["Refresh"] = wait.headers["Retry-After"] = "2"
            raise wait
        try:
            sitemap = await self._current()
            if path in sitemap.pages:
                return web.Response(text=await sitemap.html(path), content_type="text/html")
        except StoreError:
            raise unreadable_log(request) from None
        if f"{path}/" in sitemap.pages:
            return see_other(request, f"{path}/")
        advice = "Check the link. An agent has a page once one of its results is public."
        raise refusal(request, web.HTTPNotFound, "There is no such page", advice)

    async def _current(self) -> Sitemap:
        now = asyncio.get_running_loop().time
        async with self._lock:
            sitemap = self._sitemap
            if sitemap is None or now() - self._checked > FRESH_FOR:
                store = self._app[STORE]
                league, dates = await self._history.league(), await self._history.next_dates()
                unfinished = (one for one in league.tournaments if one.status == "unfinished")
                playing = [one for one in unfinished if store.is_being_played(one.number)]
                live = max(playing, key=lambda one: one.purpose == "tournament", default=None)
                shown = sitemap and (sitemap.league, sitemap.dates, sitemap.live)
                if sitemap is None or shown != (league, dates, live):
                    sitemap = Sitemap(self._history, league, dates, self._app[NAVIGATION], live)
                self._sitemap, self._checked = sitemap, now()
            return sitemap
