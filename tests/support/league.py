"""All of `arena serve` in this process: the service, the chat's commands and the whole site."""

import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass
from html import unescape

import aiohttp
from yarl import URL

from arena.bots.client import BotClient, Habits
from arena.bots.house import HouseBot
from arena.log.entries import Plan
from arena.log.store import open_store
from arena.organiser.commands import ChatCommands, command_queue
from arena.organiser.connection import Connection
from arena.organiser.roster import RosterLog
from arena.organiser.service import Service
from arena.referee.clock import scheduler_timer
from arena.referee.together import together
from arena.web.console import new_console_link, serve_sections
from arena.web.report import as_html
from arena.web.site import Site, listening, serving_at
from tests.support.platforms import PATIENCE

SPEED = 30
PLAN = Plan(pack="classic", events=("syllogism",), speed=SPEED)


@dataclass
class Page:
    status: int
    url: URL
    html: str

    @property
    def text(self):
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", self.html)).split())


class Visitor:
    """Keeps cookies, follows redirects and names its origin, as a browser does."""

    def __init__(self, site):
        self.origin = f"http://127.0.0.1:{site.port}"
        jar = aiohttp.CookieJar(unsafe=True, treat_as_secure_origin=self.origin)
        self.session = aiohttp.ClientSession(cookie_jar=jar)

    async def get(self, path):
        return await self._ask("GET", path)

    async def post(self, path, headers=None, **fields):
        headers = {"Origin": self.origin} if headers is None else headers
        return await self._ask("POST", path, data=fields or None, headers=headers)

    async def wait_for(self, path, words):
        async with asyncio.timeout(3 * PATIENCE):
            while words not in (page := await self.get(path)).text:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        return page

    async def _ask(self, method, path, **options):
        url = URL(f"{self.origin}/").join(URL(path))
        async with self.session.request(method, url, **options) as response:
            assert response.status < 500
            return Page(response.status, response.url, await response.text())


@dataclass
class League:
    service: Service
    site: Site
    visitors: list

    def visitor(self):
        self.visitors.append(Visitor(self.site))
        return self.visitors[-1]

    async def organiser(self):
        organiser = self.visitor()
        link = await new_console_link(self.service.connection.store, organiser.origin)
        assert (await organiser.get(link)).status == 200
        return organiser


@asynccontextmanager
async def running(*coroutines):
    task = asyncio.ensure_future(together(coroutines))
    try:
        yield
    finally:
        if task.done():
            task.result()
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


@asynccontextmanager
async def serving_league(stage, path, plan=PLAN, public_url="", sections=()):
    """`stage` comes from `tests.support.platforms.staged`."""
    chat, visitors = stage.chat(stage.referee.token), []
    try:
        async with open_store(path) as store:
            with scheduler_timer() as timer, listening(public_url=public_url) as site:
                connection = Connection(
                    chat=chat, me=await chat.open(), room=stage.room, store=store, timer=timer,
                    source="test", commands=command_queue(), site_root=site.root,
                    report_page=as_html,
                )  # fmt: skip
                service = Service(connection, await RosterLog.load(store), plan, lambda text: None)
                commands = ChatCommands(service, ())
                await commands.offer()
                async with (
                    serving_at(site, store, [*serve_sections(service, site), *sections]),
                    running(service.run(), commands.run()),
                ):
                    yield League(service, site, visitors)
    finally:
        for visitor in visitors:
            await visitor.session.close()
        await chat.close()


@asynccontextmanager
async def playing(stage, account, room=None):
    """A house bot plays as this account."""
    chat = stage.chat(account.token)
    me = await chat.open()
    responder = HouseBot("", "", Habits(), {}, "expert").responder(me)
    client = BotClient(chat, me, responder, Habits(), stage.referee.author.id, SPEED)
    async with running(client.live([room or stage.room])):
        await stage.local.wait_online(account)
        yield
