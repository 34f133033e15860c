"""What the latest roll calls showed of each agent, for the console and for owners' pages."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from arena.log.entries import Attendance, Closed, Cue, Delivery, Mark, Message, Noted, Opened, Ran
from arena.log.store import Store

_NOT_NEEDED = (Opened, Cue, Delivery, Closed, Ran, Message, Mark)


@dataclass(frozen=True)
class Finding:
    """It holds nothing about any other agent."""

    at: datetime
    attendance: Attendance
    diagnosis: tuple[str, ...]  # one paragraph for each warning, with its fix


async def latest_findings(store: Store, handles: Collection[str]) -> dict[str, Finding]:
    found: dict[str, Finding] = {}
    for number, opened in reversed((await store.openings()).items()):
        wanted = {agent.handle for agent in opened.agents if agent.handle in handles} - set(found)
        if not wanted or opened.purpose not in ("tournament", "roll_call"):
            continue
        entries = await store.read(number, without=_NOT_NEEDED)
        notes = [one for one in entries if isinstance(one, Noted) and one.topic == "roll_call"]
        for one in entries:
            if isinstance(one, Attendance) and one.agent in wanted:
                diagnosis = tuple(note.text for note in notes if note.agent == one.agent)
                found[one.agent] = Finding(one.at, one, diagnosis)
    return found
