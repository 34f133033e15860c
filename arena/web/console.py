"""The organiser's console, which only `arena serve` has.

`Tabs` says what each page shows and what each form does. `Console` adds their routes, and asks for
the organiser's cookie at every one of them, so `Tabs` has no check of its own to make.

A tab's view gathers the values for its template. It is called in the site's thread, and reads the
service's state through `on_main_loop`. An action is a POST: it is logged, and then run on the
referee's loop, where it may use the service as a chat command does. Its answer, or the text of its
error, is shown at the top of the page that follows.
"""

import hmac
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial

from aiohttp import web
from yarl import URL

from adapters.chat import ChatError
from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.log.entries import ROSTER_LOG, ConsoleLinkMade, FormPosted, Message
from arena.log.journal import Journal
from arena.log.store import Store
from arena.organiser import amending
from arena.organiser.advice import kind_labels
from arena.organiser.attendance import latest_findings
from arena.organiser.closing import seal_if_due
from arena.organiser.judges import Judges, close_judging, judge_link
from arena.organiser.links import hash_of, new_secret
from arena.organiser.roster import invitation
from arena.organiser.service import Service
from arena.organiser.typed_input import booking, own_zone, parse_numbers, parse_start
from arena.packs import BUILT_IN
from arena.records import ScoredJournal, find
from arena.scoring.scoresheet import JUDGES, ORGANISER
from arena.web.handlers import (
    STORE,
    Form,
    Outcome,
    Outcomes,
    Section,
    keep_in_cookie,
    on_main_loop,
    own_origin_only,
    page,
    read_form,
    refusal,
    see_other,
)
from arena.web.joining import Joining
from arena.web.judging import add_judges_pages
from arena.web.site import Site

DATES_SHOWN = 4
PAST_DATES_SHOWN = 12

Values = dict[str, object]
View = Callable[[web.Request], Awaitable[Values]]
Action = Callable[[Form], Awaitable[str | Outcome]]


def serve_sections(service: Service, site: Site) -> list[Section]:
    """The parts of the site that change things: the console, and judges' and owners' pages."""

    def add_console(app: web.Application) -> None:
        app.middlewares.append(own_origin_only(site.root))
        judges = Judges(app[STORE])
        Console(service, site, judges).add_to(app)
        add_judges_pages(app, judges)

    return [add_console, Joining(service).add_to]


async def new_console_link(store: Store, root: str) -> str:
    """The link before it stops working, and so does every cookie that was made from that."""
    secret = new_secret()
    journal = await Journal.load(store, ROSTER_LOG)
    await journal.append(ConsoleLinkMade(link_hash=hash_of(secret)))
    return f"{root}/console/enter?key={secret}"


class Console:
    def __init__(self, service: Service, site: Site, judges: Judges) -> None:
        self._service, self._site = service, site
        self._tabs = Tabs(service, site, judges)
        self._outcomes = Outcomes()

    def add_to(self, app: web.Application) -> None:
        app.router.add_get("/console/enter", self._enter)
        app.router.add_post("/console/new-link", self._replace_link)
        for name in self._tabs.views:
            app.router.add_get(f"/{_path(name)}", partial(self._show, name))
        for name in self._tabs.actions:
            app.router.add_post(f"/{_path(name)}", partial(self._post, name))

    async def _show(self, name: str, request: web.Request) -> web.Response:
        await _admit(request)
        values = await self._tabs.views[name](request)
        outcome = self._outcomes.take(request)
        return page(request, f"console/{name or 'play'}.html", 200, outcome=outcome, **values)

    async def _post(self, name: str, request: web.Request) -> web.Response:
        """An action such as agents/invite leads back to the tab `agents`, with the same query."""
        await _admit(request)
        outcome = await on_main_loop(request, self._act(name, await read_form(request)))
        queries = self._outcomes.keep(outcome), request.rel_url.raw_query_string
        return see_other(request, _path(name.rpartition("/")[0]) + "&".join(filter(None, queries)))

    async def _act(self, name: str, form: Form) -> Outcome:
        try:
            # This also brings the roster up to date with what other processes have written.
            posted = FormPosted(by="organiser", action=name, fields=form)
            await self._service.roster_log.journal.append(posted)
            answer = await self._tabs.actions[name](form)
        except (ArenaError, ChatError) as error:
            return Outcome(str(error), failed=True, typed=form)
        return Outcome(answer) if isinstance(answer, str) else answer

    async def _replace_link(self, request: web.Request) -> web.Response:
        """Unlike an action it must change the cookie, or it would lock the organiser out."""
        await _admit(request)
        link = await new_console_link(request.app[STORE], self._site.root)
        text = "This is your new link. Keep it now, as it is shown only once."
        shown = self._outcomes.keep(Outcome(text, link))
        return self._signed_in(request, link.rpartition("=")[2], shown)

    async def _enter(self, request: web.Request) -> web.Response:
        secret = request.query.get("key", "")
        if not hmac.compare_digest(hash_of(secret), await _link_hash(request)):
            raise _not_the_organiser(request, "This link to the console does not work")
        return self._signed_in(request, secret)

    def _signed_in(self, request: web.Request, secret: str, query: str = "") -> web.Response:
        response = see_other(request, f"console{query}")
        keep_in_cookie(response, _cookie(hash_of(secret)), secret, self._site.root)
        return response


