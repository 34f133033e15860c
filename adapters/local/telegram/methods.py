"""The Bot API's methods: first those about a bot and its groups, then those about messages."""

import json
import re
from dataclasses import dataclass

from adapters.local.platform import File, Json
from adapters.local.telegram.content import caption_content, rich_content, text_content
from adapters.local.telegram.model import ApiError, Bot, Group, Message, Params, bad_request
from adapters.local.telegram.state import State

_MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024
_MAX_HOLD_SECONDS = 50
_COMMAND = re.compile(r"[a-z0-9_]{1,32}")
_GIFTS = "unlimited_gifts limited_gifts unique_gifts premium_subscription gifts_from_channels"
# Client libraries refuse a chat that lacks these.
_FULL_INFO = {
    "accent_color_id": 0,
    "max_reaction_count": 11,
    "accepted_gift_types": dict.fromkeys(_GIFTS.split(), False),
}


@dataclass(frozen=True)
class Call:
    """One bot's request. Each public method here is the API's method of the same name."""

    state: State
    bot: Bot
    params: Params

    def get_me(self) -> Json:
        reads_all = not self.bot.privacy
        return self.bot.json() | {"can_join_groups": True, "can_read_all_group_messages": reads_all}

    async def get_updates(self) -> list[Json]:
        params, inbox = self.params, self.bot.inbox
        if (allowed := params.nested("allowed_updates", list)) is not None:
            inbox.allowed = allowed
        limit = min(max(params.number("limit") or 100, 1), 100)
        seconds = min(params.number("timeout"), _MAX_HOLD_SECONDS)
        return await inbox.poll(params.number("offset"), limit, seconds)

    def set_webhook(self) -> bool:
        """It stops polling as on Telegram, but this server never calls the address."""
        self.delete_webhook()
        self.bot.inbox.webhook = self.params.text("url")
        return True

    def delete_webhook(self) -> bool:
        self.bot.inbox.webhook = ""
        if self.params.flag("drop_pending_updates"):
            self.bot.inbox.clear()
        return True

    def get_webhook_info(self) -> Json:
        inbox = self.bot.inbox
        return {
            "url": inbox.webhook,
            "has_custom_certificate": False,
            "pending_update_count": len(inbox),
        }

    def set_my_commands(self) -> bool:
        commands = self.params.nested("commands", list) or []
        if len(commands) > 100:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        for command in commands:
            name = command.get("command", "") if isinstance(command, dict) else ""
            if not _COMMAND.fullmatch(str(name)):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 0 < len(str(command.get("description", ""))) <= 256:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        self.bot.commands[self._scope()] = commands
        return True

    def get_my_commands(self) -> list[Json]:
        return self.bot.commands.get(self._scope(), [])

    def delete_my_commands(self) -> bool:
        self.bot.commands.pop(self._scope(), None)
        return True

    def get_chat(self) -> Json:
        """A handle resolves if it is a bot's, but not if it is a person's."""
        wanted = self.params.text("chat_id").lower()
        for bot in self.state.bots.values():
            if wanted == bot.author.handle:
                chat = {
                    "id": bot.id,
                    "type": "private",
                    "first_name": bot.author.name,
                    "username": bot.username,
                }
                return chat | _FULL_INFO
        return self._group().json() | _FULL_INFO

    def get_chat_member(self) -> Json:
        group = self._group()
        user = self.state.users.get(self.params.number("user_id"))
        if user is None:
            raise bad_request("member not found")
        return group.member_json(user)

    def get_chat_administrators(self) -> list[Json]:
        group = self._group()
        hidden = set() if self.params.flag("return_bots") else set(group.bots()) - {self.bot}
        admins = (user for user in group.statuses if group.is_admin(user) and user not in hidden)
        return [group.member_json(admin) for admin in admins]

    def send_message(self) -> Json:
        return self._send(text_content(self.params))

    def send_rich_message(self) -> Json:
        return self._send(rich_content(self.params))

    def send_document(self) -> Json:
        files = self.state.files
        file = self.params.upload("document") or files.get(self.params.text("document"))
        if file is None:
            raise bad_request("there is no document in the request")
        if not file.content:
            raise bad_request("file must be non-empty")
        file_id = f"file_{self.state.first_id}_{len(files)}"
        document = _file_json(file_id, file) | {"file_name": file.name}
        sent = self._send({"document": document} | caption_content(self.params))
        files[file_id] = file
        return sent

    def get_file(self) -> Json:
        file_id = self.params.text("file_id")
        file = self.state.files.get(file_id)
        if file is None:
            raise bad_request("invalid file_id")
        if len(file.content) > _MAX_DOWNLOAD_BYTES:
            raise bad_request("file is too big")
        return _file_json(file_id, file) | {"file_path": f"documents/{file_id}"}

    def edit_message_text(self) -> Json:
        message = self._message("edit")
        if message.sender is not self.bot or message.service:
            raise bad_request("message can't be edited")
        if "document" in message.content:
            raise bad_request("there is no text in the message to edit")
        if self.params.nested("rich_message", dict):
            content = rich_content(self.params)
        else:
            content = text_content(self.params, too_long="MESSAGE_TOO_LONG")
        if content == message.content:
            raise bad_request(
                "message is not modified: specified new message content and reply markup are "
                "exactly the same as a current content and reply markup of the message"
            )
        self.state.edit(message, content)
        return message.json()

    def delete_message(self) -> bool:
        """No bot is told of a deletion."""
        message = self._message("delete")
        if message.sender is not self.bot:
            raise bad_request("message can't be deleted")
        del message.group.messages[message.id]
        return True

    def set_message_reaction(self) -> bool:
        """Checked and dropped: no bot is told of another's reaction."""
        self._message("react")
        return True

    def send_chat_action(self) -> bool:
        """Checked and dropped: no bot sees another typing."""
        self._group()
        return True

    def create_forum_topic(self) -> Json:
        group, name = self._group(), self.params.text("name")
        if not group.forum:
            raise bad_request("the chat is not a forum")
        if not group.may_manage_topics(self.bot):
            raise bad_request("not enough rights to create a topic")
        topic = {"name": name[:128], "icon_color": 0x6FB9F0}
        opening = self.state.post(group, self.bot, {"forum_topic_created": topic})
        self.bot.inbox.faults.on_new_room()
        return topic | {"message_thread_id": opening.id}

    def _send(self, content: Json) -> Json:
        group = self._group()
        if group.statuses[self.bot] == "restricted":
            raise bad_request("not enough rights to send text messages to the chat")
        parent, topic = self._parent(group), self._topic(group)
        self.state.count_send(group, self.bot)
        return self.state.post(group, self.bot, content, parent, topic).json()

    def _scope(self) -> str:
        scope = self.params.nested("scope", dict) or {"type": "default"}
        fields = {name: str(value) for name, value in scope.items()}
        return json.dumps([fields, self.params.text("language_code")], sort_keys=True)

    def _group(self) -> Group:
        if not self.params.text("chat_id"):
            raise bad_request("chat_id is empty")
        group = self.state.groups.get(self.params.number("chat_id"))
        if group is None or self.bot not in group.statuses:
            raise bad_request("chat not found")
        if group.moved_to:
            reason = "group chat was upgraded to a supergroup chat"
            raise bad_request(reason, migrate_to_chat_id=group.moved_to.id)
        if not group.has(self.bot):
            raise ApiError(403, "Forbidden: bot was kicked from the supergroup chat")
        return group

    def _message(self, purpose: str) -> Message:
        message = self._group().messages.get(self.params.number("message_id"))
        if message is None:
            raise bad_request(f"message to {purpose} not found")
        return message

    def _parent(self, group: Group) -> Message | None:
        reply = Params(self.params.nested("reply_parameters", dict) or {})
        number = reply.number("message_id") or self.params.number("reply_to_message_id")
        optional = any(given.flag("allow_sending_without_reply") for given in (reply, self.params))
        if number and number not in group.messages and not optional:
            raise bad_request("message to be replied not found")
        return group.messages.get(number)

    def _topic(self, group: Group) -> Message | None:
        number = self.params.number("message_thread_id")
        topic = group.messages.get(number)
        if number and not (topic and "forum_topic_created" in topic.content):
            raise bad_request("message thread not found")
        return topic


def _file_json(file_id: str, file: File) -> Json:
    return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(file.content)}


# The API's `getMe` is `get_me` here. Telegram ignores letter case, so it is listed as "getme".
METHODS = {
    name.replace("_", ""): method for name, method in vars(Call).items() if not name.startswith("_")
}
