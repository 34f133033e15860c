"""Turns Telegram's updates into the chat interface's.

That takes knowing who is who in a group and what they may do, and fetching attached files.
"""

import re
from collections import Counter
from collections.abc import Collection
from datetime import datetime

import telegram

from adapters.chat import (
    MAX_ATTACHMENT_BYTES,
    Attachment,
    Author,
    Command,
    Edit,
    Membership,
    Message,
    Reaction,
    RefusedError,
    RoomMoved,
    RoomMovedError,
    UnavailableError,
    Update,
)
from adapters.telegram.api import Api
from adapters.telegram.text import entity_text, rich_text
from adapters.text import text_of

_ATTEMPTS = 8  # a file that never comes must not hold up the updates behind it for ever


class Documents:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._failures: Counter[str] = Counter()

    async def attachment(self, document: telegram.Document, author: Author) -> Attachment:
        """A person's file is not fetched, since the agents' messages would wait behind it."""
        name, size = document.file_name or "file", document.file_size or 0
        wanted = author.is_bot and size <= MAX_ATTACHMENT_BYTES
        content = await self._download(document) if wanted else None
        if content is None:
            return Attachment(name, size, None)
        return Attachment(name, len(content), text_of(content))

    async def _download(self, document: telegram.Document) -> bytes | None:
        try:
            with self._api.explained():
                file = await self._api.bot.get_file(document.file_id)
                return await self._api.transport.retrieve(file.file_path or "")
        except RefusedError:
            return None
        except UnavailableError:
            self._failures[document.file_unique_id] += 1
            if self._failures[document.file_unique_id] < _ATTEMPTS:
                raise
            return None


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


KINDS = ("message", "edited_message", "message_reaction", "my_chat_member", "chat_member")
_GENERAL_TOPIC = 1  # its messages carry no topic's id
_COMMAND = re.compile(r"/(?P<name>\w+)(?P<bot>@\w+)?(?:\s+(?P<argument>.*))?", re.DOTALL)


class Translator:
    def __init__(self, api: Api, me: Author) -> None:
        self.me = me
        self._api = api
        self._documents = Documents(api)

    async def translate(self, update: telegram.Update, rooms: Collection[str]) -> list[Update]:
        """Raises UnavailableError if a file cannot be fetched just now."""
        if message := update.message or update.edited_message:
            key = _key(update, message.edit_date or message.date)
            return self._service(key, message, rooms) or await self._speech(
                key, message, rooms, edited=update.message is None
            )
        if reaction := update.message_reaction:
            return _reactions(_key(update, reaction.date), reaction)
        change = update.my_chat_member or update.chat_member
        if change is None:
            return []
        member = change.new_chat_member
        author = user_author(member.user)
        if update.my_chat_member:
            key = _key(update, change.date)
            return _memberships(
                key, change.chat, rooms, author, is_present(member), is_admin(member)
            )
        if (
            author.id != self.me.id
            and is_present(change.old_chat_member)
            and not is_present(member)
        ):
            return _departure(change.chat, rooms, author, change.date)
        return []

    def _service(self, key: str, message: telegram.Message, rooms: Collection[str]) -> list[Update]:
        chat = message.chat
        if message.migrate_to_chat_id:
            return [RoomMoved(key=key, room=str(chat.id), to=str(message.migrate_to_chat_id))]
        if (left := message.left_chat_member) and str(left.id) != self.me.id:
            return _departure(chat, rooms, user_author(left), message.date)
        return [
            membership
            for user in message.new_chat_members
            if str(user.id) != self.me.id
            for membership in _memberships(f"{key}:{user.id}", chat, rooms, user_author(user), True)
        ]

    async def _speech(
        self, key: str, message: telegram.Message, rooms: Collection[str], *, edited: bool
    ) -> list[Update]:
        author, text = sender_of(message), _text(message)
        if author is None or author.id == self.me.id or not (text or message.effective_attachment):
            return []
        # Outside a forum the thread id only names the start of a chain of replies.
        topic = message.message_thread_id if message.is_topic_message else None
        room, thread = str(message.chat.id), str(topic) if topic else None
        if (named := f"{room}/{topic or _GENERAL_TOPIC}") in rooms:
            room, thread = named, None
        if not edited and (command := self._command(message, author)):
            return [
                Command(
                    key=key,
                    room=room,
                    id=str(message.id),
                    author=author,
                    name=command["name"].lower(),
                    argument=(command["argument"] or "").strip(),
                    text=text,
                    private=message.chat.type == message.chat.PRIVATE,
                )
            ]
        # In a topic, a message that answers nothing is linked to the topic's first message.
        parent, document = message.reply_to_message, message.document
        files = (await self._documents.attachment(document, author),) if document else ()
        return [
            (Edit if edited else Message)(
                key=key,
                room=room,
                id=str(message.id),
                author=author,
                text=text,
                reply_to=str(parent.id) if parent and parent.id != topic else None,
                thread=thread,
                topic=f"{room}/{thread}" if thread else None,
                attachments=files,
            )
        ]

    def _command(self, message: telegram.Message, author: Author) -> re.Match[str] | None:
        """Words that a person only passes on, or shows as code, are not that person's order."""
        if author.is_bot or message.forward_origin or message.via_bot:
            return None
        if not any(e.type == e.BOT_COMMAND and e.offset == 0 for e in message.entities):
            return None
        found = _COMMAND.fullmatch(message.text or "")
        return found if found and (found["bot"] or "").lower() in ("", self.me.handle) else None


def _key(update: telegram.Update, date: datetime) -> str:
    """An update's key. Its id is not enough, since Telegram can restart its numbering."""
    return f"{update.update_id}@{date.timestamp():.0f}"


def _text(message: telegram.Message) -> str:
    if rich := message.api_kwargs.get("rich_message"):
        return rich_text(rich.get("blocks", ()))
    if message.sticker:
        return message.sticker.emoji or ""
    entities = message.entities or message.caption_entities
    return entity_text(message.text or message.caption or "", (e.to_dict() for e in entities))


def _reactions(key: str, change: telegram.MessageReactionUpdated) -> list[Update]:
    return [
        Reaction(
            key=f"{key}:{reaction.emoji}",
            room=str(change.chat.id),
            id=str(change.message_id),
            author=user_author(change.user),
            emoji=reaction.emoji,
        )
        for reaction in change.new_reaction
        if change.user
        and isinstance(reaction, telegram.ReactionTypeEmoji)
        and reaction not in change.old_reaction
    ]


def _departure(
    chat: telegram.Chat, rooms: Collection[str], member: Author, date: datetime
) -> list[Update]:
    """Only admins get a member update, and only small groups a notice. Both get the same key."""
    return _memberships(f"left:{member.id}@{date.timestamp():.0f}", chat, rooms, member, False)


def _memberships(
    key: str,
    chat: telegram.Chat,
    rooms: Collection[str],
    member: Author,
    present: bool,
    admin: bool = False,
) -> list[Update]:
    affected = sorted(room for room in rooms if room.partition("/")[0] == str(chat.id))
    return [
        Membership(key=f"{key}:{room}", room=room, member=member, present=present, admin=admin)
        for room in affected or [str(chat.id)]
    ]
