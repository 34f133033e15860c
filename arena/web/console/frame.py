"""The organiser's console: who may enter it, and how its pages and actions are added.

Every route that `page` and `action` add asks for the organiser's cookie, so a part of the console
has no check of its own to make. A page's `view` gathers the values for its template. An action is
a POST: it is logged, and then run on the referee's loop, where it may use the service as a chat
command does. Its answer, or the text of its error, is shown at the top of the page that follows.
"""

import hmac
from collections.abc import Awaitable, Callable, Mapping

from aiohttp import web

from adapters.chat import ChatError
from arena.errors import ArenaError
from arena.log.entries import ROSTER_LOG, ConsoleLinkMade, FormPosted
from arena.log.journal import Journal
from arena.log.store import Store
from arena.organiser.links import hash_of, new_secret
from arena.organiser.service import Service
from arena.web.forms import Outcome, Outcomes, keep_in_cookie, read_form
from arena.web.frame import STORE, Link, on_main_loop, page, refusal, see_other
from arena.web.site import Site

Form = Mapping[str, str]
View = Callable[[web.Request], Awaitable[Mapping[str, object]]]
Action = Callable[[Form], Awaitable[str | Outcome]]


async def new_console_link(store: Store, root: str) -> str:
    """The link before it stops working, and so does every cookie that was made from that."""
    secret = new_secret()
    journal = await Journal.load(store, ROSTER_LOG)
    await journal.append(ConsoleLinkMade(link_hash=hash_of(secret)))
    return f"{root}/console/enter?key={secret}"


class Console:
    def __init__(self, app: web.Application, service: Service, site: Site) -> None:
        self.service = service
        self.site = site
        self._router = app.router
        self._tabs: list[Link] = []
        self._outcomes = Outcomes()
        self._router.add_get("/console/enter", self._enter)

    def page(self, name: str, label: str, template: str, view: View) -> None:
        """Adds the tab /console/NAME. `view` runs in the site's thread."""
        path = _path(name)
        self._tabs.append(Link(label, path))

        async def show(request: web.Request) -> web.Response:
            await self._admit(request)
            values = await view(request)
            outcome = self._outcomes.take(request)
            return page(request, template, 200, tabs=self._tabs, outcome=outcome, **values)

        self._router.add_get(f"/{path}", show)

    def action(self, name: str, act: Action, then: str) -> None:
        """Adds POST /console/NAME, which leads to the page called `then`, with the same query.

        The form's fields are logged, so they must hold no secret.
        """

        async def run(form: dict[str, str]) -> Outcome:
            try:
                # This also brings the roster up to date with what other processes have written.
                posted = FormPosted(by="organiser", action=name, fields=form)
                await self.service.roster_log.journal.append(posted)
                answer = await act(form)
            except (ArenaError, ChatError) as error:
                return Outcome(str(error), failed=True, typed=form)
            return Outcome(answer) if isinstance(answer, str) else answer

        async def post(request: web.Request) -> web.Response:
            await self._admit(request)
            outcome = await on_main_loop(request, run(await read_form(request)))
            query = "&".join(
                filter(None, (self._outcomes.keep(outcome), request.rel_url.raw_query_string))
            )
            return see_other(request, _path(then) + query)

        self._router.add_post(f"/{_path(name)}", post)

    def add_link_replacement(self) -> None:
        """Unlike other actions it must change the cookie, or it would lock the organiser out."""

        async def post(request: web.Request) -> web.Response:
            await self._admit(request)
            link = await new_console_link(request.app[STORE], self.site.root)
            text = "This is your new link. Keep it now, as it is shown only once."
            shown = self._outcomes.keep(Outcome(text, link))
            return self._signed_in(request, link.rpartition("=")[2], shown)

        self._router.add_post("/console/new-link", post)

    async def _enter(self, request: web.Request) -> web.Response:
        secret = request.query.get("key", "")
        if not hmac.compare_digest(hash_of(secret), await _link_hash(request)):
            raise _not_the_organiser(request, "This link to the console does not work")
        return self._signed_in(request, secret)

    def _signed_in(self, request: web.Request, secret: str, query: str = "") -> web.Response:
        response = see_other(request, f"console{query}")
        keep_in_cookie(response, _cookie(hash_of(secret)), secret, self.site.root)
        return response

    async def _admit(self, request: web.Request) -> None:
        link_hash = await _link_hash(request)
        offered = request.cookies.get(_cookie(link_hash), "")
        if not hmac.compare_digest(hash_of(offered), link_hash):
            raise _not_the_organiser(request, "The console is for the organiser")


def _path(name: str) -> str:
    return f"console/{name}".rstrip("/")


def _cookie(link_hash: str) -> str:
    """Browsers share cookies between ports, so two leagues on one machine need two names."""
    return f"organiser-{link_hash[:8]}"


async def _link_hash(request: web.Request) -> str:
    made = (await request.app[STORE].latest(ConsoleLinkMade)).get(ROSTER_LOG)
    return made.link_hash if made else ""


def _not_the_organiser(request: web.Request, title: str) -> web.HTTPError:
    advice = (
        "If that is you, open the link that “arena serve” printed when it first ran. "
        "If it is lost, “arena serve --new-link” prints a new one."
    )
    return refusal(request, web.HTTPForbidden, title, advice)
