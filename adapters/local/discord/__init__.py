"""A Discord server on loopback, to which an unchanged discord.py connects.

`state` holds the accounts, channels and messages of the `model`, and sends their changes over the
`gateway` in the shapes of `wire`. `routes` are the REST calls. This module wraps them in HTTP, with
tokens, rate limits and faults, and `LocalDiscord` lets a host add accounts and act as people.
"""

import asyncio
import json
import math
import re
import secrets
import time
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from aiohttp import web

from adapters.chat import Author
from adapters.handles import parse_handle
from adapters.local.discord import routes, wire
from adapters.local.discord.model import NO_RIGHTS, ApiError, Intent, Interaction, Kind, Right, User
from adapters.local.discord.routes import Call
from adapters.local.discord.state import MENTION, State
from adapters.local.platform import (
    Account,
    Faults,
    File,
    LocalPlatform,
    Post,
    drop_connection,
    uploaded,
)

Route = Callable[[Call], object]

PERIOD = 5.0  # seconds at speed 1
# Calls in a period, for each bot and channel.
_ALLOWED: dict[Route, int] = {routes.post: 5, routes.edit: 50}
_HANDLE = re.compile(r"(?<![\w<])@\w+(?:\.\w+)*")


@dataclass(slots=True)
class _Bucket:
    left: int = 0
    resets: float = 0.0


