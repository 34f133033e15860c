"""Starts and stops the judges' server."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from arena.judging.panel import Panel
from arena.web.judging.routes import POLICY, application
from arena.web.secrecy import discreet_runner

FAREWELL = 2.0  # real seconds in which the last verdict still gets its reply


def link_to(root: str, secret: str) -> str:
    return f"{root}/judge/{secret}"


@asynccontextmanager
async def judges_site(panel: Panel, listener: socket.socket) -> AsyncIterator[None]:
    runner = discreet_runner(application(panel), POLICY, shutdown_timeout=FAREWELL)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()
