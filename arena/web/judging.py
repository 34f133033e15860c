"""The judges' pages. `arena serve` has them on its site, and `arena judge` serves them alone.

/judge/SECRET lists the tournaments that wait for that judge. /judge/SECRET/7 is the page of
tournament 7, whose script (static/judge.js) fetches the cards and sends the verdicts.
Every request is checked against the log, so a link that was replaced stops working at once. These
pages have no menu and link to no result, because a judge should not see those first.

The verdict that would make a result final is not recorded until the judge has confirmed it. The
statuses that tell the script so are 428 for "confirm first" and 410 for "the result is final".

All paths are under /judge/ and relative, so one rule of a proxy serves them.
"""

import asyncio
import socket
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.judging.cards import Card, label_of, points
from arena.judging.panel import MAX_COMMENT, QUESTIONS, FinalError, Panel, RefusedError
from arena.log.store import StoreError
from arena.organiser.judges import Judges, Seat
from arena.web.handlers import LARGEST_FORM, page, root_of, see_other, static_file
from arena.web.server import running

FAREWELL = 2.0  # real seconds in which the last verdict still gets its reply
_NO_LINK = (
    "This is not a judge's link, or a newer one has replaced it. Ask the organiser for yours."
)
_NOT_YOURS = "This tournament is not yours to judge. Open your link again to see which are."