async def _admit(request: web.Request) -> None:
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


class Tabs:
    def __init__(self, service: Service, site: Site, judges: Judges) -> None:
        self._service, self._site = service, site
        self._judges = judges  # it belongs to the site's thread, so no action may use it
        calendar, applications = service.calendar, service.applications
        self.views: dict[str, View] = {
            "": lambda request: on_main_loop(request, self._play()),
            "calendar": lambda request: on_main_loop(request, self._calendar()),
            "agents": self._agents,
            "results": self._results,
            "judging": self._judging,
        }
        # A form's fields are logged, so they must hold no secret.
        self.actions: dict[str, Action] = {
            "start": self._start,
            "pause": self._pause,
            "resume": lambda _: service.resume(),
            "abort": self._abort,
            "calendar/add": self._add_dates,
            "calendar/unschedule": lambda _: calendar.unschedule(),
            "calendar/skip": lambda form: calendar.skip(form.get("entry", "")),
            "calendar/remove": lambda form: calendar.remove(form.get("entry", "")),
            "agents/approve": self._approve,
            "agents/decline": lambda form: applications.decline(form.get("handle", "")),
            "agents/invite": self._invite,
            "agents/remove": lambda form: service.remove(form.get("handle", "")),
            "agents/room": self._offer_room,
            "agents/owner-link": self._new_owner_link,
            "agents/roll-call": self._call_the_roll,
            "results/dispute": partial(self._amend, "dispute"),
            "results/correct": partial(self._amend, "correct"),
            "results/void": partial(self._amend, "void"),
            "judging/link": self._new_judge_link,
            "judging/close": self._close_judging,
        }

    # Play: what is going on, and the buttons that start and stop it.

    async def _play(self) -> Values:
        service = self._service
        await service.roster_log.journal.catch_up()
        current = service.current
        is_roll_call = service.roll_call_wanted or (current and not current.journal.opened.events)
        status = service.status().split(". ")[0]  # the rest is advice for the chat
        return {
            "state": "The roll is being called." if is_roll_call else status,
            "playing": current and current.journal.tournament,
            "paused": current and "organiser" in current.referee.done.paused,
            "agents": service.agents,
            "waiting": len(service.applications.waiting),
            "notices": list(service.notices),
            "plan": service.plan,
            "packs": BUILT_IN,
            "secret": self._site.secret,
        }

    async def _start(self, form: Form) -> str:
        if not form.get("agents"):
            raise ArenaError("Tick at least one agent.")
        usual = self._service.plan.model_copy(update={"events": ()})  # no tick means every event
        words = " ".join(f"{name}={form[name]}" for name in ("pack", "events") if form.get(name))
        plan, now = parse_start(words, usual, datetime.now(UTC))
        chosen = {"agents": tuple(form["agents"].split(",")), "hold_files": "hold" in form}
        return await self._service.start(plan.model_copy(update=chosen), now)

    async def _pause(self, _: Form) -> str:
        await self._service.pause()
        return "Paused. The clock stands still until you resume."

    async def _abort(self, form: Form) -> str:
        """An old page must not end a later tournament, or cancel the next one."""
        current = self._service.current
        if not current or str(current.journal.tournament) != form.get("number"):
            raise ArenaError("That tournament is over already, so nothing was aborted.")
        return await self._service.abort("The organiser", form.get("reason", ""))

    # Calendar: the dates to come, a form for more, and the dates past.

    async def _calendar(self) -> Values:
        """The template is filled in another thread, so all dates are worked out here."""
        calendar, now = self._service.calendar, datetime.now(UTC)
        await calendar.journal.catch_up()
        past = [(b.entry.season, one) for b in calendar.bookings for one in b.settled.values()]
        past.sort(key=lambda pair: pair[1].date, reverse=True)
        entries = [(b, b.next, len(b.tournaments)) for b in calendar.bookings if b.next]
        return {
            "overdue": date if (date := calendar.next) and date.start <= now else None,
            "dates": calendar.dates_after(now, DATES_SHOWN),
            "entries": sorted(entries, key=lambda entry: entry[1].start),
            "scheduled": calendar.scheduled,
            "past": past[:PAST_DATES_SHOWN],
            "plan": self._service.plan,
            "packs": BUILT_IN,
            "zone": own_zone(),
            "example": now.date() + timedelta(days=7),
        }

    async def _add_dates(self, form: Form) -> str:
        now = datetime.now(UTC)
        plan, _ = parse_start(form.get("pack", ""), self._service.plan, now)
        plan = plan.model_copy(update={"hold_files": "hold" in form})
        return await self._service.book(booking(form.get("when", ""), plan, form, now))

    # Agents: the applications and the roster.

    async def _agents(self, request: web.Request) -> Values:
        service, applications = self._service, self._service.applications

        async def roster() -> tuple[list[str], Values]:
            await service.roster_log.journal.catch_up()
            handles = [agent.handle for agent in service.agents]
            return handles, {
                "waiting": applications.waiting,
                "agents": service.agents,
                "entrants": {handle: applications.entrant(handle) for handle in handles},
                "busy": bool(service.current or service.roll_call_wanted),
            }

        handles, values = await on_main_loop(request, roster())
        return values | {
            "findings": await latest_findings(request.app[STORE], handles),
            "kinds": kind_labels(),
            "join_link": f"{self._site.root}/join",
            "join_command": service.connection.chat.command_form("join"),
            "is_local": URL(self._site.root).host in ("127.0.0.1", "::1"),
        }

    async def _approve(self, form: Form) -> str:
        service = self._service
        agent = await service.applications.approve(form.get("handle", ""))
        entrant = service.applications.entrant(agent.handle)
        if entrant and entrant.applied and entrant.applied.account and not service.current:
            await service.post(
                f"{agent.name} is on the roster. Its owner's page has the settings to make. "
                "Agents: this needs no reply."
            )
        doubt = "" if agent.id else " The platform did not find that handle, so check its spelling."
        return f"{agent.address} is on the roster.{doubt}"

    async def _invite(self, form: Form) -> str:
        given = {
            "name": form.get("name") or None,
            "kind": form.get("kind"),
            "room": form.get("room"),
        }
        wanted = invitation({"handle": form.get("handle", ""), **given}, where="")
        is_known = any(agent.handle == wanted.handle for agent in self._service.agents)
        agent = await self._service.applications.invite(wanted)
        if is_known:
            return f"{agent.address} is changed, from the next tournament on."
        return f"{agent.address} is on the roster. Send its owner a link to their page, from below."

    async def _offer_room(self, form: Form) -> Outcome:
        return Outcome(*await self._service.applications.offer_room(form.get("handle", "")))

    async def _new_owner_link(self, form: Form) -> Outcome:
        applications = self._service.applications
        agent = applications.on_roster(form.get("handle", ""))
        secret = await applications.new_owner_secret(agent.handle, by_organiser=True)
        text = (
            f"Send this to the owner of {agent.name}, and not in a group. It is shown only once, "
            "and their earlier link no longer works."
        )
        return Outcome(text, applications.owner_link(secret))

    async def _call_the_roll(self, form: Form) -> str:
        return self._service.call_the_roll((form["handle"],) if "handle" in form else None)

    # Results: disputes and corrections. The query names a tournament, an agent and an event, and
    # then one of their marks. The forms carry the same names.

    async def _results(self, request: web.Request) -> Values:
        def chosen(name: str, choices: list[str]) -> str:
            """The first choice stands in for one that the tournament does not have."""
            wanted = request.query.get(name, "")
            return wanted if wanted in choices else "".join(choices[:1])

        finished = await on_main_loop(request, self._service.connection.finished())
        if not (numbers := [str(n) for n in reversed(finished)]):
            return {"numbers": []}
        number = chosen("tournament", numbers)
        journal = await ScoredJournal.load(request.app[STORE], int(number))
        sheet = journal.sheet
        agent = chosen("agent", [player.handle for player in sheet.players])
        marks = [mark for mark in sheet.marks.values() if mark.agent == agent]
        events = {m.event: EVENTS[m.event].title if m.event in EVENTS else m.event for m in marks}
        event = chosen("event", list(events))
        counted = [sheet.count(mark) for mark in marks if mark.event == event]
        wanted = request.query.get("item"), request.query.get("part")
        picked = next((one for one in counted if (one.mark.item, one.mark.part) == wanted), None)
        evidence = (journal.entries[n - 1] for n in (picked.mark.evidence if picked else ()))
        return {
            "numbers": numbers,
            "number": number,
            "results": journal.results(),
            "players": sheet.players,
            "agent": agent,
            "events": events,
            "event": event,
            "counted": counted,
            "picked": picked,
            "least": amending.least_value(journal, picked.mark) if picked else 0,
            "replies": [entry.text for entry in evidence if isinstance(entry, Message)],
        }

    async def _amend(self, how: str, form: Form) -> str:
        self._service.check_not_playing()  # scoring a whole log would hold up the referee
        journal = await self._service.ended(form.get("tournament", ""))
        names = (form.get(name) or "?" for name in ("agent", "event", "item", "part"))
        mark, reason = amending.marks_at(journal.sheet, *names)[0], form.get("reason", "")
        if how == "dispute":
            await amending.dispute(journal, [mark], ORGANISER, reason)
        elif how == "correct":
            await amending.correct(journal, mark, _number(form.get("value", "")), reason)
        else:
            await amending.void(journal, mark.event, mark.item, reason)
        await seal_if_due(journal)
        return journal.results().changes[-1].line()

    # Judging: the three judges' links, and how far each tournament has got.

    async def _judging(self, _: web.Request) -> Values:
        appointed = await self._judges.appointed()
        seats = {judge: appointed.get(judge) for judge in JUDGES}
        return {"seats": seats, "panels": await self._judges.waiting()}

    async def _new_judge_link(self, form: Form) -> Outcome:
        judges = Judges(self._service.connection.store)
        judge, name = form.get("judge", ""), form.get("name", "")
        old = (await judges.appointed()).get(judge)
        # Under another name it is another person, so the old one can no longer fetch a link.
        account = old.account if old and old.name == name else ""
        secret = await judges.new_season_link(judge, name, account)
        text = (
            f"This is the link of judge {judge}. Send it privately now, as it is shown only once. "
            "Any earlier link of this judge has stopped working."
        )
        return Outcome(text, judge_link(self._site.root, secret))

    async def _close_judging(self, form: Form) -> str:
        number = parse_numbers(form.get("tournament", ""), "Load the page again.")[0]
        return await close_judging(await find(self._service.connection.store, number))


def _number(typed: str) -> float:
    try:
        return float(typed)
    except ValueError:
        raise ArenaError("Give the mark's new value as a number, such as 1 or 0.5.") from None
