"""A quick way to read messages, which are most of a long log, for those who only show them."""

from functools import cache
from typing import Annotated

from pydantic import AwareDatetime, Field, FiniteFloat, TypeAdapter, ValidationError
from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12

from adapters import chat
from arena.log.codec import BadEntryError, decode
from arena.log.entries import Entry, Message

_VERSION = Message.model_fields["version"].default


class Signature(TypedDict):
    id: str
    handle: str
    name: str


class Skimmed(TypedDict):
    """The fields that show a message. The others are not even checked."""

    n: int
    at: AwareDatetime
    t: FiniteFloat
    version: Annotated[int, Field(ge=_VERSION, le=_VERSION)]
    room: str
    id: str
    author: Signature
    text: str
    attachments: tuple[chat.Attachment, ...]


def skimmed(message: Message) -> Skimmed:
    author = message.author
    return Skimmed(
        n=message.n, at=message.at, t=message.t, version=message.version, room=message.room,
        id=message.id, author=Signature(id=author.id, handle=author.handle, name=author.name),
        text=message.text, attachments=message.attachments,
    )  # fmt: skip


def skim(messages: bytes, others: bytes) -> list[Entry | Skimmed] | None:
    """Entries in order, from messages joined by commas and other entries on a line each.

    None if they must be decoded one by one, to upgrade a message or to name a damaged entry.
    """
    try:
        said = _adapter().validate_json(b"[%b]" % messages)
        decoded = [decode(line) for line in others.splitlines()]
    except (ValidationError, BadEntryError):
        return None
    return sorted([*said, *decoded], key=_number)


def _number(entry: Entry | Skimmed) -> int:
    return entry["n"] if isinstance(entry, dict) else entry.n


@cache
def _adapter() -> TypeAdapter[list[Skimmed]]:
    return TypeAdapter(list[Skimmed], config={"cache_strings": "keys"})
