"""What came from the chat."""

import re
from dataclasses import astuple
from typing import Any, Literal

from adapters import chat
from arena.log.entries.base import Entry

# OmegaClaw tells its owner to sign in by sending it this, and an owner may do so in the room.
_SIGN_IN = re.compile(r"\s*/?auth(?:@\w+)?\s+\S+\s*", re.IGNORECASE)


class Heard(Entry):
    key: str  # the store drops a second entry with the same key
    room: str


class Message(Heard):
    """One version of a message. `edit` is true for every version after the first."""

    kind: Literal["message"] = "message"
    id: str
    author: chat.Author
    text: str
    edit: bool = False
    reply_to: str | None = None
    thread: str | None = None
    attachments: tuple[chat.Attachment, ...] = ()


class Deletion(Heard):
    kind: Literal["deletion"] = "deletion"
    id: str


class Reaction(Heard):
    kind: Literal["reaction"] = "reaction"
    id: str
    author: chat.Author
    emoji: str


class Membership(Heard):
    kind: Literal["membership"] = "membership"
    member: chat.Author
    present: bool
    admin: bool


class RoomMoved(Heard):
    kind: Literal["room_moved"] = "room_moved"
    to: str


class Command(Heard):
    kind: Literal["command"] = "command"
    id: str
    author: chat.Author
    name: str
    argument: str
    by_admin: bool | None  # None where the platform does not say so with the command


_KINDS: dict[type, type[Heard]] = {
    chat.Message: Message,
    chat.Edit: Message,
    chat.Deletion: Deletion,
    chat.Reaction: Reaction,
    chat.Membership: Membership,
    chat.RoomMoved: RoomMoved,
    chat.Command: Command,
}


def from_update(update: chat.Update) -> Heard:
    kind = _KINDS[type(update)]
    fields = {name: getattr(update, name) for name in kind.model_fields if hasattr(update, name)}
    if isinstance(update, chat.Edit):
        fields["edit"] = True
    if kind is Command and fields["name"] == "auth":
        fields["argument"] = "[secret]"
    if kind is Message and not fields["author"].is_bot and _SIGN_IN.fullmatch(fields["text"]):
        fields["text"] = "auth [secret]"
    return kind(**{name: _storable(value) for name, value in fields.items()})


def _storable(value: Any) -> Any:
    """A cut through an emoji leaves half a surrogate pair, which UTF-8 cannot hold."""
    if isinstance(value, str):
        return value.encode("utf-8", "replace").decode()
    if isinstance(value, chat.Author | chat.Attachment):
        return type(value)(*map(_storable, astuple(value)))
    return tuple(map(_storable, value)) if isinstance(value, tuple) else value
