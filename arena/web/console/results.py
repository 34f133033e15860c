"""The console's tab for disputes and corrections.

The page's query names a tournament, an agent and an event, and then one of their marks. The forms
carry the same names, and call the functions that the terminal's commands call.
"""

from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web

from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.log.entries import Mark, Message
from arena.organiser import amending
from arena.organiser.closing import seal_if_due
from arena.organiser.records import ScoredJournal
from arena.scoring.agreement import low
from arena.scoring.scoresheet import ORGANISER
from arena.web.console.frame import Console, Form
from arena.web.frame import STORE, on_main_loop


def add_results(console: Console) -> None:
    service = console.service

    async def view(request: web.Request) -> dict[str, object]:
        finished = await on_main_loop(request, service.connection.finished())
        numbers = [str(n) for n in reversed(finished)]
        if not numbers:
            return {"numbers": []}
        number = _chosen(request, "tournament", numbers)
        journal = await ScoredJournal.load(request.app[STORE], int(number))
        return {"numbers": numbers, "number": number, **_marks_shown(request, journal)}

    async def amend(change: Callable[[ScoredJournal, Form], Awaitable[None]], form: Form) -> str:
        service.check_not_playing()  # folding a whole log would hold up the referee
        journal = await service.ended(form.get("tournament", ""))
        await change(journal, form)
        await seal_if_due(journal)
        return journal.results().changes[-1].line()

    console.page("results", "Results", "console/results.html", view)
    for name, change in {"dispute": _dispute, "correct": _correct, "void": _void}.items():
        console.action(f"results/{name}", partial(amend, change), then="results")


def _chosen(request: web.Request, name: str, choices: list[str]) -> str:
    """The first choice stands in for one that the tournament does not have."""
    wanted = request.query.get(name, "")
    return wanted if wanted in choices else "".join(choices[:1])


def _marks_shown(request: web.Request, journal: ScoredJournal) -> dict[str, object]:
    sheet = journal.sheet
    agent = _chosen(request, "agent", [player.handle for player in sheet.players])
    marks = [mark for mark in sheet.marks.values() if mark.agent == agent]
    events = list(dict.fromkeys(mark.event for mark in marks))
    event = _chosen(request, "event", events)
    counted = [sheet.count(mark) for mark in marks if mark.event == event]
    wanted = request.query.get("item"), request.query.get("part")
    picked = next((one for one in counted if (one.mark.item, one.mark.part) == wanted), None)
    evidence = (journal.entries[n - 1] for n in (picked.mark.evidence if picked else ()))
    return {
        "results": journal.results(),
        "players": sheet.players,
        "agent": agent,
        "events": {name: EVENTS[name].title if name in EVENTS else name for name in events},
        "event": event,
        "counted": counted,
        "picked": picked,
        "least": low(picked.mark) if picked else 0,
        "replies": [entry.text for entry in evidence if isinstance(entry, Message)],
    }


def _mark(journal: ScoredJournal, form: Form) -> Mark:
    agent, event, item, part = (
        form.get(name) or "?" for name in ("agent", "event", "item", "part")
    )
    return amending.marks_at(journal.sheet, agent, event, item, part)[0]


async def _dispute(journal: ScoredJournal, form: Form) -> None:
    await amending.dispute(journal, [_mark(journal, form)], ORGANISER, form.get("reason", ""))


async def _correct(journal: ScoredJournal, form: Form) -> None:
    try:
        value = float(form.get("value", ""))
    except ValueError:
        raise ArenaError("Give the mark's new value as a number, such as 1 or 0.5.") from None
    await amending.correct(journal, _mark(journal, form), value, form.get("reason", ""))


async def _void(journal: ScoredJournal, form: Form) -> None:
    mark = _mark(journal, form)
    await amending.void(journal, mark.event, mark.item, form.get("reason", ""))
