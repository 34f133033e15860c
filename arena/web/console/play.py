"""The console's first tab: what is going on, and the buttons that start and stop it."""

from datetime import UTC, datetime

from aiohttp import web

from arena.errors import ArenaError
from arena.events.registry import EVENTS
from arena.organiser.typed_input import parse_start
from arena.packs import BUILT_IN
from arena.web.console.frame import Console, Form
from arena.web.frame import on_main_loop


def add_play(console: Console) -> None:
    service = console.service

    async def state() -> dict[str, object]:
        await service.roster_log.journal.catch_up()
        current = service.current
        is_roll_call = service.roll_call_wanted or (current and not current.journal.opened.events)
        return {
            # What follows the status's first sentence is advice for the chat.
            "state": "The roll is being called."
            if is_roll_call
            else service.status().split(". ")[0],
            "playing": current and current.journal.tournament,
            "paused": current and "organiser" in current.referee.done.paused,
            "agents": service.agents,
            "waiting": len(service.applications.waiting),
            "notices": list(service.notices),
        }

    async def view(request: web.Request) -> dict[str, object]:
        return await on_main_loop(request, state()) | {
            "plan": service.plan,
            "packs": [pack for pack in BUILT_IN if pack != service.plan.pack],
            "events": EVENTS,
            "secret": console.site.secret,
        }

    async def start(form: Form) -> str:
        if not form.get("agents"):
            raise ArenaError("Tick at least one agent.")
        usual = service.plan.model_copy(update={"events": ()})  # no tick means every event
        words = " ".join(f"{name}={form[name]}" for name in ("pack", "events") if form.get(name))
        plan, now = parse_start(words, usual, datetime.now(UTC))
        chosen = {"agents": tuple(form["agents"].split(",")), "hold_files": "hold" in form}
        return await service.start(plan.model_copy(update=chosen), now)

    async def pause(_: Form) -> str:
        await service.pause()
        return "Paused. The clock stands still until you resume."

    async def abort(form: Form) -> str:
        """An old page must not end a later tournament, or cancel the next one."""
        if not service.current or str(service.current.journal.tournament) != form.get("number"):
            raise ArenaError("That tournament is over already, so nothing was aborted.")
        return await service.abort("The organiser", form.get("reason", ""))

    console.page("", "Play", "console/play.html", view)
    console.action("start", start, then="")
    console.action("pause", pause, then="")
    console.action("resume", lambda _: service.resume(), then="")
    console.action("abort", abort, then="")
