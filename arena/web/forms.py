"""What keeps the forms of the site safe, and carries their answers to the next page.

A browser names the origin of the page that sent a POST, and no page can change that. So the site
takes a change only when that origin is its own. A name that merely resolves to this machine is not
enough, since any domain can be pointed at loopback (DNS rebinding).

A secret link is exchanged for a cookie, so that the secret is in one request's address only.

A form is answered by a redirect, so that reloading never repeats it. What became of it waits in
memory as an `Outcome`, which the next page shows once.
"""

import ipaddress
import secrets
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from arena.web.frame import refusal

LARGEST_FORM = 16 * 1024  # bytes
COOKIE_LIFE = 400 * 86400  # seconds; browsers keep no cookie for longer
_MOST_OUTCOMES = 200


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
    """The cookie goes only to the folder of the requested page.

    With no path given, the browser works that folder out itself, so it is right under any prefix.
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
    typed: dict[str, str] = field(default_factory=dict)  # fills in a form that failed again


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
