"""What the site's request handlers share: pages, refusals, redirects and safe forms.

A part of the site is a `Section`: a function that adds its routes to the one application. Its
handlers answer with `page` or raise a `refusal`. Their templates extend `page.html`, and begin
every link with `root`, which is relative, so the site works under any path prefix.

Handlers run in the site's own thread. They read and append through `app[STORE]`, and reach what
belongs to the referee, such as the chat or the roster in memory, only through `on_main_loop`.

A browser names the origin of the page that sent a POST, and no page can change that. So the site
takes a form only when that origin is its own. A name that merely resolves to this machine is not
enough, since any domain can be pointed at loopback (DNS rebinding). A form is answered by a
redirect, so that reloading never repeats it. What became of it waits in memory as an `Outcome`,
which the next page shows once.
"""

import asyncio
import ipaddress
import secrets
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from arena.log.store import Store
from arena.web.pages import render, static

T = TypeVar("T")
Section = Callable[[web.Application], None]
Form = Mapping[str, str]

STORE = web.AppKey("store", Store)  # the site's own connection to the database
MAIN_LOOP = web.AppKey("main_loop", asyncio.AbstractEventLoop)
NAVIGATION = web.AppKey("navigation", dict[str, str])  # labels, by path from the site's root

LARGEST_FORM = 16 * 1024  # bytes
COOKIE_LIFE = 400 * 86400  # seconds; browsers keep no cookie for longer
_MOST_OUTCOMES = 200


def root_from(path: str) -> str:
    """The way from a page to the site's root, with a slash at its end."""
    return "../" * path.count("/") or "./"


def root_of(request: web.Request) -> str:
    return root_from(request.rel_url.raw_path[1:])


def page(request: web.Request, template: str, status: int = 200, **values: object) -> web.Response:
    navigation = request.app.get(NAVIGATION, {})
    frame = {"root": root_of(request), "here": request.path[1:], "navigation": navigation}
    text = render(template, **frame | values)
    return web.Response(status=status, text=text, content_type="text/html")


def refusal(
    request: web.Request, kind: type[web.HTTPError], title: str, advice: str
) -> web.HTTPError:
    text = page(request, "refusal.html", title=title, advice=advice).text
    return kind(text=text, content_type="text/html")


async def static_file(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    content_type = "text/css" if name.endswith(".css") else "text/javascript"
    try:
        return web.Response(text=static(name), content_type=content_type)
    except OSError:
        raise web.HTTPNotFound from None


def see_other(request: web.Request, path: str) -> web.Response:
    """Sends the browser to a path from the site's root, as after a form."""
    return web.Response(status=303, headers={"Location": root_of(request) + path})


async def on_main_loop(request: web.Request, work: Coroutine[Any, Any, T]) -> T:
    """Runs `work` beside the referee. It is finished even if the browser goes away meanwhile."""
    running = asyncio.run_coroutine_threadsafe(work, request.app[MAIN_LOOP])
    return await asyncio.shield(asyncio.wrap_future(running))


def own_origin_only(root: str) -> Middleware:
    """Guards every route of the application that is not a GET or a HEAD."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.method not in ("GET", "HEAD") and not _is_from_this_site(request, root):
            raise refusal(
                request,
                web.HTTPForbidden,
                "This form did not come from this site",
                "Nothing was changed. Open the site at its own address and try again. "
                "Behind a proxy, the organiser must set ARENA_PUBLIC_URL to that address.",
            )
        return await handler(request)

    return guard


def _is_from_this_site(request: web.Request, root: str) -> bool:
    origin = request.headers.get("Origin", "")
    if origin == str(URL(root).origin()):
        return True
    try:
        host = URL(origin).host or ""
        if host != "localhost":
            ipaddress.ip_address(host)  # an address, unlike a name, cannot be rebound
    except ValueError:
        return False
    return origin == f"http://{request.host}"


def keep_in_cookie(response: web.StreamResponse, name: str, secret: str, root: str) -> None:
    """A secret link is exchanged for a cookie, so that the secret is in one address only.

    With no path given, the browser sends the cookie only to the folder of the requested page, which
    is right under any prefix.
    """
    response.set_cookie(
        name,
        secret,
        path="",
        max_age=COOKIE_LIFE,
        httponly=True,
        samesite="Lax",
        secure=root.startswith("https:"),
    )


async def read_form(request: web.Request) -> dict[str, str]:
    """A field that comes several times, as ticked boxes do, is joined with commas."""
    is_plain = request.content_type == "application/x-www-form-urlencoded"
    length = request.content_length
    if request.body_exists and not (is_plain and length and length <= LARGEST_FORM):
        advice = "Nothing was changed. Go back, shorten what you wrote, and send it again."
        raise refusal(request, web.HTTPBadRequest, "This form is too long, or is no form", advice)
    sent = URL.build(query_string=(await request.read()).decode(errors="replace"), encoded=True)
    return {name: ",".join(sent.query.getall(name)).strip() for name in sent.query}


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    link: str = ""  # to be copied from the page, which is the only place that shows it
    failed: bool = False
    typed: Form = field(default_factory=dict)  # fills in a form that failed again


class Outcomes:
    def __init__(self) -> None:
        self._waiting: dict[str, Outcome] = {}

    def keep(self, outcome: Outcome) -> str:
        """Returns the query with which the next page finds it."""
        name = secrets.token_hex(8)
        self._waiting[name] = outcome
        if len(self._waiting) > _MOST_OUTCOMES:
            del self._waiting[next(iter(self._waiting))]
        return f"?done={name}"

    def take(self, request: web.Request) -> Outcome:
        return self._waiting.pop(request.query.get("done", ""), Outcome())
