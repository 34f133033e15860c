"""A call's parameters, a bot's queue of updates, and users, groups and messages as JSON."""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import Any, Literal, NamedTuple

from aiohttp import web

from adapters.chat import Author
from adapters.local.platform import Faults, File, Json, uploaded


class ApiError(Exception):
    def __init__(self, code: int, description: str, **parameters: float) -> None:
        super().__init__(description)
        self.code = code
        self.body: Json = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def bad_request(reason: str, **parameters: float) -> ApiError:
    return ApiError(400, f"Bad Request: {reason}", **parameters)


class Params:
    """Forms carry every value as text and JSON does not, so a method says what it expects."""

    def __init__(self, values: Json) -> None:
        self._values = values

    @classmethod
    async def read(cls, request: web.Request) -> "Params":
        values: Json = dict(request.query)
        try:
            if request.content_type == "application/json":
                values |= dict(json.loads(await request.read() or b"{}"))
            else:
                for name, value in (await request.post()).items():
                    values[name] = uploaded(value) if isinstance(value, web.FileField) else value
        except web.HTTPRequestEntityTooLarge:
            raise ApiError(413, "Request Entity Too Large") from None
        except (ValueError, TypeError, RecursionError):
            raise bad_request("can't parse the request's body") from None
        return cls(values)

    def text(self, name: str) -> str:
        value = self._values.get(name)
        return "" if value is None else str(value)

    def number(self, name: str) -> int:
        """Like Telegram, takes anything that is not a number as absent."""
        try:
            return int(float(self.text(name)))
        except (ValueError, OverflowError):
            return 0

    def flag(self, name: str) -> bool:
        return self.text(name).lower() in ("true", "yes", "1")

    def nested(self, name: str, kind: type) -> Any:
        """A list or an object, or None if it was left out."""
        value = self._values.get(name)
        if value in (None, ""):
            return None
        try:
            value = json.loads(value) if isinstance(value, str) else value
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, kind):
            raise bad_request(f"can't parse {name.replace('_', ' ')} JSON object")
        return value

    def upload(self, name: str) -> File | None:
        value = self._values.get(name)
        if isinstance(value, str):
            value = self._values.get(value.removeprefix("attach://"))
        return value if isinstance(value, File) else None


_ON_REQUEST = ("chat_member", "message_reaction")  # kinds of update that a bot must ask for
_KEPT = 100_000
_LATE_SECONDS = 2.0
_REPEAT_SECONDS = 3.0  # Telegram holds a poll this long if it repeats an offset this soon


class _Queued(NamedTuple):
    update: Json
    due: float
    repeats: bool


class Inbox:
    """One bot's updates, which wait until a poll's offset confirms them."""

    def __init__(self, speed: float, first_id: int) -> None:
        self.next_id = first_id
        self.allowed: list[str] = []
        self.webhook = ""
        self.online = asyncio.Event()
        self.faults = Faults()
        self._speed = speed
        self._queue: deque[_Queued] = deque(maxlen=_KEPT)
        self._repeats: list[Json] = []
        self._wake = asyncio.Event()
        self._last_offset: int | None = None
        self._last_poll = 0.0

    def __len__(self) -> int:
        return len(self._queue)

    def put(self, kind: str, payload: Json) -> None:
        if kind not in self.allowed and (self.allowed or kind in _ON_REQUEST):
            return
        late = self.faults.strikes("late")
        due = time.monotonic() + (_LATE_SECONDS / self._speed if late else 0)
        update = {"update_id": self.next_id, kind: payload}
        self._queue.append(_Queued(update, due, self.faults.strikes("repeat")))
        self.next_id += 1
        self._wake.set()

    def clear(self) -> None:
        self._queue.clear()

    async def poll(self, offset: int, limit: int, seconds: float) -> list[Json]:
        """The newest poll wins, as on Telegram, so a dead poller never blocks its successor."""
        if self.webhook:
            raise ApiError(
                409,
                "Conflict: can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
            )
        self._wake.set()
        wake = self._wake = asyncio.Event()
        self.online.set()
        self._confirm(offset)
        now, least = time.monotonic(), _REPEAT_SECONDS / self._speed
        if offset == self._last_offset and now < self._last_poll + least:
            seconds = max(seconds, least)
        self._last_offset, self._last_poll = offset, now
        deadline = now + seconds
        while not (ready := self._ready(limit)) and time.monotonic() < deadline:
            await self._sleep(wake, min(deadline, self._queue[0].due) if self._queue else deadline)
            if wake is not self._wake:
                raise ApiError(
                    409,
                    "Conflict: terminated by other getUpdates request; "
                    "make sure that only one bot instance is running",
                )
        return ready

    async def _sleep(self, wake: asyncio.Event, until: float) -> None:
        wake.clear()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(until - time.monotonic()):
                    await wake.wait()
        except asyncio.CancelledError:  # the poller hung up
            if wake is self._wake:
                self.online.clear()
            raise

    def _confirm(self, offset: int) -> None:
        if offset < 0:  # counts from the end
            offset = self.next_id + offset
        if offset > self.next_id:  # left over from an earlier numbering
            return
        while self._queue and self._queue[0].update["update_id"] < offset:
            confirmed = self._queue.popleft()
            if confirmed.repeats:
                self._repeats.append(confirmed.update)

    def _ready(self, limit: int) -> list[Json]:
        """A late update holds back those behind it: Telegram keeps their order."""
        now = time.monotonic()
        repeats, self._repeats = self._repeats[:limit], self._repeats[limit:]
        due = takewhile(lambda queued: queued.due <= now, self._queue)
        return repeats + [queued.update for queued in islice(due, limit - len(repeats))]


