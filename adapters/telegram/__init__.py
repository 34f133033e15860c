"""The chat interface on Telegram's Bot API. A room is a group's id, or GROUP/TOPIC in a forum.

`api` makes the calls, `updates` translates what they return, and `text` restores a message's
markup. This module polls and sends. Its cursor holds the next update's id, the bot that it belongs
to, and when it was reached.
"""

import asyncio
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

import telegram

from adapters.chat import (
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
from adapters.telegram.updates import (
    KINDS,
    Translator,
    is_admin_of,
    is_present,
    look_up,
    problems_of,
    user_author,
    why_no_topic,
)

# An offset is forgotten after this long. Telegram keeps an update for only a day, so an older
# offset confirms nothing. After an idle week Telegram restarts its ids at random, and an old offset
# could then skip new updates.
_USEFUL_SECONDS = 3 * 24 * 3600


def cursor_after(bot: int, update_id: int) -> str:
    return f"{bot}:{update_id + 1}:{int(time.time())}"


def offset_of(bot: int, cursor: str | None) -> int | None:
    """The offset that a cursor holds, or None to ask for every unconfirmed update."""
    try:
        owner, offset, reached = map(int, (cursor or "").split(":"))
    except ValueError:
        return None
    return offset if owner == bot and time.time() - reached < _USEFUL_SECONDS else None


_HOLD_SECONDS = 5
_PAGE = 100
_NO_PREVIEW = telegram.LinkPreviewOptions(is_disabled=True)


class TelegramChat:
    platform = "telegram"
    limits = Limits(max_chars=4096, gap=4.0)  # a group takes 20 messages a minute from a bot

    def __init__(self, token: str, api_url: str | None = None) -> None:
        self._api = Api(token, api_url)
        self._bot = self._api.bot
        self._translator: Translator | None = None
        self._abandoned = False

    async def open(self) -> Author:
        await self._api.transport.initialize()
        with self._api.explained():
            me = user_author(await self._bot.get_me())
        self._translator = Translator(self._api, me)
        return me

    async def close(self) -> None:
        await self._api.transport.shutdown()

    async def pull(self, cursor: str | None, rooms: Collection[str], *, wait: bool) -> Batch:
        if self._translator is None:
            raise RefusedError("The chat is not open. Call open() first.")
        me = int(self._translator.me.id)
        heard: dict[str, Update] = {}
        after_loss = False
        while True:
            offset = offset_of(me, cursor)
            page = await self._page(offset, wait)
            for raw in page:
                try:
                    updates = await self._translator.translate(raw, rooms)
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
        hold, spare = (_HOLD_SECONDS, 0.0) if wait else (0, self._api.transport.read_timeout)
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
        problems = problems_of(me, member, group)
        return RoomInfo(found, group.title or "", problems, why_no_topic(member, group))

    async def make_room(self, beside: str, name: str, *, private: bool = False) -> FreshRoom:
        """A bot cannot list topics, so an attempt that was cut short may leave an empty one."""
        if private:
            raise RefusedError("A topic hides nothing, and a bot cannot make a group. Make one.")
        chat = _address(beside)[0]
        with self._api.explained(beside):
            topic = await self._bot.create_forum_topic(chat, name)
        return FreshRoom(f"{chat}/{topic.message_thread_id}", chat)

    async def find(self, handle: str, room: str) -> Author | None:
        return await look_up(self._api, handle, _address(room)[0])

    async def offer_commands(self, commands: Mapping[str, str], room: str) -> None:
        scope = telegram.BotCommandScopeChat(_address(room)[0])
        with self._api.explained(room):
            await self._bot.set_my_commands(list(commands.items()), scope)

    async def by_admin(self, command: Command) -> bool:
        return await is_admin_of(self._api, _address(command.room)[0], command.author.id)

    def command_form(self, name: str) -> str:
        """Every bot in a group hears a bare command, and agents have a /pause of their own."""
        return f"/{name}{self._translator.me.handle if self._translator else ''}"

    async def answer(self, command: Command, text: str) -> None:
        """The answer goes where the command was given, so everyone there can read it."""
        await self.send(command.room, text, nonce=command.id, reply_to=command.id)

    def invite_link(self, bot: Author, word: str = "arena") -> str:
        return f"https://t.me/{bot.handle[1:]}?startgroup={word}&admin=manage_chat+manage_topics"

    def private_link(self, word: str) -> str:
        """A bot cannot write to a person first, so the person has to open the private chat."""
        me = self._translator.me.handle if self._translator else ""
        return f"https://t.me/{me[1:]}?start={word}"


def _address(room: str) -> tuple[str, int | None]:
    """Topic 1 is a forum's General topic, which Telegram treats as the group itself."""
    chat, _, topic = room.strip().partition("/")
    if not topic.isdecimal():
        return room.strip(), None
    return chat, int(topic) if int(topic) > 1 else None
