"""The judges' requests. All are under /judge/ and relative, so one rule of a proxy serves."""

from importlib.resources import files
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.judging.panel import MAX_COMMENT, Panel, RefusedError
from arena.log.store import StoreError
from arena.web.judging.views import desk_of

MAX_REQUEST_BYTES = 16 * 1024
_ASSETS = {
    "judge.css": ("text/css", "static/base.css", "judging/static/judge.css"),
    "judge.js": (
        "text/javascript",
        *(f"judging/static/{name}.js" for name in ("card", "saving", "judge")),
    ),
}
POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"
_NO_LINK = (
    "This is not a judge's link, or a newer one has replaced it. Ask the organiser for yours."
)


class _Request(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Declaration(_Request):
    watched: bool
    owns_agent: bool


class _Choice(_Request):
    """A page sends only what the judge changed on it, since another device may know better."""

    card: str
    level: int | None = Field(default=None, ge=0)
    comment: str | None = Field(default=None, max_length=MAX_COMMENT)


R = TypeVar("R", bound=_Request)


class _Judges:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel

    async def cards(self, request: web.Request) -> web.Response:
        return web.json_response(desk_of(self._panel, await self._admit(request)))

    async def declare(self, request: web.Request) -> web.Response:
        judge, said = await self._admit(request), await _read(request, _Declaration)
        await self._panel.record(self._panel.declaration(judge, said.watched, said.owns_agent))
        return web.Response(status=204)

    async def score(self, request: web.Request) -> web.Response:
        judge, choice = await self._admit(request), await _read(request, _Choice)
        if judge not in self._panel.sheet.declarations:
            raise RefusedError("Answer the two questions first. Load the page again to see them.")
        card = self._panel.open_cards(judge).get(choice.card)
        if card is None or (choice.level or 0) >= len(card.levels):
            raise RefusedError("This card is settled, changed or withdrawn. Load the page again.")
        old = self._panel.verdict(judge, card)
        if choice.level is not None:
            value = card.levels[choice.level].value
        elif old:
            value = old.value
        else:
            raise RefusedError("Choose a level before you comment.")
        kept = old.comment if old else ""
        comment = kept if choice.comment is None else choice.comment.strip()
        await self._panel.record(self._panel.verdicts(judge, card, value, comment))
        return web.Response(status=204)

    async def _admit(self, request: web.Request) -> str:
        await self._panel.journal.catch_up()
        judge = self._panel.judge_with(request.match_info["secret"])
        if judge is None:
            raise web.HTTPForbidden(text=_NO_LINK)
        self._panel.check_open()
        return judge


def application(panel: Panel) -> web.Application:
    judges = _Judges(panel)
    app = web.Application(middlewares=[_explain], client_max_size=MAX_REQUEST_BYTES)
    app.add_routes(
        [
            web.get("/", _no_link),
            web.get("/judge/{secret}", _page),
            web.get("/judge/{secret:[0-9a-f]+}/", _without_slash),
            web.get("/judge/{secret}/cards", judges.cards),
            web.post("/judge/{secret}/declaration", judges.declare),
            web.post("/judge/{secret}/verdict", judges.score),
            web.get(r"/judge/static/{name:judge\.(?:css|js)}", _asset),
        ]
    )
    return app


@web.middleware
async def _explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RefusedError as error:
        raise web.HTTPConflict(text=str(error)) from None
    except StoreError:
        raise web.HTTPServiceUnavailable(text="The organiser's database is not usable.") from None


async def _read(request: web.Request, form: type[R]) -> R:
    try:
        return form.model_validate_json(await request.read())
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "The request"
        raise web.HTTPBadRequest(text=f"{where}: {first['msg']}.") from None


async def _page(_: web.Request) -> web.Response:
    """The same for everyone, and empty: it asks for its cards with the link."""
    return _files("text/html", "judging/static/judge.html")


async def _asset(request: web.Request) -> web.Response:
    return _files(*_ASSETS[request.match_info["name"]])


async def _no_link(_: web.Request) -> web.Response:
    raise web.HTTPForbidden(text=_NO_LINK)


async def _without_slash(request: web.Request) -> web.Response:
    return web.Response(status=307, headers={"Location": f"../{request.match_info['secret']}"})


def _files(content_type: str, *names: str) -> web.Response:
    texts = ((files("arena.web") / name).read_text(encoding="utf-8") for name in names)
    return web.Response(text="\n".join(texts), content_type=content_type)