class LocalDiscord(LocalPlatform):
    """REST is under /api/v10 of its `url`, and the gateway is at the root."""

    def __init__(self, speed: float = 1) -> None:
        self._state = State(speed)
        self._speed = speed
        self._buckets: dict[tuple[Route, User | None, str], _Bucket] = {}

    async def start(self, port: int = 0) -> None:
        await super().start(port)
        self._state.url = self.url
        self._state.gateway.url = self.url.replace("http", "ws") + "/"

    def add_bot(self, handle: str, name: str) -> Account:
        token = f"local.{secrets.token_urlsafe(24)}"
        bot = self._state.bots[token] = self._add_user(handle, name, is_bot=True)
        return Account(bot.author, token)

    def add_person(self, handle: str, name: str) -> Account:
        return Account(self._add_user(handle, name, is_bot=False).author)

    def add_room(self, title: str, *, forum: bool = False) -> str:
        return str(self._state.add_room(title).id)

    def add_private_thread(self, room: str, title: str) -> str:
        """A room inside `room`, open to its admins and to those who `join` it."""
        state, parent = self._state, self._state.channel(room)
        return str(state.add_thread(state.new_id(), parent, title, Kind.PRIVATE_THREAD).id)

    def join(self, room: str, account: Account, *, admin: bool = False) -> None:
        channel, user = self._state.channel(room), self._user(account)
        if admin or not channel.parent or user not in channel.guild.members:
            self._state.join_guild(channel.guild, user, admin=admin)
        if channel.parent:
            self._state.join_thread(channel, user)

    def leave(self, room: str, account: Account) -> None:
        channel = self._state.channel(room)
        if channel.parent:
            self._state.leave_thread(channel, self._user(account))
        else:
            self._state.leave_guild(channel.guild, self._user(account))

    def say(self, room: str, person: Account, text: str, reply_to: str | None = None) -> str:
        body = {
            "content": self._as_typed(text),
            "message_reference": reply_to and {"message_id": reply_to},
        }
        return str(self._state.post(self._state.channel(room), self._user(person), body).id)

    async def command(self, room: str, person: Account, bot: Account, line: str) -> str:
        """A person can only pick a command that the bot has published."""
        name, _, text = line.strip().removeprefix("/").partition(" ")
        await self.wait_online(bot)
        channel, user = self._state.channel(room), self._user(bot)
        offered = [*user.commands.get(channel.guild.id, []), *user.commands.get(None, [])]
        command = next((each for each in offered if each["name"] == name), None)
        if command is None:
            raise LookupError(f"The bot has not published /{name} in this room.")
        token = secrets.token_urlsafe()
        given = self._state.interactions[token] = Interaction(self._state.new_id(), user, channel)
        event = wire.interaction(given, token, self._user(person), command, self._as_typed(text))
        self._state.gateway.send([user], None, "INTERACTION_CREATE", event)
        try:
            await asyncio.wait_for(given.accepted.wait(), routes.ACCEPT_WITHIN)
        except TimeoutError:
            raise TimeoutError(f"The bot did not accept /{name} in time. Is it running?") from None
        return self._as_shown(await given.answer)

    def history(self, room: str) -> list[Post]:
        """A room's messages, including those in its public threads."""
        channel = self._state.channel(room)
        messages = ChainMap(*(each.messages for each in (channel, *channel.public_threads())))
        return [
            Post(
                str(number),
                message.sender.author,
                self._as_shown(message.content),
                next(iter(message.files.values()), None),
            )
            for number, message in sorted(messages.items())
        ]

    def faults(self, account: Account) -> Faults:
        """By chance the gateway drops too: resumably (`drop_before`) or not (`drop_after`)."""
        return self._user(account).faults

    async def wait_online(self, account: Account) -> None:
        await self._user(account).online.wait()

    def deny(self, room: str, account: Account, rights: Right = NO_RIGHTS) -> None:
        """Replace the rights that a member is refused in a channel."""
        self._state.deny(self._state.channel(room), self._user(account), rights)

    def switch_off(self, bot: Account, intent: Intent) -> None:
        self._user(bot).switched_on &= ~intent

    def disconnect(self, bot: Account, *, resumable: bool) -> None:
        self._state.gateway.disconnect(self._user(bot), resumable=resumable)

    def lose_events(self, bot: Account, count: int) -> None:
        self._user(bot).events_to_lose = count

    def expire_nonces(self) -> None:
        self._state.nonces.clear()

    def _add_user(self, handle: str, name: str, *, is_bot: bool) -> User:
        user_id = self._state.new_id()
        author = Author(str(user_id), parse_handle(handle), name, is_bot)
        user = self._state.users[user_id] = User(user_id, author)
        return user

    def _user(self, account: Account) -> User:
        return self._state.users[int(account.author.id)]

    def _as_typed(self, text: str) -> str:
        """Discord's app turns a typed handle into a mention."""
        users = self._state.users.values()
        mentions = {user.author.handle: f"<@{user.id}>" for user in users}
        return _HANDLE.sub(lambda found: mentions.get(found[0].lower(), found[0]), text)

    def _as_shown(self, content: str) -> str:
        def handle(found: re.Match[str]) -> str:
            user = self._state.users.get(int(found[1]))
            return user.author.handle if user else found[0]

        return MENTION.sub(handle, content)

    def _new_runner(self) -> web.AppRunner:
        app = web.Application(client_max_size=wire.MAX_FILE_BYTES + 64 * 1024)
        app.on_shutdown.append(self._state.gateway.close)
        app.router.add_get("/", self._state.gateway.serve)
        app.router.add_get(r"/attachments/{file:\d+}/{name}", self._download)
        for method, path, route in routes.ROUTES:
            app.router.add_route(method, f"/api/v10{path}", partial(self._serve, route))
        return web.AppRunner(app, access_log=None, shutdown_timeout=1)

    async def _download(self, request: web.Request) -> web.Response:
        file = self._state.files.get(int(request.match_info["file"]))
        return web.Response(body=file.content) if file else web.Response(status=404)

    async def _serve(self, route: Route, request: web.Request) -> web.Response:
        bot = self._state.bots.get(request.headers.get("Authorization", "").removeprefix("Bot "))
        faults = bot.faults if bot else Faults()
        try:
            body, files = await _read(request)
            if faults.strikes("rate_limit"):
                return _limited(1 / self._speed)
            if faults.strikes("server_error"):
                raise ApiError(503, 0, "Service Unavailable")
            if faults.strikes("drop_before"):
                return drop_connection(request)
            call = Call(self._state, bot, request.match_info, request.query, body, files)
            response = self._within_limit(route, call)
        except ApiError as error:
            return _json({"code": error.code, "message": str(error)}, error.status)
        except web.HTTPRequestEntityTooLarge:
            return _json({"code": 40005, "message": "Request entity too large"}, 413)
        except ConnectionError:
            return drop_connection(request)
        except (ValueError, KeyError, TypeError, AttributeError):
            return _json({"code": 50035, "message": "Invalid Form Body"}, 400)
        return drop_connection(request) if faults.strikes("drop_after") else response

    def _within_limit(self, route: Route, call: Call) -> web.Response:
        if route not in _ALLOWED:
            return _json(route(call))
        bucket = self._buckets.setdefault((route, call.bot, call.path["channel"]), _Bucket())
        now = time.monotonic()
        if now >= bucket.resets:
            bucket.left, bucket.resets = _ALLOWED[route], now + PERIOD / self._speed
        wait = math.ceil((bucket.resets - now) * 1000) / 1000
        if not bucket.left:
            return _limited(wait)
        response = _json(route(call))
        bucket.left -= 1
        response.headers["X-RateLimit-Bucket"] = route.__name__
        response.headers["X-RateLimit-Limit"] = str(_ALLOWED[route])
        response.headers["X-RateLimit-Remaining"] = str(bucket.left)
        response.headers["X-RateLimit-Reset"] = f"{time.time() + wait:.3f}"
        response.headers["X-RateLimit-Reset-After"] = str(wait)
        return response


async def _read(request: web.Request) -> tuple[Any, list[File]]:
    if request.content_type != "multipart/form-data":
        return json.loads(await request.read() or b"{}"), []
    form = await request.post()
    files = [uploaded(part) for part in form.values() if isinstance(part, web.FileField)]
    payload = form.get("payload_json", "{}")
    return json.loads(payload if isinstance(payload, str | bytes | bytearray) else "{}"), files


def _json(data: object, status: int = 200) -> web.Response:
    if data is None:
        return web.Response(status=204)
    # Given as bytes: discord.py reads JSON only if the content type has no charset.
    body = json.dumps(data).encode()
    return web.Response(body=body, status=status, content_type="application/json")


def _limited(wait: float) -> web.Response:
    body = {"message": "You are being rate limited.", "retry_after": wait, "global": False}
    response = _json(body, 429)
    # Without Via, discord.py takes a 429 for a ban by Cloudflare.
    response.headers.update({"Retry-After": str(math.ceil(wait)), "Via": "1.1 local"})
    return response
