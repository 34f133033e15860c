"""Entries to JSON and back. An entry of an older version is upgraded as it is read."""

import json
from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from arena.errors import ArenaError
from arena.log import entries
from arena.log.entries import FORMAT, Entry, Opened

# For each kind and version, the function that turns its fields into those of the next version.
UPGRADES: dict[tuple[str, int], Callable[[dict[str, Any]], dict[str, Any]]] = {}

_KINDS: dict[str, type[Entry]] = {
    one.model_fields["kind"].default: one
    for one in vars(entries).values()
    if isinstance(one, type) and issubclass(one, Entry)
    if not one.model_fields["kind"].is_required()
}
_VERSIONS = {kind: one.model_fields["version"].default for kind, one in _KINDS.items()}
_TOO_NEW = "it was written by a newer version of The Claw Games. Upgrade to read it"


class BadEntryError(ArenaError):
    pass


def encode(entry: Entry) -> str:
    return entry.model_dump_json()


def decode(line: str | bytes) -> Entry:
    try:
        entry = _validate()(line)
    except ValidationError:
        entry = _upgraded(line)
    if entry.version != _VERSIONS[entry.kind]:
        entry = _upgraded(line)
    if type(entry) is Opened and entry.format > FORMAT:
        raise BadEntryError(_TOO_NEW)
    return entry


@cache
def _validate() -> Callable[[str | bytes], Entry]:
    """A function that reads any kind of entry. It is slow to build, so it is built on first use."""
    any_entry: Any = reduce(or_, _KINDS.values())  # the union of all the kinds
    # The adapter's own `validate_json` takes a fifth longer on a long log.
    return TypeAdapter(Annotated[any_entry, Field(discriminator="kind")]).validator.validate_json


def _upgraded(line: str | bytes) -> Entry:
    """Read an entry of an older version, or say what is wrong with the line."""
    try:
        fields = json.loads(line)
        kind, version = str(fields["kind"]), int(fields.get("version", 1))
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        raise BadEntryError("it is not a log entry") from None
    if kind not in _VERSIONS:
        raise BadEntryError(f"its kind {kind[:40]!r} is unknown; perhaps {_TOO_NEW}")
    if version > _VERSIONS[kind]:
        raise BadEntryError(_TOO_NEW)
    while upgrade := UPGRADES.get((kind, version)):
        version += 1
        fields = {**upgrade(fields), "version": version}
    try:
        return _validate()(json.dumps(fields))
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(part) for part in first["loc"][1:])
        raise BadEntryError(f"its field {field!r} is wrong ({first['msg']})") from None
