"""The form with which a stranger enters a bot, and the page of each bot's owner.

An owner's secret becomes a cookie that goes only to /join. The address of their page holds the
start of the secret's hash, which names the cookie and opens nothing. So one browser can hold the
pages of several bots.
"""

from aiohttp import web

from adapters.chat import ChatError
from adapters.platforms import PLATFORMS
from arena.errors import ArenaError
from arena.log.entries import Agent
from arena.log.store import StoreError
from arena.organiser.advice import invite_link, kind_labels, known_kinds, settings_for
from arena.organiser.applications import LONGEST_NOTE, LONGEST_OWNER, Entrant
from arena.organiser.attendance import latest_findings
from arena.organiser.links import hash_of
from arena.organiser.roster import MAX_NAME, Invitation, invitation
from arena.organiser.service import Service
from arena.web.handlers import (
    NAVIGATION,
    STORE,
    Outcome,
    Outcomes,
    keep_in_cookie,
    on_main_loop,
    page,
    read_form,
    refusal,
    see_other,
)

_COOKIE = "owner-"


class Joining:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._applications = service.applications
        self._outcomes = Outcomes()

    def add_to(self, app: web.Application) -> None:
        app[NAVIGATION]["join"] = "Enter a bot"
        app.router.add_get("/join", self._form)
        app.router.add_post("/join/apply", self._apply)
        app.router.add_get("/join/enter", self._enter)
        app.router.add_get("/join/{page:[0-9a-f]{12}}", self._owners_page)
        app.router.add_post("/join/{page:[0-9a-f]{12}}/roll-call", self._roll_call)

    async def _form(self, request: web.Request) -> web.Response:
        return self._form_page(request, Outcome())

    def _form_page(self, request: web.Request, outcome: Outcome) -> web.Response:
        chat = self._service.connection.chat
        owned_by, secrets = self._applications.owned_by, request.cookies.values()
        # An applicant need not know which build they have, since the settings cover them all.
        frameworks = known_kinds().values()
        return page(
            request,
            "join/apply.html",
            400 if outcome.failed else 200,
            outcome=outcome,
            own={_page_of(secret): entrant for secret in secrets if (entrant := owned_by(secret))},
            kinds={kind: label for kind, label in kind_labels().items() if kind in frameworks},
            platform=PLATFORMS[chat.platform].title,
            command=chat.command_form("join"),
            longest={"name": MAX_NAME, "owner": LONGEST_OWNER, "note": LONGEST_NOTE},
        )

    async def _apply(self, request: web.Request) -> web.Response:
        form, sender = await read_form(request), _sender(request)

        async def apply(wanted: Invitation) -> str:
            owner, note = form.get("owner", ""), form.get("note", "").replace("\r\n", "\n")
            await self._applications.apply(wanted, sender, owner=owner, note=note)
            return await self._applications.new_owner_secret(wanted.handle)

        try:
            given = {name: form[name] for name in ("name", "kind") if form.get(name)}
            wanted = invitation({"handle": form.get("handle", ""), **given}, where="")
            return self._signed_in(request, await on_main_loop(request, apply(wanted)))
        except StoreError:
            raise  # its text, which has the database's path, is for the organiser alone
        except ArenaError as error:
            return self._form_page(request, Outcome(str(error), failed=True, typed=form))

    async def _enter(self, request: web.Request) -> web.Response:
        secret = request.query.get("key", "")
        self._admit(request, secret)
        return self._signed_in(request, secret)

    def _signed_in(self, request: web.Request, secret: str) -> web.Response:
        response = see_other(request, f"join/{_page_of(secret)}")
        root = self._service.connection.site_root
        keep_in_cookie(response, _COOKIE + _page_of(secret), secret, root)
        return response

    async def _owners_page(self, request: web.Request) -> web.Response:
        secret = _secret_of(request)
        entrant = self._admit(request, secret)
        agent, busy = await on_main_loop(request, self._agent_and_activity(entrant))
        findings = await latest_findings(request.app[STORE], [agent.handle] if agent else [])
        return page(
            request,
            "join/owner.html",
            200,
            outcome=self._outcomes.take(request),
            entrant=entrant,
            agent=agent,
            busy=busy,
            finding=findings.get(entrant.handle),
            link=self._applications.owner_link(secret),
            **(self._instructions(agent) if agent else {}),
        )

    async def _roll_call(self, request: web.Request) -> web.Response:
        entrant = self._admit(request, _secret_of(request))
        try:
            await on_main_loop(request, self._service.call_own_roll(entrant))
            shown = ""
        except StoreError:
            raise  # as in `_apply`
        except (ArenaError, ChatError) as error:
            shown = self._outcomes.keep(Outcome(str(error), failed=True))
        return see_other(request, f"join/{request.match_info['page']}{shown}#roll-call")

    def _admit(self, request: web.Request, secret: str) -> Entrant:
        """This only looks into a dictionary, which is safe from the site's thread."""
        if entrant := self._applications.owned_by(secret):
            return entrant
        advice = (
            "If that is you, open the latest link that you were given. If it is lost, ask the "
            "organiser for a new one."
        )
        raise refusal(request, web.HTTPForbidden, "This page is for a bot's owner", advice)

    async def _agent_and_activity(self, entrant: Entrant) -> tuple[Agent | None, str]:
        """The bot as the roster has it, and whether its "own" roll call or "other" play is on."""
        service = self._service
        agents = (agent for agent in service.agents if agent.handle == entrant.handle)
        agent = next(agents, None) if entrant.state == "approved" else None
        if current := service.current:
            opened = current.journal.opened
            is_own = not opened.events and any(a.handle == entrant.handle for a in opened.agents)
            return agent, "own" if is_own else "other"
        if wanted := service.roll_call_wanted:
            return agent, "own" if entrant.handle in wanted.agents else "other"
        return agent, ""

    def _instructions(self, agent: Agent) -> dict[str, str]:
        connection = self._service.connection
        platform = PLATFORMS[connection.chat.platform]
        return {
            "platform": platform.title,
            "bot_settings": platform.bot_settings,
            "invite_link": invite_link(agent, connection.chat),
            "settings": settings_for(agent.kind, connection.setting_of(agent)),
        }


def _page_of(secret: str) -> str:
    """The name of an owner's page, in its address and in its cookie."""
    return hash_of(secret)[:12]


def _secret_of(request: web.Request) -> str:
    name = request.match_info["page"]
    secret = request.cookies.get(_COOKIE + name, "")
    return secret if _page_of(secret) == name else ""


def _sender(request: web.Request) -> str:
    """A proxy on this machine adds the visitor's address at the end of its header."""
    forwarded = ",".join(request.headers.getall("X-Forwarded-For", ())).rpartition(",")[2].strip()
    is_proxy = request.remote in ("127.0.0.1", "::1")
    return (is_proxy and forwarded) or request.remote or ""
