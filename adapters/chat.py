"""Group chat as one small typed interface.

Ids are strings. A handle is lower case with its "@", or empty for an account that has none.
Text is plain, except that code arrives between Markdown fences or backticks whatever the
platform did with it, and mentions read "@handle" in both directions.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

MAX_ATTACHMENT_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class Author:
    id: str
    handle: str
    name: str
    is_bot: bool


@dataclass(frozen=True, slots=True)
class Attachment:
    """`text` is None for a file that is a person's, not text, or over MAX_ATTACHMENT_BYTES."""

    name: str
    size: int
    text: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class _Update:
    key: str  # the same whenever this update is delivered again, and no other update's
    room: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Message(_Update):
    id: str
    author: Author
    text: str
    reply_to: str | None = None
    thread: str | None = None  # the id of the message on which its thread was opened
    topic: str | None = None  # the room id of the topic or thread of `room` in which it stands
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit(Message):
    """The whole message as it now stands."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Deletion(_Update):
    id: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Reaction(_Update):
    id: str
    author: Author
    emoji: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Membership(_Update):
    """Someone joined or left, or the rights of this bot changed."""

    member: Author
    present: bool
    admin: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class RoomMoved(_Update):
    to: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Command(_Update):
    """A person's command to this bot. What a bot writes is only ever a Message."""

    id: str
    author: Author
    name: str
    argument: str
    by_admin: bool | None = None  # None if the platform must be asked, which `Chat.by_admin` does
    text: str = ""  # as the others in the room read it; empty if they cannot see it
    private: bool = False  # only its author will see the answer


Update = Message | Edit | Deletion | Reaction | Membership | RoomMoved | Command


@dataclass(frozen=True, slots=True)
class Batch:
    updates: tuple[Update, ...]
    cursor: str
    after_loss: bool = False  # updates before these are missing, and cannot be fetched again


@dataclass(frozen=True, slots=True)
class RoomInfo:
    id: str  # differs from the id asked for when the room has moved
    title: str
    problems: tuple[str, ...] = ()  # rights or settings that this bot lacks, each with its fix
    why_no_fresh_room: str = ""  # what would make `make_room` fail here, with its fix


@dataclass(frozen=True, slots=True)
class FreshRoom:
    id: str
    parent: str  # the group or channel that holds it


@dataclass(frozen=True, slots=True)
class Limits:
    max_chars: int  # UTF-16 units that always fit in one message
    gap: float  # seconds between sends to one room that stay under the platform's rate limit


class ChatError(Exception):
    """Its text names the cause and the fix, and never holds a token."""


class RefusedError(ChatError):
    """Trying again will not help: a wrong token, a missing room or right, a second poller."""


class SecondPollerError(RefusedError):
    """Another program is taking this bot's updates, so some may never arrive here."""


class UnavailableError(ChatError):
    """Nothing happened. Try again, after `retry_after` real seconds if the platform said so."""

    def __init__(self, text: str, retry_after: float | None = None) -> None:
        super().__init__(text)
        self.retry_after = retry_after


class InDoubtError(ChatError):
    """The send may or may not have landed."""


class RoomMovedError(ChatError):
    """Nothing was sent, because the room has a new id."""

    def __init__(self, to: str) -> None:
        super().__init__(f"The room has moved to {to}. Use that id from now on.")
        self.to = to


class Chat(Protocol):
    """One bot account on one platform. Methods raise ChatError and nothing else."""

    platform: str
    limits: Limits

    async def open(self) -> Author:
        """Sign in and return this bot's account, without taking any update."""

    async def close(self) -> None:
        """Safe at any time, also after a failed `open`."""

    async def pull(self, cursor: str | None, rooms: Collection[str], *, wait: bool) -> Batch:
        """Return what happened after `cursor`, in order, but never this bot's own messages.

        Passing a cursor is the only thing that confirms the updates before it. With `wait` the
        call holds for a few seconds until there is something. Without it, an empty batch means
        that the caller has caught up. `rooms` are those whose gaps must be filled from history,
        where the platform has one; updates from other rooms may come too. Raises
        UnavailableError while the connection is down.
        """

    async def send(
        self,
        room: str,
        text: str,
        *,
        nonce: str,
        mentions: Sequence[Author] = (),
        reply_to: str | None = None,
        in_doubt_since: datetime | None = None,
    ) -> str:
        """Make one attempt to post `text` as it stands, and return the message's id.

        Only `mentions` may be notified. `nonce` has at most 25 characters. With it, and with the
        time of the first attempt in `in_doubt_since`, a platform that can avoids a second copy.
        """

    async def send_file(self, room: str, name: str, content: bytes, *, nonce: str) -> str: ...

    async def edit(self, room: str, message: str, text: str) -> None: ...

    async def room(self, room: str) -> RoomInfo: ...

    async def make_room(self, beside: str, name: str, *, private: bool = False) -> FreshRoom:
        """Make a topic or thread in the group or channel of `beside`.

        A platform that can list its rooms returns one of that name if it has made one already.
        A `private` room is seen only by those who are mentioned in it. Not every platform has them.
        """

    async def find(self, handle: str, room: str) -> Author | None:
        """Look up an account in any form that `parse_handle` returns."""

    async def offer_commands(self, commands: Mapping[str, str], room: str) -> None:
        """Publish names and descriptions. Each command takes one optional line of text."""

    async def by_admin(self, command: Command) -> bool:
        """Whether the command's author is an admin of its room."""

    def command_form(self, name: str) -> str:
        """What a person types to give a command to this bot and to no other in the room."""

    async def answer(self, command: Command, text: str) -> None:
        """Reply to a command, out of the agents' sight where the platform allows."""

    def invite_link(self, bot: Author, word: str = "arena") -> str:
        """The address at which a person adds a bot to a group.

        Where the platform can, the bot is then given the command `start` there, with `word`.
        """

    def private_link(self, word: str) -> str:
        """The address at which a person gives this bot the command `start` with `word`, in private.

        It is empty on a platform where every command is private.
        """
