"""HTTP around the routes: tokens, bodies, rate limits, errors and mishaps."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from aiohttp import web

from adapters.local.discord import routes, wire
from adapters.local.discord.board import Board
from adapters.local.discord.interactions import Interactions
from adapters.local.discord.model import ApiError, User
from adapters.local.discord.routes import Call
from adapters.local.discord.world import World
from adapters.local.platform import Faults

Route = Callable[[Call], object]

PERIOD = 5.0  # seconds at speed 1
_ALLOWED: dict[Route, int] = {routes.post: 5, routes.edit: 50}  # a period, by bot and channel


@dataclass(slots=True)
class _Bucket:
    left: int = 0
    resets: float = 0.0


class Server:
    def __init__(
        self, world: World, board: Board, interactions: Interactions, speed: float
    ) -> None:
        self._world = world
        self._board = board
        self._call = partial(Call, world, board, interactions)
        self._speed = speed
        self._buckets: dict[tuple[Route, User | None, str], _Bucket] = {}

    def application(self) -> web.Application:
        app = web.Application(client_max_size=wire.MAX_FILE_BYTES + 64 * 1024)
        app.router.add_get("/", self._world.gateway.serve)
        app.router.add_get(r"/attachments/{file:\d+}/{name}", self._download)
        for method, path, route in routes.ROUTES:
            app.router.add_route(method, f"/api/v10{path}", partial(self._serve, route))
        return app

    async def _download(self, request: web.Request) -> web.Response:
        file = self._board.files.get(int(request.match_info["file"]))
        return web.Response(body=file.content) if file else web.Response(status=404)

    async def _serve(self, route: Route, request: web.Request) -> web.Response:
        bot = self._world.bots.get(request.headers.get("Authorization", "").removeprefix("Bot "))
        faults = bot.faults if bot else Faults()
        try:
            body, files = await _read(request)
            if faults.strikes("rate_limit"):
                return _limited(1 / self._speed)
            if faults.strikes("server_error"):
                raise ApiError(503, 0, "Service Unavailable")
            if faults.strikes("drop_before"):
                return _dropped(request)
            call = self._call(bot, request.match_info, request.query, body, files)
            response = self._within_limit(route, call)
        except ApiError as error:
            return _json({"code": error.code, "message": str(error)}, error.status)
        except web.HTTPRequestEntityTooLarge:
            return _json({"code": 40005, "message": "Request entity too large"}, 413)
        except ConnectionError:
            return _dropped(request)
        except (ValueError, KeyError, TypeError, AttributeError):
            return _json({"code": 50035, "message": "Invalid Form Body"}, 400)
        return _dropped(request) if faults.strikes("drop_after") else response

    def _within_limit(self, route: Route, call: Call) -> web.Response:
        if route not in _ALLOWED:
            return _json(route(call))
        bucket = self._buckets.setdefault((route, call.bot, call.path["channel"]), _Bucket())
        now = time.monotonic()
        if now >= bucket.resets:
            bucket.left, bucket.resets = _ALLOWED[route], now + PERIOD / self._speed
        wait = math.ceil((bucket.resets - now) * 1000) / 1000
        if not bucket.left:
            return _limited(wait)
        response = _json(route(call))
        bucket.left -= 1
        response.headers.update(
            {
                "X-RateLimit-Bucket": route.__name__,
                "X-RateLimit-Limit": str(_ALLOWED[route]),
                "X-RateLimit-Remaining": str(bucket.left),
                "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
                "X-RateLimit-Reset-After": str(wait),
            }
        )
        return response


async def _read(request: web.Request) -> tuple[Any, list[tuple[str, bytes]]]:
    if request.content_type != "multipart/form-data":
        return json.loads(await request.read() or b"{}"), []
    form = await request.post()
    files = []
    for part in form.values():
        if isinstance(part, web.FileField):
            with part.file:
                files.append((part.filename, part.file.read()))
    payload = form.get("payload_json", "{}")
    return json.loads(payload if isinstance(payload, str | bytes | bytearray) else "{}"), files


def _json(data: object, status: int = 200) -> web.Response:
    if data is None:
        return web.Response(status=204)
    # Given as bytes: discord.py reads JSON only if the content type has no charset.
    return web.Response(
        body=json.dumps(data).encode(), status=status, content_type="application/json"
    )


def _limited(wait: float) -> web.Response:
    response = _json(
        {"message": "You are being rate limited.", "retry_after": wait, "global": False}, 429
    )
    # Without Via, discord.py takes a 429 for a ban by Cloudflare.
    response.headers.update({"Retry-After": str(math.ceil(wait)), "Via": "1.1 local"})
    return response


def _dropped(request: web.Request) -> web.Response:
    if request.transport:
        request.transport.abort()
    return web.Response(status=503)
