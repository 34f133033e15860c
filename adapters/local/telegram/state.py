"""Everything that the server holds, and Telegram's rules for which bot hears which message.

A `Gateway` is one address for all of an agent's calls, in place of the proxy that OmegaClaw runs
behind. Such an agent holds no secrets. It calls `<address>/telegram/<method>` without a token, asks
`<address>/auth/status` whether its users must sign in, and sends its model's calls to
`<address>/<provider>/<call>` without a key. Those go to a relay, whichever provider they name.
"""

import hashlib
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from adapters.local.platform import File, Json
from adapters.local.telegram.model import ApiError, Bot, Group, Message, Status, User

_FIRST_GROUP = -1001234567890
_SENDS_A_MINUTE = 20

# From a model call, such as "embeddings", and its JSON body to the reply's status and JSON body.
Relay = Callable[[str, bytes], Awaitable[tuple[int, bytes]]]


class Gateway(NamedTuple):
    bot: Bot
    relay: Relay


def gateway_name(token: str, secret: str) -> str:
    """The same on every run, and known only to those who know both the token and the secret."""
    return hashlib.sha256((token + secret).encode()).hexdigest()[:16]


@dataclass
class State:
    speed: float
    # Telegram does not say whether a bot's edits and rich messages reach other bots.
    deliver_edits: bool
    deliver_rich: bool
    users: dict[int, User] = field(default_factory=dict)
    bots: dict[str, Bot] = field(default_factory=dict)  # by token
    gateways: dict[str, Gateway] = field(default_factory=dict)  # by name
    groups: dict[int, Group] = field(default_factory=dict)
    files: dict[str, File] = field(default_factory=dict)
    # Ids begin at the time, since agents remember those of earlier runs and skip them as repeats.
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
        parent: Message | None = None,
        topic: Message | None = None,
    ) -> Message:
        group.last_message_id += 1
        topic = topic or (parent.topic if parent else None)
        message = Message(group.last_message_id, group, sender, content, parent, topic)
        group.messages[message.id] = message
        self._deliver(message)
        if isinstance(sender, Bot) and not message.service:
            group.last_bot = sender
            if parent and (answer := parent.awaited.pop(sender, None)) and not answer.done():
                answer.set_result(message)
        return message

    def edit(self, message: Message, content: Json) -> None:
        message.content, message.edit_date = content, int(time.time())
        self._deliver(message)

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
        self.notify_admins(group, "chat_member", change, but=user)
        if group.has(user) and not was_present:
            self.post(group, user, {"new_chat_members": [user.json()]})
        elif was_present and not group.has(user):
            self.post(group, user, {"left_chat_member": user.json()})

    def notify_admins(self, group: Group, kind: str, payload: Json, *, but: User) -> None:
        for bot in group.bots():
            if bot is not but and group.is_admin(bot):
                bot.inbox.put(kind, payload)

    def migrate(self, old: Group) -> Group:
        new = old.moved_to = self.add_group(old.title, forum=old.forum)
        new.statuses, new.anonymous = old.statuses, old.anonymous
        if mover := next(iter(old.statuses), None):
            self.post(old, mover, {"migrate_to_chat_id": new.id})
            self.post(new, mover, {"migrate_from_chat_id": old.id})
        return new

    def count_send(self, group: Group, bot: Bot) -> None:
        recent = group.recent_sends.setdefault(bot, deque(maxlen=_SENDS_A_MINUTE))
        now = time.monotonic()
        if len(recent) == _SENDS_A_MINUTE and (wait := 60 - (now - recent[0]) * self.speed) > 0:
            raise self.throttled(math.ceil(wait))
        recent.append(now)

    def throttled(self, seconds: int) -> ApiError:
        """A 429. Its wait is in whole seconds at speed 1, as on Telegram, and else a fraction."""
        real = seconds if self.speed == 1 else seconds / self.speed
        return ApiError(429, f"Too Many Requests: retry after {real:g}", retry_after=real)

    def _deliver(self, message: Message) -> None:
        kind = "edited_message" if message.edit_date else "message"
        shown = message.json()
        for bot in message.group.bots():
            if self._reaches(message, bot):
                bot.inbox.put(kind, shown)

    def _reaches(self, message: Message, bot: Bot) -> bool:
        if message.service:
            return True
        sender, group = message.sender, message.group
        target = _command_target(message)
        replied_to = message.parent is not None and message.parent.sender is bot
        addressed = replied_to or target == bot.username.lower()
        hears_all = group.is_admin(bot) or not bot.privacy
        if not isinstance(sender, Bot):
            return hears_all or addressed or (target == "" and group.last_bot is bot)
        if sender is bot or self._withheld(message):
            return False
        return (bot.bot_to_bot or sender.bot_to_bot) if addressed else bot.bot_to_bot and hears_all

    def _withheld(self, message: Message) -> bool:
        if message.edit_date and not self.deliver_edits:
            return True
        return "rich_message" in message.content and not self.deliver_rich


def _command_target(message: Message) -> str | None:
    """The bot named in a leading command, "" if it names none, or None if it is no command."""
    for entity in message.content.get("entities", ()):
        if entity["type"] == "bot_command" and entity["offset"] == 0:
            command: str = message.content["text"][: entity["length"]]
            return command.partition("@")[2].lower()
    return None
