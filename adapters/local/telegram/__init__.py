"""A Telegram Bot API server on loopback, to which unchanged client libraries connect.

`state` holds the users, groups and messages of the `model`, and decides which bot hears what.
`methods` are the API's calls, and `content` parses their markup. This module wraps them in HTTP,
with sign-in and faults, and `LocalTelegram` lets a host add accounts and act as people.
"""

import asyncio
import inspect
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count

from aiohttp import web
from yarl import URL

from adapters.chat import Author
from adapters.local.platform import Account, Faults, LocalPlatform, Post, drop_connection
from adapters.local.telegram.content import plain_text, text_content
from adapters.local.telegram.methods import METHODS, Call
from adapters.local.telegram.model import ApiError, Bot, Group, Inbox, Message, Params, Status, User
from adapters.local.telegram.state import Gateway, Relay, State, gateway_name

_MAX_UPLOAD_BYTES = 50 * 1024 * 1024
_FIRST_USER = 1001
_MODEL_CALL = "/gateway/{name}/{provider}/{call:chat/completions|responses|embeddings}"
_Action = Callable[[Call, web.Request], Awaitable[web.Response]]


async def _serve(state: State, action: _Action, request: web.Request) -> web.Response:
    """Carry out a bot's call, unless a fault strikes it."""
    try:
        call = Call(state, _caller(state, request), await Params.read(request))
        faults = call.bot.inbox.faults
        if faults.strikes("rate_limit"):
            raise state.throttled(1)
        if faults.strikes("server_error"):
            raise ApiError(502, "Bad Gateway")
        if faults.strikes("drop_before"):
            return drop_connection(request)
        dropped = faults.strikes("drop_after")
        response = await action(call, request)
    except ApiError as error:
        return web.json_response(error.body, status=error.code)
    return drop_connection(request) if dropped else response


def _caller(state: State, request: web.Request) -> Bot:
    if token := request.match_info.get("token"):
        bot = state.bots.get(token)
    else:
        gateway = state.gateways.get(request.match_info["name"])
        bot = gateway.bot if gateway else None
    if bot is None:
        raise ApiError(401, "Unauthorized")
    return bot


async def _method(call: Call, request: web.Request) -> web.Response:
    method = METHODS.get(request.match_info["method"].lower())
    if method is None:
        raise ApiError(404, "Not Found: method not found")
    result = method(call)
    if inspect.isawaitable(result):
        result = await result
    return web.json_response({"ok": True, "result": result})


async def _download(call: Call, request: web.Request) -> web.Response:
    file = call.state.files.get(request.match_info["file"])
    if file is None:
        raise ApiError(404, "Not Found")
    return web.Response(body=file.content)


async def _relay(state: State, request: web.Request) -> web.Response:
    if not (gateway := state.gateways.get(request.match_info["name"])):
        raise web.HTTPUnauthorized
    status, body = await gateway.relay(request.match_info["call"], await request.read())
    return web.Response(status=status, body=body, content_type="application/json")


async def _no_sign_in(request: web.Request) -> web.Response:
    """Newer builds of OmegaClaw hear nobody until they are told this."""
    return web.json_response({"enabled": False})


