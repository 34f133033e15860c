"""The console's tab for the calendar: the dates to come, a form for more, and the dates past."""

from datetime import UTC, datetime, timedelta

from aiohttp import web

from arena.organiser.typed_input import booking, own_zone, parse_start
from arena.packs import BUILT_IN
from arena.web.console.frame import Console, Form
from arena.web.frame import on_main_loop

DATES_SHOWN = 4
PAST_DATES_SHOWN = 12


def add_calendar(console: Console) -> None:
    service, calendar = console.service, console.service.calendar

    async def state() -> dict[str, object]:
        await calendar.journal.catch_up()
        now = datetime.now(UTC)
        past = [(b, one) for b in calendar.bookings for one in b.settled.values()]
        past.sort(key=lambda pair: pair[1].date, reverse=True)
        entries = [(b, b.next, len(b.tournaments)) for b in calendar.bookings if b.next]
        # The template is filled in another thread, so all dates are worked out here.
        return {
            "overdue": date if (date := calendar.next) and date.start <= now else None,
            "dates": calendar.dates_after(now, DATES_SHOWN),
            "entries": sorted(entries, key=lambda entry: entry[1].start),
            "scheduled": calendar.scheduled,
            "past": [(b.entry.season, one) for b, one in past[:PAST_DATES_SHOWN]],
        }

    async def view(request: web.Request) -> dict[str, object]:
        return await on_main_loop(request, state()) | {
            "plan": service.plan,
            "packs": [pack for pack in BUILT_IN if pack != service.plan.pack],
            "zone": own_zone(),
            "example": datetime.now(UTC).date() + timedelta(days=7),
        }

    async def add(form: Form) -> str:
        now = datetime.now(UTC)
        plan, _ = parse_start(form.get("pack", ""), service.plan, now)
        plan = plan.model_copy(update={"hold_files": "hold" in form})
        return await service.book(booking(form.get("when", ""), plan, form, now))

    async def skip(form: Form) -> str:
        return await calendar.skip(form.get("entry", ""))

    async def remove(form: Form) -> str:
        return await calendar.remove(form.get("entry", ""))

    console.page("calendar", "Calendar", "console/calendar.html", view)
    console.action("calendar/add", add, then="calendar")
    console.action("calendar/unschedule", lambda _: calendar.unschedule(), then="calendar")
    console.action("calendar/skip", skip, then="calendar")
    console.action("calendar/remove", remove, then="calendar")
