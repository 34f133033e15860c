"""The Bot API's methods about a bot itself, its updates and its groups."""

import json
import re

from adapters.local.telegram.call import Call
from adapters.local.telegram.wire import Json, bad_request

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
    for bot in call.world.bots.values():
        if wanted == bot.account.author.handle:
            name = bot.account.author.name
            chat = {"id": bot.id, "type": "private", "first_name": name, "username": bot.username}
            return chat | _FULL_INFO
    return call.group().json() | _FULL_INFO


def get_chat_member(call: Call) -> Json:
    group = call.group()
    user = call.world.users.get(call.params.number("user_id"))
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
)
