"""The HTTP layer under python-telegram-bot, and the only place that holds the token.

The library writes its token into logs, errors and file addresses, so it is given a placeholder
that is swapped here at the last moment.
"""

import json
import re
from http import HTTPStatus
from typing import Any

import aiohttp
from telegram.error import InvalidToken, NetworkError
from telegram.request import BaseRequest, RequestData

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
                # With no limit, no room waits for another's connection.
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
