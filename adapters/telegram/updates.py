"""Turns Telegram's updates into the chat interface's."""

import re
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from datetime import datetime

import telegram

from adapters.chat import (
    Attachment,
    Author,
    Command,
    Edit,
    Membership,
    Message,
    Reaction,
    RoomMoved,
    Update,
)
from adapters.telegram.text import entity_text, rich_text

KINDS = ("message", "edited_message", "message_reaction", "my_chat_member", "chat_member")
_GENERAL_TOPIC = 1  # its messages carry no topic's id
_COMMAND = re.compile(r"/(?P<name>\w+)(?P<bot>@\w+)?(?:\s+(?P<argument>.*))?", re.DOTALL)


def author_of(account: telegram.User | telegram.ChatFullInfo) -> Author:
    """A `ChatFullInfo` is taken for a bot, because `get_chat` finds only bots by their handles."""
    handle = f"@{account.username.lower()}" if account.username else ""
    is_bot = isinstance(account, telegram.ChatFullInfo) or account.is_bot
    return Author(str(account.id), handle, account.full_name or handle, is_bot)


def is_admin(member: telegram.ChatMember) -> bool:
    return member.status in (member.OWNER, member.ADMINISTRATOR)


def is_present(member: telegram.ChatMember) -> bool:
    if isinstance(member, telegram.ChatMemberRestricted):
        return member.is_member
    return member.status not in (member.LEFT, member.BANNED)


@dataclass(frozen=True)
class Translator:
    me: Author
    rooms: Collection[str]  # those that the caller listens to
    download: Callable[[telegram.Document, Author], Awaitable[Attachment]]

    async def translate(self, update: telegram.Update) -> list[Update]:
        """Raises UnavailableError if a file cannot be fetched just now."""
        if message := update.message or update.edited_message:
            key = _key(update, message.edit_date or message.date)
            edited = update.message is None
            return self._notice(key, message) or await self._written(key, message, edited)
        if reaction := update.message_reaction:
            return _reactions(_key(update, reaction.date), reaction)
        if change := update.my_chat_member:
            key, me = _key(update, change.date), change.new_chat_member
            return self._memberships(key, change.chat, me.user, is_present(me), is_admin(me))
        if change := update.chat_member:
            before, after = change.old_chat_member, change.new_chat_member
            if is_present(before) and not is_present(after):
                return self._departure(change.chat, after.user, change.date)
        return []

    def _notice(self, key: str, message: telegram.Message) -> list[Update]:
        """What Telegram itself posts when a group moves, or when someone leaves or joins it."""
        chat = message.chat
        if message.migrate_to_chat_id:
            return [RoomMoved(key=key, room=str(chat.id), to=str(message.migrate_to_chat_id))]
        if message.left_chat_member:
            return self._departure(chat, message.left_chat_member, message.date)
        return [
            membership
            for user in message.new_chat_members
            if str(user.id) != self.me.id
            for membership in self._memberships(f"{key}:{user.id}", chat, user, present=True)
        ]

    def _departure(self, chat: telegram.Chat, user: telegram.User, date: datetime) -> list[Update]:
        """Telegram tells an admin of a departure in an update, and a small group in a notice.

        The two get the same key, so that a bot that hears both stores only one.
        """
        if str(user.id) == self.me.id:
            return []
        return self._memberships(f"left:{user.id}@{date.timestamp():.0f}", chat, user, False)

    def _memberships(
        self, key: str, chat: telegram.Chat, user: telegram.User, present: bool, admin: bool = False
    ) -> list[Update]:
        """One for each of the caller's rooms in the group, or else one for the group itself."""
        member = author_of(user)
        affected = sorted(room for room in self.rooms if room.partition("/")[0] == str(chat.id))
        return [
            Membership(key=f"{key}:{room}", room=room, member=member, present=present, admin=admin)
            for room in affected or [str(chat.id)]
        ]

    async def _written(self, key: str, message: telegram.Message, edited: bool) -> list[Update]:
        author, text = _sender(message), _text(message)
        if author is None or author.id == self.me.id or not (text or message.effective_attachment):
            return []
        # Outside a forum the thread id only names the start of a chain of replies.
        topic = message.message_thread_id if message.is_topic_message else None
        room, thread = str(message.chat.id), str(topic) if topic else None
        if (named := f"{room}/{topic or _GENERAL_TOPIC}") in self.rooms:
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
        files = (await self.download(document, author),) if document else ()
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
        """A command that a person only forwards, or shows as code, does not count."""
        if author.is_bot or message.forward_origin or message.via_bot:
            return None
        if not any(e.type == e.BOT_COMMAND and e.offset == 0 for e in message.entities):
            return None
        found = _COMMAND.fullmatch(message.text or "")
        return found if found and (found["bot"] or "").lower() in ("", self.me.handle) else None


def _key(update: telegram.Update, date: datetime) -> str:
    """An update's key. Its id is not enough, since Telegram can restart its numbering."""
    return f"{update.update_id}@{date.timestamp():.0f}"


def _sender(message: telegram.Message) -> Author | None:
    """An anonymous admin, or someone posting as a channel, is known only by that chat."""
    if chat := message.sender_chat:
        return Author(str(chat.id), "", message.author_signature or chat.title or "", is_bot=False)
    return author_of(message.from_user) if message.from_user else None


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
            author=author_of(change.user),
            emoji=reaction.emoji,
        )
        for reaction in change.new_reaction
        if change.user
        and isinstance(reaction, telegram.ReactionTypeEmoji)
        and reaction not in change.old_reaction
    ]
