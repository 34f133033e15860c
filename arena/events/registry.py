"""Finds the installed events through the entry point `arena.events`.

The shipped events are declared in pyproject.toml, in the same way as those of any other package.
An event that cannot be used, because it fails to load or two packages claim its name, is left out.
Everything else keeps working, and a pack or a log that needs that event is told what is wrong.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from arena.errors import ArenaError
from arena.events.faults import EventError
from arena.events.interface import Event
from arena.events.roll_call import ROLL_CALL
from arena.events.sittings import SITTINGS

# An event's name is also a table and a file in a pack, where these mean something else.
RESERVED_NAMES = (
    ROLL_CALL, SITTINGS, "pack", "name", "description", "extends", "own_questions", "exhibition",
    "events",
)  # fmt: skip


def _load(point: EntryPoint) -> Event[Any, Any]:
    if point.name in RESERVED_NAMES or not re.fullmatch(r"[a-z][a-z0-9_]{0,23}", point.name):
        raise ValueError(
            "a name is up to 24 small letters, digits and underscores, begins with a letter, and "
            f"is none of {', '.join(RESERVED_NAMES)}"
        )
    kind = point.load()
    if not (isinstance(kind, type) and issubclass(kind, Event)):
        raise TypeError(f"{point.value} is not a subclass of Event")
    for attribute in ("name", "title", "section_type", "deal_type"):
        if not hasattr(kind, attribute):
            raise TypeError(f"{point.value} does not set `{attribute}`")
    if kind.name != point.name:
        raise ValueError(f"its class has the name {kind.name!r}, and the two must be the same")
    return kind()


def _discover() -> tuple[dict[str, Event[Any, Any]], dict[str, str]]:
    """The usable events in the order in which results show them, and why the others are not."""
    declared: dict[str, list[EntryPoint]] = defaultdict(list)
    for point in entry_points(group="arena.events"):
        declared[point.name].append(point)
    if not declared:
        raise ArenaError("No event is installed. Install The Claw Games again with pip.")
    events, faults = [], {}
    for name, points in declared.items():
        packages = " and ".join(sorted(point.dist.name for point in points if point.dist))
        if len(points) > 1:
            faults[name.lower()] = (
                f"The packages {packages} each have an event named {name!r}. "
                "Rename one of the events, or uninstall its package."
            )
            continue
        try:
            events.append(_load(points[0]))
        except Exception as error:  # Another package's code can fail in any way.
            faults[name.lower()] = (
                f"The event {name!r} of the package {packages} cannot be loaded "
                f"({type(error).__name__}): {error}. Mend that package, and install it again."
            )
    events.sort(key=lambda event: (event.number, event.name))
    return {event.name: event for event in events}, faults


EVENTS, _FAULTS = _discover()


def check_usable(name: str) -> None:
    """Refuse an event that is installed but was left out, with the reason."""
    if name in _FAULTS and name not in EVENTS:
        raise EventError(_FAULTS[name])


def check_known(names: Iterable[str]) -> None:
    """A log may have been played with more events. Without them its totals would be wrong."""
    for name in names:
        check_usable(name)
        if name not in EVENTS:
            raise EventError(
                f"The tournament has an event, {name[:40]!r}, that this version of The Claw Games "
                "does not know. Install the package that adds it, or the version that played it."
            )


def short_title(name: str) -> str:
    """An event's name as a column's heading."""
    return name.replace("_", " ").title()


def event_named(name: str, two_sittings: bool) -> Event[Any, Any]:
    check_known([name])
    event = EVENTS[name]
    return event.in_two_sittings if two_sittings and event.in_two_sittings else event


def event_and_deal(deal: Mapping[str, Any], name: str) -> tuple[Event[Any, Any], Any]:
    """An event in the form in which a tournament's deal has it, and its part of that deal."""
    event = event_named(name, SITTINGS in deal)
    return event, event.deal_type.model_validate(deal[name])
