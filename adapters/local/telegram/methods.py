"""The Bot API's methods: first those about a bot and its groups, then those about messages."""

import json
import re
from dataclasses import dataclass

from adapters.local.telegram.content import caption_content, rich_content, text_content
from adapters.local.telegram.model import (
    ApiError,
    Bot,
    Group,
    Json,
    Message,
    Params,
    Upload,
    bad_request,
)
from adapters.local.telegram.state import State


@dataclass(frozen=True, slots=True)
class Call:
    state: State
    bot: Bot
    params: Params

    def group(self) -> Group:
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

    def message(self, purpose: str) -> Message:
        message = self.group().messages.get(self.params.number("message_id"))
        if message is None:
            raise bad_request(f"message to {purpose} not found")
        return message

    def parent(self, group: Group) -> Message | None:
        reply = Params(self.params.nested("reply_parameters", dict) or {})
        number = reply.number("message_id") or self.params.number("reply_to_message_id")
        optional = any(given.flag("allow_sending_without_reply") for given in (reply, self.params))
        if number and number not in group.messages and not optional:
            raise bad_request("message to be replied not found")
        return group.messages.get(number)

    def topic(self, group: Group) -> Message | None:
        number = self.params.number("message_thread_id")
        topic = group.messages.get(number)
        if number and not (topic and "forum_topic_created" in topic.content):
            raise bad_request("message thread not found")
        return topic


_MAX_HOLD_SECONDS = 50
_COMMAND = re.compile(r"[a-z0-9_]{1,32}")
_GIFTS = "unlimited_gifts limited_gifts unique_gifts premium_subscription gifts_from_channels"
# Client libraries refuse a chat that lacks these.
_FULL_INFO = {
    "accent_color_id": 0,
    "max_reaction_count": 11,
    "accepted_gift_types": dict.fromkeys(_GIFTS.split(), False),
}


def get_me(call: Call) -> Json:
    reads_all = not call.bot.privacy
    return call.bot.json() | {"can_join_groups": True, "can_read_all_group_messages": reads_all}


async def get_updates(call: Call) -> list[Json]:
    params, inbox = call.params, call.bot.inbox
    if (allowed := params.nested("allowed_updates", list)) is not None:
        inbox.allowed = allowed
    limit = min(max(params.number("limit") or 100, 1), 100)
    seconds = min(params.number("timeout"), _MAX_HOLD_SECONDS)
    return await inbox.poll(params.number("offset"), limit, seconds)


def set_webhook(call: Call) -> bool:
    """It stops polling as on Telegram, but this server never calls the address."""
    delete_webhook(call)
    call.bot.inbox.webhook = call.params.text("url")
    return True


def delete_webhook(call: Call) -> bool:
    call.bot.inbox.webhook = ""
    if call.params.flag("drop_pending_updates"):
        call.bot.inbox.clear()
    return True


def get_webhook_info(call: Call) -> Json:
    inbox = call.bot.inbox
    return {
        "url": inbox.webhook,
        "has_custom_certificate": False,
        "pending_update_count": len(inbox),
    }


