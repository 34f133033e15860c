"""Says where an event's own code has failed, so that the fault concerns its tournament alone."""

import inspect
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.events.interface import Event, MisuseError


class EventError(ArenaError):
    """An event is missing or its code has failed, which concerns only tournaments that have it."""


@contextmanager
def faults_of(event: Event[Any, Any]) -> Iterator[None]:
    """Turns an exception in an event's own code into an error that says where it was raised."""
    try:
        yield
    except ArenaError:
        raise
    except Exception as error:  # Another package's code can fail in any way.
        raise EventError(
            f"The event {event.name!r} has a fault in its code: {located(error, event)}. "
            "Mend its package, and install it again."
        ) from error


def located(error: Exception, event: Event[Any, Any]) -> str:
    """The kind of an error, where it was raised, and which line of the event led there.

    The text of any error but a `MisuseError` is left out, because it could quote a key into a room.
    """
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == inspect.getfile(type(event))]
    places = (f"{Path(one.filename).name}, line {one.lineno}" for one in (frames[-1], *own[-1:]))
    where = f"{type(error).__name__} in {', called from '.join(dict.fromkeys(places))}"
    return f"{where} ({error})" if isinstance(error, MisuseError) else where
