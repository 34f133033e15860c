"""Users, groups and messages, and how the Bot API shows each."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from adapters.local.platform import Account, Faults
from adapters.local.telegram.inbox import Inbox
from adapters.local.telegram.wire import Json, Upload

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


@dataclass(eq=False, kw_only=True)
class User:
    account: Account
    username: str
    faults: Faults

    @property
    def id(self) -> int:
        return int(self.account.author.id)

    def json(self) -> Json:
        author = self.account.author
        shown: Json = {"id": self.id, "is_bot": author.is_bot, "first_name": author.name}
        return shown | {"username": self.username} if self.username else shown


@dataclass(eq=False, kw_only=True)
class Bot(User):
    inbox: Inbox
    bot_to_bot: bool
    privacy: bool
    admin: bool
    commands: dict[str, list[Json]] = field(default_factory=dict)  # by scope and language


@dataclass(eq=False, kw_only=True)
class Group:
    id: int
    title: str
    last_message_id: int
    forum: bool = False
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


@dataclass(eq=False, kw_only=True)
class Message:
    id: int
    group: Group
    sender: User
    content: Json
    service: bool = False
    parent: "Message | None" = None
    topic: "Message | None" = None
    file: Upload | None = None
    date: int = field(default_factory=lambda: int(time.time()))
    edit_date: int | None = None
    awaited: dict[User, "asyncio.Future[Message]"] = field(default_factory=dict)  # their replies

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
