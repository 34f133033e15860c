"""The HTTP face: addresses, sign-in, and the mishaps that a call can meet."""

import inspect
from collections.abc import Awaitable, Callable

from aiohttp import web

from adapters.local.telegram import account_methods, message_methods
from adapters.local.telegram.call import Call
from adapters.local.telegram.gateway import MODEL_CALLS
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


def application(world: World) -> web.Application:
    def route(action: _Action) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            try:
                call = Call(world, _caller(world, request), await Params.read(request))
                return await _with_faults(action, call, request)
            except ApiError as error:
                return web.json_response(error.body, status=error.code)

        return handle

    async def relayed(request: web.Request) -> web.Response:
        if not (gateway := world.gateways.get(request.match_info["name"])):
            raise web.HTTPUnauthorized
        status, body = await gateway.relay(request.match_info["call"], await request.read())
        return web.Response(status=status, body=body, content_type="application/json")

    app = web.Application(client_max_size=_MAX_UPLOAD_BYTES)
    app.router.add_route("*", "/bot{token}/{method}", route(_method))
    app.router.add_route("*", "/gateway/{name}/telegram/{method}", route(_method))
    app.router.add_get("/gateway/{name}/auth/status", _no_sign_in)
    app.router.add_post("/gateway/{name}/{provider}/{call:" + "|".join(MODEL_CALLS) + "}", relayed)
    app.router.add_get("/file/bot{token}/documents/{file}", route(_download))
    return app


async def _no_sign_in(request: web.Request) -> web.Response:
    """Newer builds of OmegaClaw hear nobody until they are told this."""
    return web.json_response({"enabled": False})


def _caller(world: World, request: web.Request) -> Bot:
    if token := request.match_info.get("token"):
        bot = world.bots.get(token)
    else:
        gateway = world.gateways.get(request.match_info["name"])
        bot = gateway.bot if gateway else None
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
