"""Every route of `arena serve`, tried by everyone who is not the organiser.

The routes come from the application's router. A route is the organiser's alone unless a table here
says otherwise, so a new one is tested without being listed. Each person shows all that they hold
wherever it could count: in the path, as `key`, and in cookies under every name that the site uses.
"""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from html import unescape
from itertools import product

import aiohttp
import pytest

from arena.log.entries import Adjourned, Cue, Finished, Mark
from arena.log.journal import Journal
from arena.organiser.judges import Judges
from arena.organiser.links import hash_of
from arena.organiser.roster import Invitation
from arena.web.console import new_console_link
from arena.web.league import FOLDERS
from tests.support.games import HOUSE_PLAYERS, played
from tests.support.league import serving_league
from tests.support.platforms import staged
from tests.web.logs import first, shared_room, two_sittings

PUBLIC = {
    "GET /", "GET /{path}", "GET /live", "GET /{number}", "GET /{number}/", "GET /static/{name}",
    "GET /stream", "GET /stream/{number}", "GET /join", "POST /join/apply",
    "GET /judge/static/{name}", "GET /judge/{secret}/",
}  # fmt: skip
OWNERS = {"GET /join/enter", "GET /join/{page}", "POST /join/{page}/roll-call"}
JUDGES = {
    "GET /judge/{secret}", "GET /judge/{secret}/{number}", "GET /judge/{secret}/{number}/cards",
    "GET /judge/{secret}/{number}/open", "POST /judge/{secret}/{number}/declaration",
    "POST /judge/{secret}/{number}/verdict",
}  # fmt: skip
OVER, IN_PLAY = 1, 2  # the tournaments' numbers
NOTE = "A note for the organiser alone"
# It would change something at any of the console's actions that took it.
FORM = {"handle": "@waiting_bot", "agents": "@logic_bot", "judge": "1", "reason": "Because"}


@dataclass
class Person:
    name: str
    secret: str
    may: set = field(default_factory=set)
    page: str = ""  # their own, if they are an owner


@dataclass
class Answer:
    route: str
    values: dict
    status: int
    text: str


class Walker:
    def __init__(self, league, app, session, cookie_names, pages):
        self._site, self._session = league.site, session
        self._cookie_names = cookie_names
        self._paths = [f"{folder}/" for folder in FOLDERS]
        self._paths += [f"tournaments/{OVER}/", f"tournaments/{IN_PLAY}/"]
        self._pages = pages
        routes = [route for route in app.router.routes() if route.method != "HEAD"]
        self.routes = {f"{route.method} {route.resource.canonical}": route for route in routes}
        assert len(self.routes) == len(routes)

    async def walk(self, person, origin=None, method=""):
        choices = {
            "number": [OVER, IN_PLAY], "name": ["judge.css"], "path": self._paths,
            "page": self._pages, "secret": [person.secret],
        }  # fmt: skip
        asked = []
        for route in (one for one in self.routes if one.startswith(method)):
            blanks = re.findall(r"{(\w+)}", route)
            for filling in product(*(choices[blank] for blank in blanks)):
                values = dict(zip(blanks, filling, strict=True))
                queries = ({}, {"key": person.secret})
                asked += [self._ask(person, route, values, query, origin) for query in queries]
        answers = await asyncio.gather(*asked)
        links = {path for one in answers for path in re.findall(r'/(agents/[\w-]+/)"', one.text)}
        more = (self._ask(person, "GET /{path}", {"path": path}, {}, origin) for path in links)
        return answers + await asyncio.gather(*more)

    async def _ask(self, person, route, values, query, origin):
        method, path = route.format(**values).split()
        headers = {
            "Origin": origin or self._site.root,
            "Cookie": "; ".join(f"{name}={person.secret}" for name in self._cookie_names),
        }
        async with self._session.request(
            method, self._site.root + path, params=query, headers=headers,
            data=FORM if method == "POST" else None, allow_redirects=False,
        ) as response:  # fmt: skip
            text = await text_of(response)
        return Answer(route, values, response.status, f"{response.headers}\n{text}")


async def text_of(response):
    """With all escapes undone. Of a stream, it is what comes before the clock's first tick."""
    if response.content_type == "application/json":
        return "\n".join(strings_in(await response.json()))
    if response.content_type != "text/event-stream":
        return unescape(await response.text())
    lines = []
    async with asyncio.timeout(60):
        async for line in response.content:
            if line in (b"event: clock\n", b"event: unattended\n"):  # no referee plays these logs
                return "\n".join(lines)
            if line.startswith(b"data: "):
                lines += strings_in(json.loads(line[6:]))
    pytest.fail("the stream ended before it had caught up")


def strings_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [s for one in value for s in strings_in(one)] if type(value) is list else [str(value)]


