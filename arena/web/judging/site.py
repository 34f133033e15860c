"""Starts and stops the judges' server."""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from arena.judging.panel import Panel
from arena.web.judging.routes import application

FAREWELL = 2.0  # real seconds in which the last verdict still gets its reply

_log = logging.getLogger(__name__)
# The report of a malformed request quotes it, and with it a judge's link.
_log.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))


def link_to(root: str, secret: str) -> str:
    return f"{root}/judge/{secret}"


@asynccontextmanager
async def judges_site(panel: Panel, listener: socket.socket) -> AsyncIterator[None]:
    app = application(panel)
    runner = web.AppRunner(app, access_log=None, logger=_log, shutdown_timeout=FAREWELL)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()
