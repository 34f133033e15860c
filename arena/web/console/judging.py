"""The console's tab for judging: the three judges' links, and how far each tournament has got."""

from aiohttp import web

from arena.organiser.judges import Judges, close_judging, judge_link
from arena.organiser.records import find
from arena.organiser.typed_input import parse_numbers
from arena.scoring import JUDGES
from arena.web.console.frame import Console, Form
from arena.web.forms import Outcome


def add_judging(console: Console, judges: Judges) -> None:
    """`judges` belongs to the site's thread, so the actions do not use it."""
    service = console.service

    async def view(_: web.Request) -> dict[str, object]:
        appointed = await judges.appointed()
        return {
            "seats": {judge: appointed.get(judge) for judge in JUDGES},
            "panels": await judges.waiting(),
        }

    async def new_link(form: Form) -> Outcome:
        own, judge, name = (
            Judges(service.connection.store),
            form.get("judge", ""),
            form.get("name", ""),
        )
        old = (await own.appointed()).get(judge)
        # Under another name it is another person, so the old one can no longer fetch a link.
        account = old.account if old and old.name == name else ""
        secret = await own.new_season_link(judge, name, account)
        text = (
            f"This is the link of judge {judge}. Send it privately now, as it is shown only once. "
            "Any earlier link of this judge has stopped working."
        )
        return Outcome(text, judge_link(console.site.root, secret))

    async def close(form: Form) -> str:
        number = parse_numbers(form.get("tournament", ""), "Load the page again.")[0]
        return await close_judging(await find(service.connection.store, number))

    console.page("judging", "Judging", "console/judging.html", view)
    console.action("judging/link", new_link, then="judging")
    console.action("judging/close", close, then="judging")
