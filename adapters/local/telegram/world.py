"""Everything that the server holds, and the changes that bots are told about."""

import math
import time
from collections import deque
from dataclasses import dataclass, field

from adapters.local.telegram.delivery import Delivery
from adapters.local.telegram.gateway import Gateway
from adapters.local.telegram.model import Bot, Group, Message, Status, User
from adapters.local.telegram.wire import ApiError, Json, Upload

_FIRST_GROUP = -1001234567890
_SENDS_A_MINUTE = 20


@dataclass
class World:
    speed: float
    delivery: Delivery
    users: dict[int, User] = field(default_factory=dict)
    bots: dict[str, Bot] = field(default_factory=dict)  # by token
    gateways: dict[str, Gateway] = field(default_factory=dict)  # by name
    groups: dict[int, Group] = field(default_factory=dict)
    files: dict[str, Upload] = field(default_factory=dict)
    # Gateways remember the update and message ids of earlier runs, and skip them as repeats.
    first_id: int = field(default_factory=lambda: int(time.time()))

    def add_group(self, title: str, *, forum: bool = False) -> Group:
        number = _FIRST_GROUP - len(self.groups)
        group = Group(id=number, title=title, forum=forum, last_message_id=self.first_id)
        self.groups[number] = group
        return group

    def post(
        self,
        group: Group,
        sender: User,
        content: Json,
        *,
        parent: Message | None = None,
        topic: Message | None = None,
        file: Upload | None = None,
        service: bool = False,
    ) -> Message:
        group.last_message_id += 1
        message = Message(
            id=group.last_message_id,
            group=group,
            sender=sender,
            content=content,
            service=service,
            parent=parent,
            topic=topic or (parent.topic if parent else None),
            file=file,
        )
        group.messages[message.id] = message
        self.delivery.deliver(message)
        if isinstance(sender, Bot) and not service:
            group.last_bot = sender
            if parent and (answer := parent.awaited.pop(sender, None)) and not answer.done():
                answer.set_result(message)
        return message

    def edit(self, message: Message, content: Json) -> None:
        message.content, message.edit_date = content, int(time.time())
        self.delivery.deliver(message)

    def set_status(self, group: Group, user: User, status: Status) -> None:
        was_present = group.has(user)
        change = {"chat": group.json(), "from": user.json(), "date": int(time.time())}
        change["old_chat_member"] = group.member_json(user)
        group.statuses[user] = status
        change["new_chat_member"] = group.member_json(user)
        if change["old_chat_member"] == change["new_chat_member"]:
            return
        if isinstance(user, Bot):
            user.inbox.put("my_chat_member", change)
        self.tell_admins(group, "chat_member", change, but=user)
        if group.has(user) and not was_present:
            self.post(group, user, {"new_chat_members": [user.json()]}, service=True)
        elif was_present and not group.has(user):
            self.post(group, user, {"left_chat_member": user.json()}, service=True)

    def tell_admins(self, group: Group, kind: str, payload: Json, *, but: User) -> None:
        for bot in group.bots():
            if bot is not but and group.is_admin(bot):
                bot.inbox.put(kind, payload)

    def migrate(self, old: Group) -> Group:
        new = old.moved_to = self.add_group(old.title, forum=old.forum)
        new.statuses, new.anonymous = old.statuses, old.anonymous
        if mover := next(iter(old.statuses), None):
            self.post(old, mover, {"migrate_to_chat_id": new.id}, service=True)
            self.post(new, mover, {"migrate_from_chat_id": old.id}, service=True)
        return new

    def count_send(self, group: Group, bot: Bot) -> None:
        recent = group.recent_sends.setdefault(bot, deque(maxlen=_SENDS_A_MINUTE))
        now = time.monotonic()
        if len(recent) == _SENDS_A_MINUTE and (wait := 60 - (now - recent[0]) * self.speed) > 0:
            raise self.throttled(math.ceil(wait))
        recent.append(now)

    def throttled(self, seconds: int) -> ApiError:
        """Whole seconds at speed 1, as on Telegram, and fractions above it."""
        real = seconds if self.speed == 1 else seconds / self.speed
        return ApiError(429, f"Too Many Requests: retry after {real:g}", retry_after=real)
