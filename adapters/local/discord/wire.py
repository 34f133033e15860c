"""The model as Discord's JSON."""

from urllib.parse import quote

from discord.utils import snowflake_time

from adapters.local.discord.model import (
    MEMBER_RIGHTS,
    Channel,
    Guild,
    Intent,
    Interaction,
    Kind,
    Message,
    Right,
    User,
)
from adapters.local.platform import Json

MAX_FILE_BYTES = 10 * 1024 * 1024
FORWARD = 1  # the type of a reference that is not a reply

_APPLICATION_FLAGS = {
    Intent.PRESENCES: 1 << 13,
    Intent.MEMBERS: 1 << 15,
    Intent.MESSAGE_CONTENT: 1 << 19,
}


def created(snowflake: int) -> str:
    return snowflake_time(snowflake).isoformat()


def user(who: User) -> Json:
    author = who.author
    return {
        "id": author.id,
        "username": author.handle.removeprefix("@"),
        "global_name": author.name,
        "discriminator": f"{who.id % 9973 + 1:04}" if author.is_bot else "0",
        "avatar": None,
        "bot": author.is_bot,
    }


def application(bot: User) -> Json:
    return {
        "id": str(bot.id),
        "name": bot.author.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(bot),
        "verify_key": "",
        "flags": sum(
            flag for intent, flag in _APPLICATION_FLAGS.items() if intent in bot.switched_on
        ),
    }


def member(server: Guild, who: User) -> Json:
    return {
        "guild_id": str(server.id),
        "user": user(who),
        "roles": [str(server.admin_role)] if who in server.admins else [],
        "joined_at": created(who.id),
        "flags": 0,
    }


def guild(server: Guild, viewer: User) -> Json:
    return {
        "id": str(server.id),
        "name": server.name,
        "owner_id": "0",
        "member_count": len(server.members),
        "members": [member(server, who) for who in server.members],
        "roles": [
            {"id": str(server.id), "name": "@everyone", "permissions": str(MEMBER_RIGHTS.value)},
            {
                "id": str(server.admin_role),
                "name": "Admin",
                "permissions": str(Right.ADMINISTRATOR.value),
                "position": 1,
            },
        ],
        "channels": [channel(each) for each in server.channels if not each.parent],
        "threads": [channel(each) for each in server.open_threads(viewer)],
    }


def channel(room: Channel) -> Json:
    last = next(reversed(room.messages), None)
    common = {
        "id": str(room.id),
        "guild_id": str(room.guild.id),
        "type": room.kind.value,
        "name": room.name,
        "last_message_id": last and str(last),
    }
    if room.parent is None:
        overwrites = [
            {"id": str(who.id), "type": 1, "allow": "0", "deny": str(denied.value)}
            for who, denied in room.denied.items()
        ]
        return {**common, "position": 0, "permission_overwrites": overwrites}
    return {
        **common,
        "parent_id": str(room.parent.id),
        "owner_id": "0",
        "message_count": len(room.messages),
        "member_count": len(room.invited),
        "thread_metadata": {
            "archived": room.archived is not None,
            "archive_timestamp": room.archived.isoformat() if room.archived else created(room.id),
            "auto_archive_duration": 1440,
            "locked": False,
            "invitable": room.kind is Kind.PRIVATE_THREAD,
        },
    }


def thread_members(thread: Channel, who: User) -> Json:
    """The event for someone who has just been added to a thread or removed from it."""
    change: Json = {"removed_member_ids": [str(who.id)]}
    if who in thread.invited:
        joined = {"id": str(thread.id), "user_id": str(who.id), "flags": 0}
        change = {"added_members": [{**joined, "join_timestamp": created(thread.id)}]}
    ids = {"id": str(thread.id), "guild_id": str(thread.guild.id)}
    return {**ids, "member_count": len(thread.invited), **change}


def message(post: Message, url: str, *, with_replied: bool = True) -> Json:
    data = {
        "id": str(post.id),
        "channel_id": str(post.channel.id),
        "author": user(post.sender),
        "type": 0,
        "content": post.content,
        "timestamp": created(post.id),
        "edited_timestamp": post.edited and post.edited.isoformat(),
        "mentions": [user(who) for who in post.mentions],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "embeds": [],
        "components": [],
        "flags": 0,
        "attachments": [
            {
                "id": str(file_id),
                "filename": file.name,
                "size": len(file.content),
                "url": (address := f"{url}/attachments/{file_id}/{quote(file.name, safe='')}"),
                "proxy_url": address,
            }
            for file_id, file in post.files.items()
        ],
        **post.extras,
    }
    if post.reference:
        data["message_reference"] = post.reference
        if post.reference["type"] != FORWARD:
            data["type"] = 19
            replied = post.channel.messages.get(int(post.reference["message_id"]))
            if with_replied:
                data["referenced_message"] = replied and message(replied, url, with_replied=False)
    return data


def interaction(given: Interaction, token: str, person: User, command: Json, text: str) -> Json:
    """The event for a slash command. Any text goes into the command's first option."""
    first = command.get("options", [])[:1] if text else []
    options = [{"name": each["name"], "type": each["type"], "value": text} for each in first]
    room = given.channel
    return {
        "id": str(given.id),
        "application_id": str(given.bot.id),
        "type": 2,
        "version": 1,
        "token": token,
        "guild_id": str(room.guild.id),
        "channel": channel(room),
        "member": {**member(room.guild, person), "permissions": str(room.rights(person).value)},
        "data": {"id": command["id"], "name": command["name"], "type": 1, "options": options},
        "attachment_size_limit": MAX_FILE_BYTES,
    }


def without_content(data: Json, viewer: User) -> Json:
    """A message as a bot without the Message Content intent gets it."""
    if str(viewer.id) in (who["id"] for who in (data["author"], *data["mentions"])):
        return data
    hidden = {"content": "", "embeds": [], "components": [], "attachments": []}
    return {**data, **hidden, "message_snapshots": [], "referenced_message": None}
