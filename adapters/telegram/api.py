"""One bot's calls to the Bot API, and the only place that holds its token.

python-telegram-bot writes its token into logs, errors and file addresses. It is therefore given a
placeholder, and sends its requests through `Api`, which puts the token in at the last moment.
Telegram's failures become chat errors that name the cause and the fix.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import aiohttp
import telegram
from telegram.error import BadRequest, Forbidden, InvalidToken, NetworkError, TelegramError
from telegram.request import BaseRequest, RequestData

from adapters.chat import (
    ChatError,
    InDoubtError,
    RefusedError,
    RoomMovedError,
    SecondPollerError,
    UnavailableError,
)
from adapters.tls import trusted_certificates

_TELEGRAM = "https://api.telegram.org"
_PLACEHOLDER = "TOKEN"
_TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
_CONNECT_SECONDS = 5.0
_READ_SECONDS = 15.0
_UPLOAD_SECONDS = 120.0

_WRONG_TOKEN = (
    "Telegram rejected the bot token. Get it from @BotFather (/mybots, API Token) and put it, "
    "whole, in ARENA_TELEGRAM_TOKEN."
)
_WEBHOOK = (
    "This bot has a webhook, so Telegram sends its messages elsewhere. Remove it with the Bot "
    "API's deleteWebhook, or make a bot of its own with @BotFather."
)
_SECOND_POLLER = (
    "Another program is polling with this bot's token. Stop it, or make a bot of its own with "
    "@BotFather."
)
_REMOVED = "The bot was removed from chat {room}, or never joined. Add it again as an admin."
_MUTED = "The bot has no right to post in chat {room}. Make it an admin of the group."
# Words of Telegram's description, and what to tell the organiser.
_REFUSALS = {
    "chat not found": (
        "Telegram has no chat {room} that this bot can see. Add the bot to the group and check "
        "the id, which starts with a minus sign; `arena init` finds it."
    ),
    "kicked": _REMOVED,
    "not a member": _REMOVED,
    "not a forum": "Topics are off in chat {room}. Switch them on in the group's settings.",
    "create a topic": "The bot lacks the right Manage Topics in chat {room}. Give it that right.",
    "rights": _MUTED,
    "chat_write_forbidden": _MUTED,
    "thread not found": "Chat {room} has no such topic. Check the number after the slash.",
    "topic_closed": "The topic in chat {room} is closed. Reopen it, or name another as CHAT/TOPIC.",
    "too long": "The message is too long: Telegram takes 4,096 characters. Send it in parts.",
    "too_long": "The message is too long: Telegram takes 4,096 characters. Shorten it.",
    "too large": "The file is too large: Telegram takes 50 MB from a bot. Share it another way.",
    "initiate conversation": "A bot cannot write first to {room}. Use a group's id instead.",
}


class Api(BaseRequest):
    def __init__(self, token: str, url: str | None) -> None:
        self._token = token.strip().removeprefix("bot")
        self._root = (url or _TELEGRAM).strip().rstrip("/").removesuffix("/bot")
        self._session: aiohttp.ClientSession | None = None
        self.bot = telegram.Bot(
            _PLACEHOLDER,
            base_url=f"{self._root}/bot",
            base_file_url=f"{self._root}/file/bot",
            request=self,
            get_updates_request=self,
        )

    @property
    def read_timeout(self) -> float:
        return _READ_SECONDS

    async def initialize(self) -> None:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                # Connections are not limited, so that no room has to wait for another's.
                connector=aiohttp.TCPConnector(limit=0, ssl=trusted_certificates()),
                trust_env=self._root.startswith("https:"),  # a proxy cannot reach a local server
            )

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.close()

    async def download(self, file_id: str) -> bytes:
        with self.explained():
            file = await self.bot.get_file(file_id)
            return await self.retrieve(file.file_path or "")

    @contextmanager
    def explained(self, room: str = "", *, posting: bool = False) -> Iterator[None]:
        """Raise a ChatError for whatever goes wrong in a call. Only `posting` leaves doubt."""
        try:
            yield
        except TelegramError as error:
            raise self._chat_error(error, room, posting) from None
        # The library raises these for JSON of an unexpected shape.
        except (KeyError, TypeError, AttributeError):
            raise self._not_the_api() from None

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        if not _TOKEN.fullmatch(self._token):
            raise InvalidToken
        if self._session is None:
            raise self._unreachable("the chat is not open")
        seconds = read_timeout if isinstance(read_timeout, int | float) else _READ_SECONDS
        if request_data and request_data.contains_files:
            seconds = _UPLOAD_SECONDS
        try:
            async with self._session.request(
                method,
                self._root + url.removeprefix(self._root).replace(_PLACEHOLDER, self._token, 1),
                timeout=aiohttp.ClientTimeout(seconds + _CONNECT_SECONDS, _CONNECT_SECONDS),
                allow_redirects=False,
                **_body(request_data),
            ) as response:
                status, payload = response.status, await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            failure = self._failure(error)
        else:
            return status, self._checked(status, payload)
        raise failure  # outside the handler, because aiohttp's errors hold the address

    def _checked(self, status: int, payload: bytes) -> bytes:
        """The answer for the library to read. A refusal may quote the token, so that is removed."""
        if status == HTTPStatus.OK:
            return payload
        try:
            refusal = dict(json.loads(payload.replace(self._token.encode(), b"<token>")))
        except (ValueError, TypeError):  # a proxy's error page, or another kind of server
            if status < HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.TOO_MANY_REQUESTS:
                raise self._not_the_api() from None
            refusal = {}
        # The library would raise its RetryAfter, which prints a warning whenever one is made.
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            seconds = refusal.get("parameters", {}).get("retry_after")
            raise UnavailableError("Telegram's rate limit was reached. Wait.", seconds)
        return json.dumps(refusal).encode()

    def _failure(self, error: Exception) -> Exception:
        """A chat error if nothing was sent. Otherwise the call may have taken effect."""
        if isinstance(error, aiohttp.InvalidURL | aiohttp.NonHttpUrlClientError):
            return self._not_the_api()
        if isinstance(error, aiohttp.ClientSSLError):
            return self._unreachable("its TLS certificate could not be checked")
        if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return self._unreachable("no connection")
        return NetworkError("timed out" if isinstance(error, TimeoutError) else "connection lost")

    def _chat_error(self, error: TelegramError, room: str, posting: bool) -> ChatError:
        if isinstance(error.__cause__, ChatError):  # The library wraps what `do_request` raises.
            return error.__cause__
        said = error.message.lower()
        if isinstance(error, InvalidToken):
            return RefusedError(_WRONG_TOKEN)
        if isinstance(error, telegram.error.Conflict):
            return SecondPollerError(_WEBHOOK if "webhook" in said else _SECOND_POLLER)
        if isinstance(error, telegram.error.ChatMigrated):
            return RoomMovedError(str(error.new_chat_id))
        if isinstance(error, BadRequest | Forbidden) or "too large" in said:
            for words, advice in _REFUSALS.items():
                if words in said:
                    return RefusedError(advice.format(room=room))
            return RefusedError(f"Telegram refused the call: {error.message}.")
        if not isinstance(error, NetworkError):
            return self._not_the_api()
        if posting:
            return InDoubtError(f"Telegram did not confirm a message ({said}). It may have landed.")
        return self._unreachable(said)

    def _not_the_api(self) -> RefusedError:
        return RefusedError(
            f"{self._root} does not answer like Telegram's Bot API. Set ARENA_TELEGRAM_API_URL to "
            "the server's root, such as http://127.0.0.1:8081, or leave it empty for Telegram "
            "itself."
        )

    def _unreachable(self, why: str) -> UnavailableError:
        return UnavailableError(
            f"Cannot reach Telegram at {self._root} ({why}). Check the connection and try again."
        )


def _body(request: RequestData | None) -> dict[str, Any]:
    if request is None:
        return {}
    if not request.contains_files:
        return {"json": request.parameters}
    form = aiohttp.FormData(request.json_parameters, quote_fields=False)
    for field, (name, content, kind) in request.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=kind)
    return {"data": form}
