"""What the parts of the site share: the page around them, the navigation, and the log.

A part of the site is a `Section`: a function that adds its routes to the one application. Its
handlers answer with `page` or raise a `refusal`. Their templates extend `page.html`, and begin
every link with `root`, which is relative, so the site works under any path prefix.

Handlers run in the site's own thread. They read and append through `app[STORE]`, and reach what
belongs to the referee, such as the chat or the roster in memory, only through `on_main_loop`.
"""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, TypeVar

from aiohttp import web

from arena.log.store import Store
from arena.web.pages import render

T = TypeVar("T")


class Link(NamedTuple):
    label: str
    path: str  # from the site's root, without a slash at its start


Section = Callable[[web.Application], None]

STORE = web.AppKey("store", Store)  # the site's own connection to the database
MAIN_LOOP = web.AppKey("main_loop", asyncio.AbstractEventLoop)
NAVIGATION = web.AppKey("navigation", list[Link])  # a section may append a public page of its own


def root_from(path: str) -> str:
    """The way from a page to the site's root, with a slash at its end."""
    return "../" * path.count("/") or "./"


def root_of(request: web.Request) -> str:
    return root_from(request.rel_url.raw_path[1:])


def html(request: web.Request, template: str, **values: object) -> str:
    frame = {
        "root": root_of(request),
        "here": request.path[1:],
        "navigation": request.app[NAVIGATION],
    }
    return render(template, **frame | values)


def page(request: web.Request, template: str, status: int = 200, **values: object) -> web.Response:
    text = html(request, template, **values)
    return web.Response(status=status, text=text, content_type="text/html")


def refusal(
    request: web.Request, kind: type[web.HTTPError], title: str, advice: str
) -> web.HTTPError:
    text = html(request, "refusal.html", title=title, advice=advice)
    return kind(text=text, content_type="text/html")


def unreadable_log(request: web.Request) -> web.HTTPError:
    advice = "Try again in a moment. If it stays so, tell the organiser."
    return refusal(request, web.HTTPServiceUnavailable, "The log cannot be read", advice)


def see_other(request: web.Request, path: str) -> web.Response:
    """Sends the browser to a path from the site's root, as after a form."""
    return web.Response(status=303, headers={"Location": root_of(request) + path})


async def on_main_loop(request: web.Request, work: Coroutine[Any, Any, T]) -> T:
    """Runs `work` beside the referee. It is finished even if the browser goes away meanwhile."""
    running = asyncio.run_coroutine_threadsafe(work, request.app[MAIN_LOOP])
    return await asyncio.shield(asyncio.wrap_future(running))
