"""`arena doctor`."""

from typing import Annotated

import typer

from arena.cli import context
from arena.cli.context import Platform, say, store_here
from arena.cli.playing import Speed, plan_of, play_watched
from arena.cli.settings import load_settings
from arena.cli.wiring import runner_if_possible, venue_for
from arena.errors import ArenaError
from arena.organiser.desk import Desk
from arena.organiser.opening import open_tournament
from arena.organiser.show import attendance_lines
from arena.organiser.tournament import clear_backlog
from arena.scoring import Sheet


def doctor(
    agents: Annotated[str, typer.Option(help="Only these, as a,b.", show_default=False)] = "",
    speed: Speed = 1.0,
    platform: Platform = None,
) -> None:
    """Check the token, the referee's rights and the sandbox, and hold a roll call."""
    plan, account = plan_of("classic", "", None, speed, agents), load_settings().referee(platform)

    async def check() -> None:
        async with store_here(create=True) as store, venue_for(store, account) as venue:
            say(f"✓ Token: the referee is {venue.me.handle} (id {venue.me.id}).")
            roster = (await Desk.load(store)).roster(account.platform)
            for room in dict.fromkeys((venue.room, *(a.room for a in roster if a.room))):
                info = await venue.room_info(room)
                say(f"{'!' if info.problems else '✓'} Room: {info.title} ({info.id}).")
                for problem in info.problems:
                    say(f"  {problem}")
                if info.why_no_fresh_room:
                    say(f"  Only for the pack masters: {info.why_no_fresh_room}")
            if await runner_if_possible():
                say("✓ Sandbox: built.")
            await clear_backlog(venue)
            number = await open_tournament(venue, plan, roster, "roll_call")
            results = await play_watched(venue, number, None)
            say("\n".join(attendance_lines(Sheet(await store.read(number)))))
        if results.absent:
            raise ArenaError(
                f"{', '.join(results.absent)} did not pass the roll call. Fix what is named "
                "above, and run `arena doctor` again."
            )
        say("All set: `arena run` plays a tournament.")

    context.run(check())
