"""Every event, in the order in which results show them."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.errors import ArenaError
from arena.events.forge import Forge
from arena.events.interface import Event
from arena.events.marathon import Marathon
from arena.events.mirage import Mirage
from arena.events.mosaic import Mosaic
from arena.events.silent import Silent
from arena.events.sittings import SITTINGS
from arena.events.syllogism import Syllogism

_ALL: tuple[Event[Any, Any], ...] = (
    Syllogism(),
    Mirage(),
    Marathon(),
    Mosaic(),
    Forge(),
    Silent(),
)

EVENTS = {event.name: event for event in _ALL}


def check_known(names: Iterable[str]) -> None:
    """A log may come from a version that has more events. Its totals here would be wrong."""
    if unknown := [name for name in names if name not in EVENTS]:
        raise ArenaError(
            f"The tournament has an event, {unknown[0][:40]!r}, that this version of The Claw "
            "Games does not know. Open it with the version that played it, or a newer one."
        )


def event_named(name: str, two_sittings: bool) -> Event[Any, Any]:
    check_known([name])
    event = EVENTS[name]
    return event.in_two_sittings if two_sittings and event.in_two_sittings else event


def event_and_deal(deal: Mapping[str, Any], name: str) -> tuple[Event[Any, Any], Any]:
    """An event in the form in which a tournament's deal has it, and its part of that deal."""
    event = event_named(name, SITTINGS in deal)
    return event, event.deal_type.model_validate(deal[name])