class LocalTelegram(LocalPlatform):
    """`deliver_edits` and `deliver_rich` say whether those of a bot reach other bots."""

    def __init__(
        self, speed: float = 1, *, deliver_edits: bool = True, deliver_rich: bool = True
    ) -> None:
        self._state = State(speed, deliver_edits, deliver_rich)

    def _new_runner(self) -> web.AppRunner:
        serve = partial(_serve, self._state)
        app = web.Application(client_max_size=_MAX_UPLOAD_BYTES)
        app.router.add_route("*", "/bot{token}/{method}", partial(serve, _method))
        app.router.add_route("*", "/gateway/{name}/telegram/{method}", partial(serve, _method))
        app.router.add_get("/gateway/{name}/auth/status", _no_sign_in)
        app.router.add_post(_MODEL_CALL, partial(_relay, self._state))
        app.router.add_get("/file/bot{token}/documents/{file}", partial(serve, _download))
        # A held poll ends as soon as its client hangs up or the server stops.
        return web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)

    def add_gateway(self, account: Account, relay: Relay, secret: str = "") -> str:
        """Add a gateway and return its address, which cannot be guessed without `secret`."""
        name = gateway_name(account.token, secret)
        self._state.gateways[name] = Gateway(self._state.bots[account.token], relay)
        return f"{self.url}/gateway/{name}"

    def add_bot(
        self,
        handle: str,
        name: str,
        *,
        bot_to_bot: bool = True,
        privacy: bool = False,
        token: str = "",
    ) -> Account:
        """A token starts with the bot's id, so one that is given chooses the id too."""
        author = self._author(handle, name, token.partition(":")[0], is_bot=True)
        token = token or f"{author.id}:{secrets.token_urlsafe(26)}"
        inbox = Inbox(self._state.speed, self._state.first_id)
        bot = Bot(author, handle.removeprefix("@"), inbox, bot_to_bot, privacy)
        self._state.users[bot.id] = self._state.bots[token] = bot
        return Account(author, token)

    def add_person(self, handle: str, name: str) -> Account:
        person = User(self._author(handle, name, "", is_bot=False), handle.removeprefix("@"))
        self._state.users[person.id] = person
        return Account(person.author)

    def add_room(self, title: str, *, forum: bool = False) -> str:
        return str(self._state.add_group(title, forum=forum).id)

    def add_topic(self, room: str, person: Account, title: str) -> str:
        """Open a topic in a forum. Its room is then ROOM/TOPIC."""
        content = {"forum_topic_created": {"name": title, "icon_color": 0x6FB9F0}}
        topic = self._state.post(self._group(room), self._user(person), content)
        return f"{room}/{topic.id}"

    def migrate(self, room: str) -> str:
        """Give a room a new id, as Telegram does when a group becomes a supergroup."""
        return str(self._state.migrate(self._group(room)).id)

    def join(
        self, room: str, account: Account, *, admin: bool = False, anonymous: bool = False
    ) -> None:
        """Also changes a member's rights. An `anonymous` admin posts in the group's name."""
        group, user = self._group(room), self._user(account)
        (group.anonymous.add if anonymous else group.anonymous.discard)(user)
        self._state.set_status(group, user, "administrator" if admin or anonymous else "member")

    def deny_topics(self, room: str, account: Account) -> None:
        self._group(room).may_not_manage_topics.add(self._user(account))

    def mute(self, room: str, account: Account) -> None:
        self._state.set_status(self._group(room), self._user(account), "restricted")

    def leave(self, room: str, account: Account) -> None:
        status: Status = "kicked" if account.author.is_bot else "left"
        self._state.set_status(self._group(room), self._user(account), status)

    def say(self, room: str, person: Account, text: str, reply_to: str | None = None) -> str:
        return str(self._say(room, person, text, reply_to).id)

    def react(self, room: str, person: Account, message: str, emoji: str) -> None:
        group, user = self._group(room), self._user(person)
        reaction = {
            "chat": group.json(),
            "message_id": int(message),
            "user": user.json(),
            "date": int(time.time()),
            "old_reaction": [],
            "new_reaction": [{"type": "emoji", "emoji": emoji}],
        }
        self._state.notify_admins(group, "message_reaction", reaction, but=user)

    async def command(self, room: str, person: Account, bot: Account, line: str) -> str:
        name, _, argument = line.removeprefix("/").partition(" ")
        message = self._say(room, person, f"/{name}{bot.author.handle} {argument}", None)
        answer = message.awaited[self._user(bot)] = asyncio.get_running_loop().create_future()
        return plain_text((await answer).content)

    async def private_command(self, person: Account, bot: Account, line: str) -> str:
        """Give a command in the person's private chat with the bot. A person has one such chat."""
        user = self._user(person)
        chat = Group(id=user.id, title=person.author.name, last_message_id=0, private=True)
        chat = self._state.groups.setdefault(user.id, chat)
        chat.statuses = {user: "member", self._user(bot): "member"}
        return await self.command(str(chat.id), person, bot, line)

    async def open_link(self, link: str, person: Account, room: str = "") -> str:
        """Tap a bot's t.me link, and wait for the bot's answer.

        A `start` link opens the private chat. A `startgroup` link adds the bot to `room`.
        """
        url = URL(link)
        accounts = (Account(bot.author) for bot in self._state.bots.values())
        bot = next(one for one in accounts if one.author.handle == f"@{url.name.lower()}")
        if "start" in url.query:
            return await self.private_command(person, bot, f"start {url.query['start']}")
        self.join(room, bot, admin="admin" in url.query)
        return await self.command(room, person, bot, f"start {url.query['startgroup']}")

    def history(self, room: str) -> list[Post]:
        topic = self._topic(room)
        return [
            Post(
                str(message.id),
                message.sender.author,
                plain_text(message.content),
                self._state.files.get(message.content.get("document", {}).get("file_id")),
            )
            for message in self._group(room).messages.values()
            if not message.service and topic in (None, message.topic)
        ]

    def faults(self, account: Account) -> Faults:
        return self._inbox(account).faults

    def restart_update_ids(self, account: Account, first: int) -> None:
        """What Telegram does after a week in which a bot had no update."""
        inbox = self._inbox(account)
        inbox.clear()
        inbox.next_id = first

    async def wait_online(self, account: Account) -> None:
        await self._inbox(account).online.wait()

    def _author(self, handle: str, name: str, wanted: str, *, is_bot: bool) -> Author:
        users = self._state.users
        number = int(wanted or next(n for n in count(_FIRST_USER) if n not in users))
        handle = f"@{handle.removeprefix('@').lower()}" if handle else ""
        handles = {user.author.handle for user in users.values()} - {""}
        if number in users or handle in handles:
            raise ValueError(f"The handle {handle} or the id {number} is taken. Choose another.")
        return Author(str(number), handle, name, is_bot)

    def _say(self, room: str, person: Account, text: str, reply_to: str | None) -> Message:
        group, content = self._group(room), text_content(Params({"text": text}))
        parent = group.messages[int(reply_to)] if reply_to else None
        return self._state.post(group, self._user(person), content, parent, self._topic(room))

    def _group(self, room: str) -> Group:
        return self._state.groups[int(room.partition("/")[0])]

    def _topic(self, room: str) -> Message | None:
        topic = room.partition("/")[2]
        return self._group(room).messages[int(topic)] if topic else None

    def _user(self, account: Account) -> User:
        return self._state.users[int(account.author.id)]

    def _inbox(self, bot: Account) -> Inbox:
        return self._state.bots[bot.token].inbox
