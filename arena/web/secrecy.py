"""Runs an application whose addresses hold secrets: they reach no log, cache or other site."""

import logging
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

_HEADERS = {
    "Cache-Control": "no-store, no-transform",
    # This sends no path or query. With "no-referrer" a form would not name its origin either.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

_log = logging.getLogger(__name__)
# The report of a malformed request quotes it, and with it the secret.
_log.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))


def discreet_runner(app: web.Application, policy: str, **options: Any) -> web.AppRunner:
    """`policy` is the pages' Content-Security-Policy."""

    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        for name, value in {**_HEADERS, "Content-Security-Policy": policy}.items():
            response.headers.setdefault(name, value)

    app.on_response_prepare.append(add_headers)
    return web.AppRunner(app, access_log=None, logger=_log, **options)
