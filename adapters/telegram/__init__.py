"""The chat interface on Telegram's Bot API. A room is a group's id, or GROUP/TOPIC in a forum.

`api` makes the calls, `updates` translates what they return, and `text` restores a message's
markup. This module polls, sends, and checks the bot's rights in a group. Its cursor holds the next
update's id, the bot that it belongs to, and when it was reached.
"""

import asyncio
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

import telegram

from adapters.attachments import Downloads
from adapters.chat import (
    Attachment,
    Author,
    Batch,
    Command,
    FreshRoom,
    Limits,
    RefusedError,
    RoomInfo,
    RoomMovedError,
    UnavailableError,
    Update,
)
from adapters.telegram.api import Api
from adapters.telegram.updates import KINDS, Translator, author_of, is_admin, is_present

_HOLD_SECONDS = 5
_PAGE = 100
_NO_PREVIEW = telegram.LinkPreviewOptions(is_disabled=True)
# An offset is forgotten after this long. Telegram keeps an update for only a day, so an older
# offset confirms nothing. After an idle week Telegram restarts its ids at random, and an old offset
# could then skip new updates.
_USEFUL_SECONDS = 3 * 24 * 3600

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


def cursor_after(bot: int, update_id: int) -> str:
    return f"{bot}:{update_id + 1}:{int(time.time())}"


def offset_of(bot: int, cursor: str | None) -> int | None:
    """The offset that a cursor holds, or None to ask for every unconfirmed update."""
    try:
        owner, offset, reached = map(int, (cursor or "").split(":"))
    except ValueError:
        return None
    return offset if owner == bot and time.time() - reached < _USEFUL_SECONDS else None


