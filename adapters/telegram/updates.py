"""Telegram's updates as the chat interface's."""

import re
from collections.abc import Collection
from datetime import datetime

import telegram

from adapters.chat import Author, Command, Edit, Membership, Message, Reaction, RoomMoved, Update
from adapters.telegram.api import Api
from adapters.telegram.documents import Documents
from adapters.telegram.members import is_admin, is_present, sender_of, user_author
from adapters.telegram.text import entity_text, rich_text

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
    """An id alone can come again once Telegram has restarted its numbering."""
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
