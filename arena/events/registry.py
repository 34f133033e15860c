"""Every event, in the order in which results show them."""

from collections.abc import Mapping
from typing import Any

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


def event_named(name: str, two_sittings: bool) -> Event[Any, Any]:
    event = EVENTS[name]
    return event.in_two_sittings if two_sittings and event.in_two_sittings else event


def event_and_deal(deal: Mapping[str, Any], name: str) -> tuple[Event[Any, Any], Any]:
    """An event in the form in which a tournament's deal has it, and its part of that deal."""
    event = event_named(name, SITTINGS in deal)
    return event, event.deal_type.model_validate(deal[name])