class TelegramChat:
    platform = "telegram"
    limits = Limits(max_chars=4096, gap=4.0)  # a group takes 20 messages a minute from a bot

    def __init__(self, token: str, api_url: str | None = None) -> None:
        self._api = Api(token, api_url)
        self._bot = self._api.bot
        self._me = Author(id="", handle="", name="", is_bot=True)  # `open` learns who it is
        self._downloads = Downloads(attempts=8)
        self._abandoned = False  # whether the last poll was cancelled

    async def open(self) -> Author:
        await self._api.initialize()
        with self._api.explained():
            self._me = author_of(await self._bot.get_me())
        return self._me

    async def close(self) -> None:
        await self._api.shutdown()

    async def pull(self, cursor: str | None, rooms: Collection[str], *, wait: bool) -> Batch:
        if not self._me.id:
            raise RefusedError("The chat is not open. Call open() first.")
        me = int(self._me.id)
        translator = Translator(self._me, rooms, self._download)
        heard: dict[str, Update] = {}
        after_loss = False
        while True:
            offset = offset_of(me, cursor)
            page = await self._page(offset, wait)
            for raw in page:
                try:
                    updates = await translator.translate(raw)
                except UnavailableError:
                    if not heard:
                        raise
                    break  # the cursor stops short, so the rest comes again
                heard |= {update.key: update for update in updates}
                # Ids are consecutive, so a gap means that another program has confirmed some.
                after_loss |= offset is not None and raw.update_id > offset
                if offset is None or not offset - _PAGE <= raw.update_id < offset:  # not a repeat
                    offset, cursor = raw.update_id + 1, cursor_after(me, raw.update_id)
            # A page with nothing to report must not look as if the caller had caught up.
            if heard or not page:
                return Batch(tuple(heard.values()), cursor or "", after_loss)

    async def _page(self, offset: int | None, wait: bool) -> Sequence[telegram.Update]:
        """Poll once. A long poll gets no extra timeout, so a dead connection is soon noticed."""
        if not wait and await self._is_caught_up():
            return ()
        hold, spare = (_HOLD_SECONDS, 0.0) if wait else (0, self._api.read_timeout)
        poll = partial(self._bot.get_updates, offset, _PAGE, hold, KINDS, read_timeout=spare)
        abandoned, self._abandoned = self._abandoned, False
        try:
            with self._api.explained():
                # A cancelled poll may reach Telegram after this one and end it, so a conflict gets
                # one more try.
                if abandoned:
                    with suppress(telegram.error.Conflict):
                        return await poll()
                return await poll()
        except asyncio.CancelledError:
            self._abandoned = True
            raise

    async def _is_caught_up(self) -> bool:
        """Ask for the number of pending updates, which Telegram gives at once.

        A poll would not do. If it finds nothing and repeats the last poll's offset, Telegram holds
        it for 3 s whatever its timeout, and a window would close that much too late.
        """
        with self._api.explained():
            info = await self._bot.get_webhook_info()
        return not info.pending_update_count and not info.url

    async def _download(self, file: telegram.Document, author: Author) -> Attachment:
        name, size = file.file_name or "file", file.file_size or 0
        fetch = partial(self._api.download, file.file_id)
        return await self._downloads.attachment(author, file.file_unique_id, name, size, fetch)

    async def send(
        self,
        room: str,
        text: str,
        *,
        nonce: str,
        mentions: Sequence[Author] = (),
        reply_to: str | None = None,
        in_doubt_since: datetime | None = None,
    ) -> str:
        """Telegram has neither nonces nor history, so a second attempt may make a second copy."""
        chat, topic = _address(room)
        reply = None
        if reply_to and reply_to.isdecimal():
            reply = telegram.ReplyParameters(int(reply_to), allow_sending_without_reply=True)
        with self._api.explained(room, posting=True):
            message = await self._bot.send_message(
                chat,
                text,
                message_thread_id=topic,
                reply_parameters=reply,
                link_preview_options=_NO_PREVIEW,
                disable_notification=not mentions,
            )
            return str(message.id)

    async def send_file(self, room: str, name: str, content: bytes, *, nonce: str) -> str:
        chat, topic = _address(room)
        with self._api.explained(room, posting=True):
            message = await self._bot.send_document(
                chat, content, filename=name, message_thread_id=topic, disable_notification=True
            )
            return str(message.id)

    async def edit(self, room: str, message: str, text: str) -> None:
        if not message.isdecimal():
            raise RefusedError(f"{message!r} is not a message's id. Use what send() returned.")
        with self._api.explained(room):
            try:
                await self._bot.edit_message_text(
                    text, _address(room)[0], int(message), link_preview_options=_NO_PREVIEW
                )
            except telegram.error.BadRequest as error:
                if "not modified" not in error.message:
                    raise

    async def room(self, room: str) -> RoomInfo:
        chat, topic = _address(room)
        try:
            with self._api.explained(room):
                group = await self._bot.get_chat(chat)
                me = await self._bot.get_me()  # afresh, as its privacy mode may have changed
                member = await self._bot.get_chat_member(group.id, me.id)
                if not is_present(member):
                    raise telegram.error.Forbidden("bot is not a member")
        except RoomMovedError as moved:
            return await self.room(moved.to)
        if group.type not in (group.GROUP, group.SUPERGROUP):
            raise RefusedError(f"Chat {room} is not a group. Make a group and add the bot to it.")
        found = f"{group.id}/{topic}" if topic else str(group.id)
        problems = _problems(me, member, group)
        return RoomInfo(found, group.title or "", problems, _why_no_topic(member, group))

    async def make_room(self, beside: str, name: str, *, private: bool = False) -> FreshRoom:
        """A bot cannot list topics, so an attempt that was cut short may leave an empty one."""
        if private:
            raise RefusedError("A topic hides nothing, and a bot cannot make a group. Make one.")
        chat = _address(beside)[0]
        with self._api.explained(beside):
            topic = await self._bot.create_forum_topic(chat, name)
        return FreshRoom(f"{chat}/{topic.message_thread_id}", chat)

    async def find(self, handle: str, room: str) -> Author | None:
        """Telegram finds a bot's handle anywhere, but a person's only among a group's admins."""
        chat, bot = _address(room)[0], self._bot
        with self._api.explained(chat):
            try:
                if handle[1:].isdecimal():
                    return author_of((await bot.get_chat_member(chat, int(handle[1:]))).user)
                account = await bot.get_chat(handle)
            except telegram.error.BadRequest:
                admins = await bot.get_chat_administrators(chat, return_bots=True) if chat else ()
                authors = (author_of(admin.user) for admin in admins)
                return next((author for author in authors if author.handle == handle.lower()), None)
        return author_of(account) if account.type == account.PRIVATE else None

    async def offer_commands(self, commands: Mapping[str, str], room: str) -> None:
        scope = telegram.BotCommandScopeChat(_address(room)[0])
        with self._api.explained(room):
            await self._bot.set_my_commands(list(commands.items()), scope)

    async def by_admin(self, command: Command) -> bool:
        """An anonymous admin has the group's own id, and a channel has another negative one."""
        chat, author = _address(command.room)[0], command.author.id
        with suppress(RefusedError, RoomMovedError), self._api.explained(chat):
            if not author.startswith("-"):
                return is_admin(await self._bot.get_chat_member(chat, int(author)))
            if author == chat:
                # If a bot may post anonymously too, nothing shows that a person gave the command.
                admins = await self._bot.get_chat_administrators(chat, return_bots=True)
                bots = (admin for admin in admins if admin.user.is_bot)
                return not any(getattr(bot, "is_anonymous", False) for bot in bots)
        return False

    def command_form(self, name: str) -> str:
        """Every bot in a group hears a bare command, and agents have a /pause of their own."""
        return f"/{name}{self._me.handle}"

    async def answer(self, command: Command, text: str) -> None:
        """The answer goes where the command was given, so everyone there can read it."""
        await self.send(command.room, text, nonce=command.id, reply_to=command.id)

    def invite_link(self, bot: Author, word: str = "arena") -> str:
        return f"https://t.me/{bot.handle[1:]}?startgroup={word}&admin=manage_chat+manage_topics"

    def private_link(self, word: str) -> str:
        """A bot cannot write to a person first, so the person has to open the private chat."""
        return f"https://t.me/{self._me.handle[1:]}?start={word}"


def _problems(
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


def _why_no_topic(member: telegram.ChatMember, group: telegram.ChatFullInfo) -> str:
    if not group.is_forum:
        return _NO_TOPICS
    may_manage = isinstance(member, telegram.ChatMemberAdministrator) and member.can_manage_topics
    return "" if may_manage else _NO_RIGHT_TO_TOPICS


def _address(room: str) -> tuple[str, int | None]:
    """Topic 1 is a forum's General topic, which Telegram treats as the group itself."""
    chat, _, topic = room.strip().partition("/")
    if not topic.isdecimal():
        return room.strip(), None
    return chat, int(topic) if int(topic) > 1 else None