Status = Literal["administrator", "member", "restricted", "left", "kicked"]

_ANONYMOUS = {
    "id": 1087968824,
    "is_bot": True,
    "first_name": "Group",
    "username": "GroupAnonymousBot",
}
_ADMIN_RIGHTS = (
    "be_edited delete_messages manage_video_chats restrict_members promote_members change_info "
    "invite_users post_stories edit_stories delete_stories"
)
_MEMBER_RIGHTS = (
    "change_info invite_users pin_messages manage_topics edit_tag react_to_messages "
    "add_web_page_previews send_messages send_polls send_other_messages send_audios "
    "send_documents send_photos send_videos send_video_notes send_voice_notes"
)


@dataclass(eq=False)
class User:
    author: Author
    username: str  # the handle in its own letter case, without the @

    @property
    def id(self) -> int:
        return int(self.author.id)

    def json(self) -> Json:
        shown: Json = {"id": self.id, "is_bot": self.author.is_bot, "first_name": self.author.name}
        return shown | {"username": self.username} if self.username else shown


@dataclass(eq=False)
class Bot(User):
    inbox: Inbox
    bot_to_bot: bool
    privacy: bool
    commands: dict[str, list[Json]] = field(default_factory=dict)  # by scope and language


@dataclass(eq=False, kw_only=True)
class Group:
    id: int
    title: str
    last_message_id: int
    forum: bool = False
    private: bool = False  # a person's chat with bots, whose id is the person's own
    moved_to: "Group | None" = None
    statuses: dict[User, Status] = field(default_factory=dict)
    may_not_manage_topics: set[User] = field(default_factory=set)  # among the admins
    anonymous: set[User] = field(default_factory=set)
    messages: dict[int, "Message"] = field(default_factory=dict)
    last_bot: Bot | None = None
    recent_sends: dict[Bot, deque[float]] = field(default_factory=dict)

    def has(self, user: User) -> bool:
        return self.statuses.get(user, "left") not in ("left", "kicked")

    def is_admin(self, user: User) -> bool:
        return self.statuses.get(user) == "administrator"

    def may_manage_topics(self, user: User) -> bool:
        return self.is_admin(user) and user not in self.may_not_manage_topics

    def bots(self) -> list[Bot]:
        return [user for user in self.statuses if isinstance(user, Bot) and self.has(user)]

    def json(self) -> Json:
        if self.private:
            return {"id": self.id, "type": "private", "first_name": self.title}
        shown = {"id": self.id, "type": "supergroup", "title": self.title}
        return shown | {"is_forum": True} if self.forum else shown

    def member_json(self, user: User) -> Json:
        status = self.statuses.get(user, "left")
        shown: Json = {"user": user.json(), "status": status}
        if status == "administrator":
            shown |= _lacking(_ADMIN_RIGHTS)
            shown |= {"can_manage_chat": True, "is_anonymous": user in self.anonymous}
            shown["can_manage_topics"] = self.may_manage_topics(user)
        elif status == "restricted":
            shown |= _lacking(_MEMBER_RIGHTS) | {"is_member": True, "until_date": 0}
        elif status == "kicked":
            shown["until_date"] = 0
        return shown


@dataclass(eq=False)
class Message:
    id: int
    group: Group
    sender: User
    content: Json
    parent: "Message | None" = None
    topic: "Message | None" = None
    date: int = field(default_factory=lambda: int(time.time()))
    edit_date: int | None = None
    awaited: dict[User, "asyncio.Future[Message]"] = field(default_factory=dict)  # their replies

    @property
    def service(self) -> bool:
        """Whether it is one of Telegram's own notices, such as that someone has joined."""
        return self.content.keys().isdisjoint(("text", "rich_message", "document"))

    def json(self, *, nested: bool = False) -> Json:
        chat = self.group.json()
        shown = {"message_id": self.id, "from": self.sender.json(), "chat": chat, "date": self.date}
        if self.sender in self.group.anonymous:
            shown |= {"from": _ANONYMOUS, "sender_chat": chat}
        if self.edit_date:
            shown["edit_date"] = self.edit_date
        if self.topic:
            shown |= {"message_thread_id": self.topic.id, "is_topic_message": True}
        if not nested and (parent := self.parent or self.topic):
            shown["reply_to_message"] = parent.json(nested=True)
        return shown | self.content


def _lacking(rights: str) -> Json:
    return {f"can_{right}": False for right in rights.split()}
