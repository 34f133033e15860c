"""An agent's marks in an event, as today's code reads the transcript."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.events.copies import copy_flags
from arena.events.interface import Event
from arena.log.entries import Frozen, Mark, MarkId
from arena.transcript import Transcript

_SUBSTANCE = ("value", "out_of", "reason", "key", "evidence", "sure", "judged")


def mark_agent(
    event: Event[Any, Any], deal: Frozen, transcript: Transcript, agent: str, own_questions: bool
) -> list[Mark]:
    marks = list(event.marks(deal, transcript, agent))
    if not own_questions:
        marks += copy_flags(event.name, transcript, agent, marks[:])
    common = {"event": event.name, "agent": agent, "scorer": event.scorer}
    return [
        mark.model_copy(
            update={**common, "value": None if mark.value is None else round(float(mark.value), 4)}
        )
        for mark in marks
    ]


def changed(marks: Iterable[Mark], logged: Mapping[MarkId, Mark]) -> list[Mark]:
    """Those that say something other than the logged mark with the same id."""
    return [
        mark
        for mark in marks
        if (old := logged.get(mark.id)) is None
        or any(getattr(mark, name) != getattr(old, name) for name in _SUBSTANCE)
    ]
