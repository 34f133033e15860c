"""Where a server listens, the address under which people reach it, and how it is run.

Addresses on the site hold secrets. `running` therefore keeps no access log, and sends headers that
keep an address from caches, search engines and other sites.
"""

import errno
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.http import HttpProcessingError

from arena.errors import ArenaError

BACKLOG = 1024  # a crowd follows a link at the same moment
_HEADERS = {
    "Cache-Control": "no-store, no-transform",
    # This sends no path or query. With "no-referrer" a form would not name its origin either.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
}

_log = logging.getLogger(__name__)
# The report of a malformed request quotes it, and with it the secret.
_log.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))


@asynccontextmanager
async def running(
    app: web.Application, listener: socket.socket, **options: Any
) -> AsyncIterator[None]:
    """The options are those of aiohttp's `AppRunner`."""

    async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)

    app.on_response_prepare.append(add_headers)
    runner = web.AppRunner(app, access_log=None, logger=_log, **options)
    await runner.setup()
    try:
        await web.SockSite(runner, listener, backlog=BACKLOG).start()
        yield
    finally:
        await runner.cleanup()


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise ArenaError(f"{port} is not a port. Give --port from 1 to 65535, or 0 for a free one.")
    try:
        found = socket.getaddrinfo(host.strip(" []") or "127.0.0.1", port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        return socket.create_server(address, family=family, backlog=BACKLOG)
    except (OSError, ValueError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            why = f"Port {port} is in use. Stop what uses it, or choose another with --port."
        elif code == errno.EACCES:
            why = f"You may not listen on port {port}. Choose one above 1023 with --port."
        else:
            why = (
                f"{host!r} is not an address of this machine. "
                "Give --host 127.0.0.1 for this machine alone, or 0.0.0.0 for its whole network."
            )
        raise ArenaError(why) from None


def root_url(listener: socket.socket, public_url: str = "") -> str:
    """Without a slash at its end."""
    if public_url.strip():
        return _checked(public_url.strip()).rstrip("/")
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or any(sign in url for sign in "?# "):
        raise ArenaError(
            "ARENA_PUBLIC_URL is not a plain web address. "
            "Set it to one like https://example.org/games, or leave it empty."
        )
    return url