def set_my_commands(call: Call) -> bool:
    commands = call.params.nested("commands", list) or []
    if len(commands) > 100:
        raise bad_request("BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        if not isinstance(command, dict) or not _COMMAND.fullmatch(str(command.get("command", ""))):
            raise bad_request("BOT_COMMAND_INVALID")
        if not 0 < len(str(command.get("description", ""))) <= 256:
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
    call.bot.commands[_scope(call)] = commands
    return True


def get_my_commands(call: Call) -> list[Json]:
    return call.bot.commands.get(_scope(call), [])


def delete_my_commands(call: Call) -> bool:
    call.bot.commands.pop(_scope(call), None)
    return True


def get_chat(call: Call) -> Json:
    """A handle resolves if it is a bot's, but not if it is a person's."""
    wanted = call.params.text("chat_id").lower()
    for bot in call.state.bots.values():
        if wanted == bot.account.author.handle:
            name = bot.account.author.name
            chat = {"id": bot.id, "type": "private", "first_name": name, "username": bot.username}
            return chat | _FULL_INFO
    return call.group().json() | _FULL_INFO


def get_chat_member(call: Call) -> Json:
    group = call.group()
    user = call.state.users.get(call.params.number("user_id"))
    if user is None:
        raise bad_request("member not found")
    return group.member_json(user)


def get_chat_administrators(call: Call) -> list[Json]:
    group = call.group()
    hidden = set() if call.params.flag("return_bots") else set(group.bots()) - {call.bot}
    admins = (user for user in group.statuses if group.is_admin(user) and user not in hidden)
    return [group.member_json(admin) for admin in admins]


def _scope(call: Call) -> str:
    scope = call.params.nested("scope", dict) or {"type": "default"}
    fields = {name: str(value) for name, value in scope.items()}
    return json.dumps([fields, call.params.text("language_code")], sort_keys=True)


_MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024


def send_message(call: Call) -> Json:
    return _send(call, text_content(call.params))


def send_rich_message(call: Call) -> Json:
    return _send(call, rich_content(call.params))


def send_document(call: Call) -> Json:
    files = call.state.files
    file = call.params.upload("document") or files.get(call.params.text("document"))
    if file is None:
        raise bad_request("there is no document in the request")
    if not file.content:
        raise bad_request("file must be non-empty")
    file_id = f"file_{call.state.first_id}_{len(files)}"
    document = _file_json(file_id, file) | {"file_name": file.name}
    sent = _send(call, {"document": document} | caption_content(call.params), file)
    files[file_id] = file
    return sent


def get_file(call: Call) -> Json:
    file_id = call.params.text("file_id")
    file = call.state.files.get(file_id)
    if file is None:
        raise bad_request("invalid file_id")
    if len(file.content) > _MAX_DOWNLOAD_BYTES:
        raise bad_request("file is too big")
    return _file_json(file_id, file) | {"file_path": f"documents/{file_id}"}


def edit_message_text(call: Call) -> Json:
    message = call.message("edit")
    if message.sender is not call.bot or message.service:
        raise bad_request("message can't be edited")
    if message.file:
        raise bad_request("there is no text in the message to edit")
    if call.params.nested("rich_message", dict):
        content = rich_content(call.params)
    else:
        content = text_content(call.params, too_long="MESSAGE_TOO_LONG")
    if content == message.content:
        raise bad_request(
            "message is not modified: specified new message content and reply markup are "
            "exactly the same as a current content and reply markup of the message"
        )
    call.state.edit(message, content)
    return message.json()


def delete_message(call: Call) -> bool:
    """No bot is told of a deletion."""
    message = call.message("delete")
    if message.sender is not call.bot:
        raise bad_request("message can't be deleted")
    del message.group.messages[message.id]
    return True


def set_message_reaction(call: Call) -> bool:
    """Checked and dropped: no bot is told of another's reaction."""
    call.message("react")
    return True


def send_chat_action(call: Call) -> bool:
    """Checked and dropped: no bot sees another typing."""
    call.group()
    return True


def create_forum_topic(call: Call) -> Json:
    group, name = call.group(), call.params.text("name")
    if not group.forum:
        raise bad_request("the chat is not a forum")
    if not group.may_manage_topics(call.bot):
        raise bad_request("not enough rights to create a topic")
    topic = {"name": name[:128], "icon_color": 0x6FB9F0}
    opening = call.state.post(group, call.bot, {"forum_topic_created": topic}, service=True)
    call.bot.faults.on_new_room()
    return topic | {"message_thread_id": opening.id}


def _send(call: Call, content: Json, file: Upload | None = None) -> Json:
    group = call.group()
    if group.statuses[call.bot] == "restricted":
        raise bad_request("not enough rights to send text messages to the chat")
    parent, topic = call.parent(group), call.topic(group)
    call.state.count_send(group, call.bot)
    return call.state.post(group, call.bot, content, parent=parent, topic=topic, file=file).json()


def _file_json(file_id: str, file: Upload) -> Json:
    return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(file.content)}


METHODS = (
    get_me,
    get_updates,
    set_webhook,
    delete_webhook,
    get_webhook_info,
    set_my_commands,
    get_my_commands,
    delete_my_commands,
    get_chat,
    get_chat_member,
    get_chat_administrators,
    send_message,
    send_rich_message,
    send_document,
    get_file,
    edit_message_text,
    delete_message,
    set_message_reaction,
    send_chat_action,
    create_forum_topic,
)
