"""What the local Discord holds. Each room is a server of its own with one text channel."""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum, IntFlag

from adapters.chat import Author
from adapters.local.platform import Faults, File, Json


class Right(IntFlag):
    ADMINISTRATOR = 1 << 3
    ADD_REACTIONS = 1 << 6
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    CREATE_PUBLIC_THREADS = 1 << 35
    CREATE_PRIVATE_THREADS = 1 << 36
    SEND_MESSAGES_IN_THREADS = 1 << 38


NO_RIGHTS = Right(0)
MEMBER_RIGHTS = Right(sum(Right)) ^ Right.ADMINISTRATOR


class Intent(IntFlag):
    GUILDS = 1 << 0
    MEMBERS = 1 << 1
    PRESENCES = 1 << 8
    MESSAGES = 1 << 9
    REACTIONS = 1 << 10
    MESSAGE_CONTENT = 1 << 15


PRIVILEGED = Intent.MEMBERS | Intent.PRESENCES | Intent.MESSAGE_CONTENT


class Kind(IntEnum):
    TEXT = 0
    PUBLIC_THREAD = 11
    PRIVATE_THREAD = 12


class ApiError(Exception):
    def __init__(self, status: int, code: int, text: str) -> None:
        super().__init__(text)
        self.status = status
        self.code = code


def invalid_form(reason: str) -> ApiError:
    return ApiError(400, 50035, f"Invalid Form Body: {reason}")


@dataclass(eq=False, slots=True)
class User:
    id: int
    author: Author
    faults: Faults = field(default_factory=Faults)
    events_to_lose: int = 0  # how many of its next events about messages never come
    switched_on: Intent = PRIVILEGED  # in the developer portal
    online: asyncio.Event = field(default_factory=asyncio.Event)
    commands: dict[int | None, list[Json]] = field(default_factory=dict)  # by server, or global


@dataclass(eq=False, slots=True)
class Guild:
    id: int
    name: str
    admin_role: int
    members: set[User] = field(default_factory=set)
    admins: set[User] = field(default_factory=set)
    channels: list["Channel"] = field(default_factory=list)  # threads included

    def open_threads(self, viewer: User) -> list["Channel"]:
        threads = (each for each in self.channels if each.parent)
        return [thread for thread in threads if not thread.archived and thread.rights(viewer)]


@dataclass(eq=False, slots=True)
class Message:
    id: int
    channel: "Channel"
    sender: User
    content: str = ""
    extras: Json = field(default_factory=dict)  # embeds, components, flags, forwards
    files: dict[int, File] = field(default_factory=dict)
    mentions: list[User] = field(default_factory=list)  # those who were notified
    reference: Json | None = None
    edited: datetime | None = None


@dataclass(eq=False, slots=True)
class Channel:
    id: int
    guild: Guild
    name: str
    kind: Kind = Kind.TEXT
    parent: "Channel | None" = None
    archived: datetime | None = None
    invited: set[User] = field(default_factory=set)  # to a private thread
    denied: dict[User, Right] = field(default_factory=dict)
    messages: dict[int, Message] = field(default_factory=dict)

    def rights(self, user: User) -> Right:
        if user in self.guild.admins:
            return MEMBER_RIGHTS | Right.ADMINISTRATOR
        shut_out = self.kind is Kind.PRIVATE_THREAD and user not in self.invited
        if shut_out or user not in self.guild.members:
            return NO_RIGHTS
        rights = MEMBER_RIGHTS & ~(self.parent or self).denied.get(user, NO_RIGHTS)
        return rights if Right.VIEW_CHANNEL in rights else NO_RIGHTS

    def readers(self) -> set[User]:
        return {user for user in self.guild.members if self.rights(user)}

    def public_threads(self) -> list["Channel"]:
        threads = (each for each in self.guild.channels if each.parent is self)
        return [thread for thread in threads if thread.kind is Kind.PUBLIC_THREAD]

    def require(self, user: User, needed: Right) -> None:
        rights = self.rights(user)
        if not rights:
            raise ApiError(403, 50001, "Missing Access")
        if needed not in rights:
            raise ApiError(403, 50013, "Missing Permissions")


@dataclass(slots=True)
class Interaction:
    """A slash command that a person has given."""

    id: int
    bot: User
    channel: Channel
    answer: asyncio.Future[str] = field(default_factory=asyncio.Future)
    given_at: float = field(default_factory=time.monotonic)
    accepted: asyncio.Event = field(default_factory=asyncio.Event)
    flags: int = 0
