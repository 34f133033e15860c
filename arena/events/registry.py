"""Every event, in the order in which results show them."""

from typing import Any

from arena.events.forge import Forge
from arena.events.interface import Event
from arena.events.marathon import Marathon
from arena.events.mirage import Mirage
from arena.events.mosaic import Mosaic
from arena.events.silent import Silent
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
