"""The live page, its stream and the static files. The page is always at the top level."""

import hmac
from contextlib import aclosing, suppress

from aiohttp import web
from aiohttp.typedefs import Handler

from arena.log.store import StoreError
from arena.web.broadcaster import Broadcaster
from arena.web.frame import refusal, unreadable_log
from arena.web.pages import SCRIPTS, STYLES, bundle, render

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_BUNDLES = {"watch.css": STYLES, "watch.js": SCRIPTS}


class _Spectators:
    def __init__(self, broadcaster: Broadcaster, secret: str) -> None:
        self._broadcaster = broadcaster
        self._secret = secret.encode()

    async def page(self, request: web.Request) -> web.Response:
        number, _ = await self._admit(request)
        self._broadcaster.expect(number)
        return web.Response(text=render("live.html"), content_type="text/html")

    async def stream(self, request: web.Request) -> web.StreamResponse:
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
        try:
            numbers = await self._broadcaster.numbers()
        except StoreError:
            raise unreadable_log(request) from None
        if number is not None and number not in numbers:
            advice = "Check the link, or ask the organiser for it."
            raise refusal(request, web.HTTPNotFound, f"There is no tournament {number}", advice)
        return number, key is not None


def application(broadcaster: Broadcaster, secret: str) -> web.Application:
    spectators = _Spectators(broadcaster, secret)
    app = web.Application(middlewares=[_unknown_address])
    app.add_routes(
        [
            web.get("/live", spectators.page),
            web.get("/{number:[0-9]{1,9}}", spectators.page),
            web.get("/{number:[0-9]{1,9}}/", _without_slash),
            web.get("/stream", spectators.stream, allow_head=False),
            web.get("/stream/{number:[0-9]{1,9}}", spectators.stream, allow_head=False),
            web.get(r"/static/{name:[a-z_-]+\.(?:css|js)}", _asset),
        ]
    )
    return app


@web.middleware
async def _unknown_address(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A mistyped link, or the address of a form, gets a page with the way back to the site."""
    if request.method == "GET" and request.match_info.http_exception:
        raise refusal(request, web.HTTPNotFound, "There is no such page", "Check the link.")
    return await handler(request)


async def _asset(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    try:
        text = bundle(_BUNDLES.get(name, (name,)))
    except OSError:
        raise web.HTTPNotFound from None
    content_type = "text/css" if name.endswith(".css") else "text/javascript"
    return web.Response(text=text, content_type=content_type)


async def _without_slash(request: web.Request) -> web.Response:
    query = request.rel_url.raw_query_string
    location = f"../{request.match_info['number']}" + (f"?{query}" if query else "")
    return web.Response(status=307, headers={"Location": location})
