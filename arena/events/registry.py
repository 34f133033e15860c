"""Every event, in the order in which results show them."""

from typing import Any

from arena.events.interface import Event
from arena.events.syllogism import Syllogism

_ALL: tuple[Event[Any, Any], ...] = (
    Syllogism(),
)  # fmt: skip

EVENTS = {event.name: event for event in _ALL}
