"""Who is who in a group, and what they may do."""

import telegram

from adapters.chat import Author, RefusedError, RoomMovedError
from adapters.telegram.api import Api

_MUTED = "The bot has no right to post here. Make it an admin of the group."
_NOT_ADMIN = (
    "The bot is not an admin here, so it may not hear other bots. Promote it in the group's "
    "settings, under Administrators."
)
_NO_TOPICS = (
    "Topics are off in the group. Its owner can switch them on in the group's settings, under "
    "Topics. If the group's id then changes, run `arena init` again."
)
_NO_RIGHT_TO_TOPICS = (
    "The bot lacks the right Manage Topics. Give it in the group's settings, under Administrators."
)
_PRIVACY = (
    "The bot's privacy mode is on, so it may not hear other bots. In @BotFather send /setprivacy "
    "and choose Disable, then remove the bot from the group and add it again."
)


def author_of(account: telegram.User | telegram.ChatFullInfo, *, is_bot: bool) -> Author:
    handle = f"@{account.username.lower()}" if account.username else ""
    return Author(str(account.id), handle, account.full_name or handle, is_bot)


def user_author(user: telegram.User) -> Author:
    return author_of(user, is_bot=user.is_bot)


def sender_of(message: telegram.Message) -> Author | None:
    """An anonymous admin, or someone posting as a channel, is known only by that chat."""
    if chat := message.sender_chat:
        return Author(str(chat.id), "", message.author_signature or chat.title or "", is_bot=False)
    return user_author(message.from_user) if message.from_user else None


def is_admin(member: telegram.ChatMember) -> bool:
    return member.status in (member.OWNER, member.ADMINISTRATOR)


def is_present(member: telegram.ChatMember) -> bool:
    if isinstance(member, telegram.ChatMemberRestricted):
        return member.is_member
    return member.status not in (member.LEFT, member.BANNED)


def problems_of(
    me: telegram.User, member: telegram.ChatMember, group: telegram.ChatFullInfo
) -> tuple[str, ...]:
    """Telegram's pages differ on whether one of admin and privacy is enough, so both count."""
    rights = member if isinstance(member, telegram.ChatMemberRestricted) else group.permissions
    problems = []
    if not is_admin(member):
        problems.append(_MUTED if rights and rights.can_send_messages is False else _NOT_ADMIN)
    if not me.can_read_all_group_messages:
        problems.append(_PRIVACY)
    return tuple(problems)


def why_no_topic(member: telegram.ChatMember, group: telegram.ChatFullInfo) -> str:
    if not group.is_forum:
        return _NO_TOPICS
    may_manage = isinstance(member, telegram.ChatMemberAdministrator) and member.can_manage_topics
    return "" if may_manage else _NO_RIGHT_TO_TOPICS


async def is_admin_of(api: Api, chat: str, author: str) -> bool:
    """An anonymous admin has the group's own id, and a channel has another negative one."""
    try:
        with api.explained(chat):
            if not author.startswith("-"):
                return is_admin(await api.bot.get_chat_member(chat, int(author)))
            if author != chat:
                return False
            admins = await api.bot.get_chat_administrators(chat, return_bots=True)
    except (RefusedError, RoomMovedError):
        return False
    # Where a bot may post anonymously too, nothing shows that a person gave the command.
    return not any(admin.user.is_bot and getattr(admin, "is_anonymous", False) for admin in admins)


async def look_up(api: Api, handle: str, chat: str) -> Author | None:
    """Telegram resolves a bot's handle anywhere, but a person's only among a group's admins."""
    with api.explained(chat):
        try:
            if handle[1:].isdecimal():
                return user_author((await api.bot.get_chat_member(chat, int(handle[1:]))).user)
            account = await api.bot.get_chat(handle)
        except telegram.error.BadRequest:
            admins = await api.bot.get_chat_administrators(chat, return_bots=True) if chat else ()
            authors = (user_author(admin.user) for admin in admins)
            return next((author for author in authors if author.handle == handle.lower()), None)
    if account.type != account.PRIVATE:
        return None
    return author_of(account, is_bot=True)