class _Request(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Declaration(_Request):
    watched: bool
    owns_agent: bool


class _Choice(_Request):
    """A page sends only what the judge changed on it, since another device may know better."""

    card: str
    level: int | None = Field(default=None, ge=0)
    points: str | None = None  # what the page showed for that level, which a rescore can change
    comment: str | None = Field(default=None, max_length=MAX_COMMENT)
    confirmed: bool = False  # the judge knows that this verdict makes the result final

    def fits(self, card: Card) -> bool:
        levels = list(enumerate(_points_shown(card)))
        return self.level is None or (self.level, self.points) in levels


R = TypeVar("R", bound=_Request)


def add_judges_pages(app: web.Application, judges: Judges) -> None:
    pages, tournament = _Pages(judges), "/judge/{secret}/{number:[1-9][0-9]{0,8}}"
    app.add_routes(
        [
            web.get(r"/judge/static/{name:judge\.css|judge\.js|local-time\.js}", static_file),
            web.get("/judge/{secret}", _explained(pages.waiting)),
            web.get("/judge/{secret:[0-9a-f]+}/", _without_slash),
            web.get(tournament, _explained(pages.tournament)),
            web.get(f"{tournament}/cards", _explained(pages.cards)),
            web.get(f"{tournament}/open", _explained(pages.is_open)),
            web.post(f"{tournament}/declaration", _explained(pages.declare)),
            web.post(f"{tournament}/verdict", _explained(pages.score)),
        ]
    )


def judges_site(judges: Judges, listener: socket.socket) -> AbstractAsyncContextManager[None]:
    """A server with nothing but the judges' pages."""
    app = web.Application()
    app.router.add_get("/", _no_link)
    add_judges_pages(app, judges)
    return running(app, listener, shutdown_timeout=FAREWELL)


class _Pages:
    def __init__(self, judges: Judges) -> None:
        self._judges = judges
        # Two judges' last verdicts must not pass each other, or neither would be asked to confirm.
        self._scoring = asyncio.Lock()

    async def waiting(self, request: web.Request) -> web.Response:
        seat = await self._judges.seat_of(request.match_info["secret"])
        if seat is None:
            return await _no_link(request)
        if seat.only:
            return see_other(request, f"judge/{request.match_info['secret']}/{seat.only}")
        panels = [
            panel
            for panel in await self._judges.waiting()
            if await self._judges.admits(seat, panel.journal.tournament)
        ]
        return _page(request, "waiting", seat=seat, panels=panels)

    async def tournament(self, request: web.Request) -> web.Response:
        """The page has no cards in it. Its script fetches them."""
        try:
            seat, number = await self._seat(request)
        except web.HTTPForbidden as error:
            return _page(request, "refused", 403, why=error.text)
        return _page(request, "cards", seat=seat, number=number)

    async def cards(self, request: web.Request) -> web.Response:
        return web.json_response(_all_cards(*await self._admit(request)))

    async def is_open(self, request: web.Request) -> web.Response:
        await self._admit(request)
        return web.Response(status=204)

    async def declare(self, request: web.Request) -> web.Response:
        (panel, judge), said = await self._admit(request), await _read(request, _Declaration)
        await panel.record(panel.declaration(judge, said.watched, said.owns_agent))
        return web.Response(status=204)

    async def score(self, request: web.Request) -> web.Response:
        (panel, judge), choice = await self._admit(request), await _read(request, _Choice)
        if judge not in panel.sheet.declarations:
            raise RefusedError("Answer the two questions first. Load the page again to see them.")
        async with self._scoring:
            await panel.journal.catch_up()
            panel.check_open()
            card = panel.open_cards(judge).get(choice.card)
            if card is None or not choice.fits(card):
                raise RefusedError(
                    "The card you scored is settled, changed or withdrawn. Load the page again."
                )
            old = panel.verdict(judge, card)
            if choice.level is not None:
                value = card.levels[choice.level].value
            elif old:
                value = old.value
            else:
                raise RefusedError("Choose a level before you comment.")
            if not choice.confirmed and panel.is_last_verdict(judge, card):
                raise web.HTTPPreconditionRequired(text="This verdict makes the result final.")
            kept = old.comment if old else ""
            comment = kept if choice.comment is None else choice.comment.strip()
            await panel.record(panel.verdicts(judge, card, value, comment))
        return web.Response(status=204)

    async def _seat(self, request: web.Request) -> tuple[Seat, int]:
        seat = await self._judges.seat_of(request.match_info["secret"])
        number = int(request.match_info["number"])
        if seat is None or not await self._judges.admits(seat, number):
            raise web.HTTPForbidden(text=_NOT_YOURS if seat else _NO_LINK)
        return seat, number

    async def _admit(self, request: web.Request) -> tuple[Panel, str]:
        seat, number = await self._seat(request)
        panel = await self._judges.panel(number)
        panel.check_open()
        return panel, seat.judge


def _explained(handler: Handler) -> Handler:
    """Turns the handler's errors into statuses with a plain text, which the script shows."""

    async def explaining(request: web.Request) -> web.StreamResponse:
        try:
            return await handler(request)
        except FinalError as error:
            raise web.HTTPGone(text=str(error)) from None
        except RefusedError as error:
            raise web.HTTPConflict(text=str(error)) from None
        except StoreError:
            raise web.HTTPServiceUnavailable(
                text="The organiser's database is not usable."
            ) from None

    return explaining


async def _read(request: web.Request, form: type[R]) -> R:
    try:
        body = await request.clone(client_max_size=LARGEST_FORM).read()
        return form.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "The request"
        raise web.HTTPBadRequest(text=f"{where}: {first['msg']}.") from None


def _page(request: web.Request, name: str, status: int = 200, **values: object) -> web.Response:
    root, secret = f"{root_of(request)}judge/", request.match_info.get("secret")
    return page(request, f"judge/{name}.html", status, root=root, secret=secret, **values)


async def _no_link(request: web.Request) -> web.Response:
    return _page(request, "refused", 403, why=_NO_LINK)


async def _without_slash(request: web.Request) -> web.Response:
    return see_other(request, f"judge/{request.match_info['secret']}")


def _points_shown(card: Card) -> list[str]:
    return ["" if card.is_about_a_copy else points(level.value) for level in card.levels]


# The two functions below name everything that a judge is sent about a tournament.


def _all_cards(panel: Panel, judge: str) -> dict[str, Any]:
    declared = panel.sheet.declarations.get(judge)
    return {
        "questions": QUESTIONS,
        "declared": declared and {name: getattr(declared, name) for name in QUESTIONS},
        "longest_comment": MAX_COMMENT,
        "cards": [_card(panel, judge, *pair) for pair in panel.open_cards(judge).items()],
    }


def _card(panel: Panel, judge: str, card_id: str, card: Card) -> dict[str, Any]:
    own = panel.verdict(judge, card)
    values = [level.value for level in card.levels]
    return {
        "id": card_id,
        "label": label_of(card_id),
        "title": card.title,
        "request": card.request,
        "dispute": card.dispute,
        "passages": [passage._asdict() for passage in card.passages],
        "key": card.key,
        "levels": [
            {"points": shown, "text": level.text}
            for shown, level in zip(_points_shown(card), card.levels, strict=True)
        ],
        # A rescore may have changed the levels since the verdict, so the nearest one is shown.
        "level": own and min(range(len(values)), key=lambda n: abs(values[n] - own.value)),
        "comment": own.comment if own else "",
    }