@pytest.fixture(params=["in play", "in the break"])
def logs(request):
    """A finished log, the start of another, and the rest of that, which must stay hidden."""
    if request.param == "in play":
        events = ("syllogism", "marathon", "mosaic")
        log = played(HOUSE_PLAYERS[:2], pack="ranked", events=events, seed="7")[0].journal.entries
        cut = first(log, Cue, event="marathon").n
    else:
        log = two_sittings()
        cut = first(log, Adjourned).n
    opened = log[0].model_copy(update={"seed": "564738291056473829", "uuid": "in play"})
    return shared_room(), [opened, *log[1:cut]], log[cut : first(log, Finished).n]


def hidden_in(start, rest):
    """The seed, the keys and the questions to come, unless someone has said them in a room."""
    said = "\n".join(getattr(entry, "text", "") for entry in start)
    keys = {entry.key for entry in (*start, *rest) if isinstance(entry, Mark)}
    questions = {ask.question for cue in rest if isinstance(cue, Cue) for ask in cue.asks}
    keys, questions = ({t for t in ts if len(t) > 15 and t not in said} for ts in (keys, questions))
    assert min(len(keys), len(questions)) > 5
    return {start[0].seed, *keys, *questions}


@asynccontextmanager
async def peopled(tmp_path, over, start):
    apps = []
    async with (
        staged("telegram") as stage,
        serving_league(stage, tmp_path / "arena.db", sections=[apps.append]) as league,
        aiohttp.ClientSession(
            cookie_jar=aiohttp.DummyCookieJar(),
            connector=aiohttp.TCPConnector(limit=8),
            read_bufsize=2**24,
        ) as session,
    ):
        store, applications = league.service.connection.store, league.service.applications
        for log in (over, start):
            await store.create([log[0].model_copy(update={"purpose": "tournament"}), *log[1:]])
        people = [Person("visitor", "0" * 48), Person("spectator", league.site.secret)]
        for name, handle in (("applicant", "@waiting_bot"), ("owner", "@logic_bot")):
            await applications.apply(Invitation(handle=handle), name, owner=name, note=NOTE)
            secret = await applications.new_owner_secret(handle)
            people.append(Person(name, secret, OWNERS, hash_of(secret)[:12]))
        await applications.approve("@logic_bot")
        people.append(Person("judge", await Judges(store).new_season_link("1", "Judy"), JUDGES))
        organiser = Person("organiser", (await new_console_link(store, "")).rpartition("=")[2])
        pages = [person.page for person in people if person.page]
        cookies = [f"organiser-{hash_of(organiser.secret)[:8]}", *(f"owner-{p}" for p in pages)]
        yield league, Walker(league, apps[0], session, cookies, pages), people, organiser


async def changes(store):
    """The entries of the three logs, by their place. A roll call has a log of its own."""
    logs = [await Journal.load(store, number) for number in (0, OVER, IN_PLAY)]
    return {(log.tournament, entry.n): entry for log in logs for entry in log.entries}


async def test_nobody_reads_or_does_what_is_not_theirs(tmp_path, logs):
    over, start, rest = logs
    hidden = hidden_in(start, rest)
    async with peopled(tmp_path, over, start) as (league, walker, people, organiser):
        assert walker.routes.keys() > PUBLIC | OWNERS | JUDGES
        store = league.service.connection.store
        for person in people:
            before = await changes(store)
            answers = await walker.walk(person)
            others = {one.secret for one in (*people, organiser) if one is not person}
            for answer in answers:
                where = (person.name, answer.route, answer.values, answer.status)
                is_own = answer.values.get("page", person.page) == person.page
                if answer.route not in PUBLIC and not (answer.route in person.may and is_own):
                    assert answer.status == 403, where
                assert answer.status < 500, where
                forbidden = {NOTE, *others - {"0" * 48}}
                is_secret_view = person.name == "spectator" and "/stream" in answer.route
                forbidden |= set() if is_secret_view else hidden
                assert not [text for text in forbidden if text in answer.text], where
            made = {
                (entry.kind, getattr(entry, "by", ""))
                for place, entry in (await changes(store)).items()
                if place not in before
            }
            assert made == ({("form_posted", "@logic_bot")} if person.name == "owner" else set())

            # The walk would prove nothing if a wrong address were the reason for the refusals.
            reached = {one.route for one in answers if one.status not in (403, 404)}
            assert reached == PUBLIC | person.may, person.name
            if person.name == "spectator":
                assert any(text in one.text for one in answers for text in hidden)

        answers = await walker.walk(organiser, method="GET")
        reached = {one.route for one in answers if one.status < 400}
        assert reached == {r for r in walker.routes.keys() - OWNERS - JUDGES if r.startswith("GET")}
        assert any(NOTE in one.text for one in answers)

        before = await changes(store)
        for person in (*people, organiser):
            forged = await walker.walk(person, "https://evil.example", "POST")
            assert {one.status for one in forged} == {403}
        assert await changes(store) == before
