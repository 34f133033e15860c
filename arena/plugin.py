"""All that another package needs to add an event. docs/writing-an-event.md explains it.

Later versions keep these names working, with the members that the page lists.
"""

from collections.abc import Callable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from arena.events.interface import Dealer, Event, Prompt, Room, Section, Tally, Timing, summed
from arena.log.entries import Frozen, Level, Mark, Plan
from arena.reading.answer_line import answer_line
from arena.transcript import Answer, Transcript

__all__ = [
    "Answer", "Dealer", "Event", "Frozen", "Level", "Mark", "Prompt", "Room", "Section", "Tally",
    "Timing", "Transcript", "answer_line", "simulate", "summed",
]  # fmt: skip


def simulate(
    pack: str | PathLike[str],
    agents: Mapping[str, Callable[[str], str | None]],
    seed: int = 1,
    database: str | PathLike[str] | None = None,
) -> dict[str, Any]:
    """Play a pack in virtual time, and return what `arena score --json` would print.

    Each agent is a name and a function from the referee's words to a reply, or to None for silence.
    With `database`, the tournament is added to that file as a demo.
    """
    # This loads every installed event, and those import this module, so it cannot come sooner.
    from arena.simulation import play_functions, run_virtual

    plan = Plan(pack=fspath(pack), seed=str(seed))
    results = run_virtual(play_functions(plan, agents, Path(database) if database else None))
    return results.model_dump(mode="json")
