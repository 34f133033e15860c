"""`arena doctor`."""

from typing import Annotated

import typer

from arena.cli import context
from arena.cli.context import Platform, print_line, store_here
from arena.cli.playing import Speed, plan_of, play_watched
from arena.cli.settings import load_settings
from arena.cli.wiring import connection_for, runner_if_possible
from arena.errors import ArenaError
from arena.organiser.announcements import attendance_lines
from arena.organiser.opening import open_tournament
from arena.organiser.roster import RosterLog
from arena.organiser.tournament import clear_backlog
from arena.scoring import Scoresheet


def doctor(
    agents: Annotated[str, typer.Option(help="Only these, as a,b.", show_default=False)] = "",
    speed: Speed = 1.0,
    platform: Platform = None,
) -> None:
    """Check the token, the referee's rights and the sandbox, and hold a roll call."""
    plan, account = plan_of("classic", "", None, speed, agents), load_settings().referee(platform)

    async def check() -> None:
        async with store_here(create=True) as store, connection_for(store, account) as connection:
            print_line(f"✓ Token: the referee is {connection.me.handle} (id {connection.me.id}).")
            roster = (await RosterLog.load(store)).agents(account.platform)
            for room in dict.fromkeys((connection.room, *(a.room for a in roster if a.room))):
                info = await connection.room_info(room)
                print_line(f"{'!' if info.problems else '✓'} Room: {info.title} ({info.id}).")
                for problem in info.problems:
                    print_line(f"  {problem}")
                if info.why_no_fresh_room:
                    print_line(f"  Only for the pack masters: {info.why_no_fresh_room}")
            if await runner_if_possible():
                print_line("✓ Sandbox: built.")
            await clear_backlog(connection)
            number = await open_tournament(connection, plan, roster, "roll_call")
            results = await play_watched(connection, number, None)
            print_line("\n".join(attendance_lines(Scoresheet(await store.read(number)))))
        if results.absent:
            raise ArenaError(
                f"{', '.join(results.absent)} did not pass the roll call. Fix what is named "
                "above, and run `arena doctor` again."
            )
        print_line("All set: `arena run` plays a tournament.")

    context.run(check())
