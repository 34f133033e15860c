"""The HTTP face: addresses, sign-in, and the mishaps that a call can meet."""

import hashlib
import inspect
from collections.abc import Awaitable, Callable

from aiohttp import web

from adapters.local.telegram import account_methods, message_methods
from adapters.local.telegram.call import Call
from adapters.local.telegram.model import Bot
from adapters.local.telegram.wire import ApiError, Params
from adapters.local.telegram.world import World

_MAX_UPLOAD_BYTES = 50 * 1024 * 1024
_METHODS: dict[str, Callable[[Call], object]] = {
    method.__name__.replace("_", ""): method
    for module in (account_methods, message_methods)
    for method in module.METHODS
}
_Action = Callable[[Call, web.Request], Awaitable[web.Response]]


def gateway_path(token: str) -> str:
    """Stands in for the token, for an agent that sends none."""
    return f"/gateway/{hashlib.sha256(token.encode()).hexdigest()[:16]}"


def application(world: World) -> web.Application:
    def route(action: _Action) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            try:
                call = Call(world, _caller(world, request), await Params.read(request))
                return await _with_faults(action, call, request)
            except ApiError as error:
                return web.json_response(error.body, status=error.code)

        return handle

    app = web.Application(client_max_size=_MAX_UPLOAD_BYTES)
    app.router.add_route("*", "/bot{token}/{method}", route(_method))
    app.router.add_route("*", "/gateway/{key}/telegram/{method}", route(_method))
    app.router.add_get("/file/bot{token}/documents/{file}", route(_download))
    return app


def _caller(world: World, request: web.Request) -> Bot:
    if token := request.match_info.get("token"):
        bot = world.bots.get(token)
    else:
        paths = {gateway_path(token): bot for token, bot in world.bots.items()}
        bot = paths.get(f"/gateway/{request.match_info['key']}")
    if bot is None:
        raise ApiError(401, "Unauthorized")
    return bot


async def _with_faults(action: _Action, call: Call, request: web.Request) -> web.Response:
    faults = call.bot.faults
    if faults.strikes("rate_limit"):
        raise call.world.throttled(1)
    if faults.strikes("server_error"):
        raise ApiError(502, "Bad Gateway")
    if not faults.strikes("drop_before"):
        dropped = faults.strikes("drop_after")
        response = await action(call, request)
        if not dropped:
            return response
    if request.transport:
        request.transport.abort()
    return web.Response()


async def _method(call: Call, request: web.Request) -> web.Response:
    method = _METHODS.get(request.match_info["method"].lower())
    if method is None:
        raise ApiError(404, "Not Found: method not found")
    result = method(call)
    if inspect.isawaitable(result):
        result = await result
    return web.json_response({"ok": True, "result": result})


async def _download(call: Call, request: web.Request) -> web.Response:
    file = call.world.files.get(request.match_info["file"])
    if file is None:
        raise ApiError(404, "Not Found")
    return web.Response(body=file.content)
