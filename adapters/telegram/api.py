"""One bot's calls to the Bot API, and the only place that holds its token.

python-telegram-bot writes its token into logs, errors and file addresses. It is therefore given a
placeholder, which the transport swaps at the last moment. Telegram's failures become chat errors
that name the cause and the fix.
"""

import json
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from http import HTTPStatus
from typing import Any

import aiohttp
import telegram
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    NetworkError,
    TelegramError,
)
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

PLACEHOLDER = "TOKEN"
_TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
_CONNECT_SECONDS = 5.0
_READ_SECONDS = 15.0
_UPLOAD_SECONDS = 120.0


class NotSentError(NetworkError):
    """No connection was made, so the call had no effect."""


class BadAddressError(NetworkError):
    """The API URL cannot be called at all."""


class ThrottledError(NetworkError):
    """A 429. The library's own RetryAfter warns whenever one is made."""

    def __init__(self, seconds: float | None) -> None:
        super().__init__("Too many requests")
        self.seconds = seconds


class Transport(BaseRequest):
    def __init__(self, token: str, root: str) -> None:
        self._token = token.strip().removeprefix("bot")
        self._root = root
        self._session: aiohttp.ClientSession | None = None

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
            raise NotSentError("the chat is not open")
        seconds = read_timeout if isinstance(read_timeout, int | float) else _READ_SECONDS
        if request_data and request_data.contains_files:
            seconds = _UPLOAD_SECONDS
        try:
            async with self._session.request(
                method,
                self._root + url.removeprefix(self._root).replace(PLACEHOLDER, self._token, 1),
                timeout=aiohttp.ClientTimeout(seconds + _CONNECT_SECONDS, _CONNECT_SECONDS),
                allow_redirects=False,
                **_body(request_data),
            ) as response:
                status, payload = response.status, await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            failure = _failure(error)
        else:
            return status, self._checked(status, payload)
        raise failure  # outside the handler, because aiohttp's errors hold the address

    def _checked(self, status: int, payload: bytes) -> bytes:
        if status == HTTPStatus.OK:
            return payload
        try:
            refusal = dict(json.loads(payload.replace(self._token.encode(), b"<token>")))
        except (ValueError, TypeError):  # a proxy's error page, or another kind of server
            if status < HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.TOO_MANY_REQUESTS:
                raise BadAddressError(f"HTTP {status}") from None
            refusal = {}
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            raise ThrottledError(refusal.get("parameters", {}).get("retry_after"))
        return json.dumps(refusal).encode()


def _body(request: RequestData | None) -> dict[str, Any]:
    if request is None:
        return {}
    if not request.contains_files:
        return {"json": request.parameters}
    form = aiohttp.FormData(request.json_parameters, quote_fields=False)
    for field, (name, content, kind) in request.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=kind)
    return {"data": form}


def _failure(error: Exception) -> NetworkError:
    if isinstance(error, aiohttp.InvalidURL | aiohttp.NonHttpUrlClientError):
        return BadAddressError("not an http or https address")
    if isinstance(error, aiohttp.ClientSSLError):
        return NotSentError("its TLS certificate could not be checked")
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        return NotSentError("no connection")
    return NetworkError("timed out" if isinstance(error, TimeoutError) else "connection lost")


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
_NOT_THE_API = (
    "{root} does not answer like Telegram's Bot API. Set ARENA_TELEGRAM_API_URL to the server's "
    "root, such as http://127.0.0.1:8081, or leave it empty for Telegram itself."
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


@contextmanager
def explained(root: str, room: str = "", *, posting: bool = False) -> Iterator[None]:
    """Raise a ChatError for whatever goes wrong in a call. Only `posting` leaves doubt."""
    try:
        yield
    except TelegramError as error:
        raise _chat_error(error, root, room, posting) from None
    # The library raises these for JSON of an unexpected shape.
    except (KeyError, TypeError, AttributeError):
        raise RefusedError(_NOT_THE_API.format(root=root)) from None


def _chat_error(error: TelegramError, root: str, room: str, posting: bool) -> ChatError:
    said = error.message.lower()
    match error:
        case InvalidToken():
            return RefusedError(_WRONG_TOKEN)
        case Conflict():
            return SecondPollerError(_WEBHOOK if "webhook" in said else _SECOND_POLLER)
        case ChatMigrated():
            return RoomMovedError(str(error.new_chat_id))
        case ThrottledError():
            return UnavailableError("Telegram's rate limit was reached. Wait.", error.seconds)
        case _ if isinstance(error, BadRequest | Forbidden) or "too large" in said:
            for words, advice in _REFUSALS.items():
                if words in said:
                    return RefusedError(advice.format(room=room))
            return RefusedError(f"Telegram refused the call: {error.message}.")
        case _ if isinstance(error, BadAddressError) or not isinstance(error, NetworkError):
            return RefusedError(_NOT_THE_API.format(root=root))
        case _ if posting and not isinstance(error, NotSentError):
            return InDoubtError(f"Telegram did not confirm a message ({said}). It may have landed.")
    return UnavailableError(
        f"Cannot reach Telegram at {root} ({said}). Check the connection and try again."
    )


_TELEGRAM = "https://api.telegram.org"


class Api:
    def __init__(self, token: str, url: str | None) -> None:
        self._root = (url or _TELEGRAM).strip().rstrip("/").removesuffix("/bot")
        self.transport = Transport(token, self._root)
        self.bot = telegram.Bot(
            PLACEHOLDER,
            base_url=f"{self._root}/bot",
            base_file_url=f"{self._root}/file/bot",
            request=self.transport,
            get_updates_request=self.transport,
        )

    def explained(self, room: str = "", *, posting: bool = False) -> AbstractContextManager[None]:
        return explained(self._root, room, posting=posting)
