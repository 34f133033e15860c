"""A client for OpenAI-compatible chat endpoints, for `arena bot`, `arena practice` and the judge.

It takes an address as people paste it, tries again while the endpoint is busy, and returns only
the words of the answer. Every failure is a ModelError that names the cause and, where a setting
is at fault, that setting. No error holds the key or the address.
"""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import aiohttp

from adapters.retrying import with_retries
from adapters.tls import trusted_certificates
from arena.errors import ArenaError

_MAX_RELAYED_MB = 64  # a batch of embeddings is far longer than an answer
_PATH = "/chat/completions"
_WAITS = (1.0, 3.0)  # seconds before another try, unless the endpoint says how long
_SHORTEST_WAIT = 0.01  # for an endpoint that asks for no wait at all
_LONGEST_WAIT = 20.0
_QUOTED = 200  # characters of the endpoint's own words

Turn = dict[str, str]  # a role and its content


class SettingNames(NamedTuple):
    """What the user sets, for errors to point at."""

    url: str
    model: str
    key: str
    token_limit: str = "the endpoint's limit on an answer's tokens"


class ModelError(ArenaError):
    def __init__(self, text: str, status: int = 0, *, lasting: bool = False) -> None:
        super().__init__(text)
        self.status = status
        self.lasting = lasting  # any other request would fail in the same way


class OutOfTokensError(ModelError):
    """A thinking model spent its limit before it wrote anything. The endpoint itself works."""


class _BusyError(ModelError):
    def __init__(self, text: str, status: int, retry_after: str) -> None:
        super().__init__(text, status)
        self.retry_after = (
            max(float(retry_after), _SHORTEST_WAIT) if retry_after.isdecimal() else None
        )


@dataclass
class ModelClient:
    session: aiohttp.ClientSession
    model: str
    names: SettingNames
    addresses: list[str] = field(repr=False)  # the first is used, and dropped if it is not found
    key: str = field(repr=False)
    _limit_name: str = field(default="max_tokens", init=False)

    async def complete(self, turns: list[Turn], max_tokens: int | None = None) -> str:
        """The answer without the model's thoughts. It is empty if the model chose to be silent."""
        ask = partial(self._ask_adapting, turns, max_tokens)
        return await with_retries(ask, _WAITS, errors=(_BusyError,), longest_wait=_LONGEST_WAIT)

    async def _ask_adapting(self, turns: list[Turn], max_tokens: int | None) -> str:
        """Ask again at once if the endpoint wants the other address or name for the limit."""
        while True:
            address = self.addresses[0]
            limit = {self._limit_name: max_tokens} if max_tokens else {}
            try:
                return await self._ask(address, {"model": self.model, "messages": turns, **limit})
            except ModelError as error:
                wants_other_name = error.status == 400 and "max_completion_tokens" in str(error)
                if error.status == 404 and address != self.addresses[-1]:
                    self.addresses = self.addresses[-1:]
                elif wants_other_name and "max_tokens" in limit:
                    self._limit_name = "max_completion_tokens"
                else:
                    raise

    async def relay(self, call: str, request: bytes) -> bytes:
        """Pass on another program's request, such as one for "embeddings", and return the reply."""
        for address in self.addresses:
            for_call = f"/{call}".join(address.rsplit(_PATH, 1))
            status, _, body = await self._post(for_call, request, _MAX_RELAYED_MB)
            if status != 404:
                break
        if status != 200:
            raise self._failure(status, body.decode(errors="replace"))
        return body

    def without_secrets(self, text: str) -> str:
        """Some endpoints take their key in the address's query, and some repeat a request."""
        for secret in filter(None, (self.key, self.addresses[0].partition("?")[2])):
            text = text.replace(secret, "[key]")
        return text

    async def _ask(self, address: str, request: dict[str, Any]) -> str:
        status, retry_after, body = await self._post(address, json.dumps(request).encode())
        if status != 200:
            raise self._failure(status, body.decode(errors="replace"), retry_after)
        try:
            reply = json.loads(body)
            if error := reply.get("error"):  # a router may report its provider's failure so
                code = error.get("code") if isinstance(error, dict) else None
                raise self._failure(code if isinstance(code, int) else 502, json.dumps(error))
            return self._words(reply["choices"][0])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ModelError(
                f"The reply was not a chat completion. Check {self.names.url}."
            ) from None

    async def _post(self, address: str, request: bytes, most_mb: int = 1) -> tuple[int, str, bytes]:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        headers["Content-Type"] = "application/json"
        try:
            async with self.session.post(
                address, data=request, headers=headers, allow_redirects=False
            ) as response:
                body = bytearray()
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > most_mb * 1024 * 1024:
                        raise ModelError(f"The reply was over {most_mb} MB. Try another model.")
                return response.status, response.headers.get("Retry-After", ""), bytes(body)
        except TimeoutError:
            waited = f"{self.session.timeout.total:g} s"
            raise ModelError(f"No reply within {waited}. Try again, or a faster model.") from None
        except (aiohttp.ClientConnectorError, aiohttp.NonHttpUrlClientError, ValueError):
            raise ModelError(
                f"The endpoint cannot be reached. Set {self.names.url} to its root, such as "
                "http://localhost:11434/v1.",
                lasting=True,
            ) from None
        except aiohttp.ClientError:
            raise ModelError("The connection broke. Try again.") from None

    def _words(self, choice: Any) -> str:
        message = choice["message"]
        content = message.get("content") or ""
        text = content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
        # Either tag can be missing: the template may write the first, and the limit cut the second.
        if text := re.sub(r"(?s)\A.*</think>|<think>.*", "", text).strip():
            return text
        if message.get("refusal") or choice.get("finish_reason") == "content_filter":
            raise ModelError(f"The model refused to answer{self._quote(message.get('refusal'))}.")
        if choice.get("finish_reason") == "length":
            raise self._out_of_tokens()
        return ""

    def _failure(self, status: int, body: str, retry_after: str = "") -> ModelError:
        names, said = self.names, f"The endpoint answered {status}"
        if status in (401, 403):  # a refused key may come back in part, so nothing is quoted
            return ModelError(f"{said}. Check {names.key}.", status, lasting=True)
        said += self._quote(body)
        if status in (404, 405) or status < 400:
            return ModelError(f"{said}. Check {names.url} and {names.model}.", status, lasting=True)
        if status in (408, 429) or status >= 500:
            text = f"{said}. It is busy or failing: try again later."
            return _BusyError(text, status, retry_after)
        if "could not finish the message" in body.lower():
            return self._out_of_tokens()
        return ModelError(f"{said}. Check {names.model}, and that its context is enough.", status)

    def _out_of_tokens(self) -> OutOfTokensError:
        return OutOfTokensError(
            f"The model spent all its tokens on thinking. Raise {self.names.token_limit}."
        )

    def _quote(self, words: str | None) -> str:
        shown = " ".join(self.without_secrets(words or "").split())[:_QUOTED]
        return f" ({shown})" if shown else ""


@asynccontextmanager
async def model_client(
    url: str, model: str, key: str, names: SettingNames, seconds: float
) -> AsyncIterator[ModelClient]:
    """`seconds` is how long one request may take."""
    if not (key.isascii() and key.strip().isprintable()):
        raise ArenaError(f"{names.key} holds characters that no key has. Paste it again.")
    connector = aiohttp.TCPConnector(ssl=trusted_certificates())
    timeout = aiohttp.ClientTimeout(total=seconds)
    async with aiohttp.ClientSession(connector=connector, timeout=timeout) as session:
        yield ModelClient(session, model, names, _addresses(url), key.strip())


def _addresses(url: str) -> list[str]:
    """A bare host most often serves under /v1, but some serve at their root."""
    whole, mark, query = url.strip().partition("?")
    root = whole.rstrip("/").removesuffix(_PATH)
    root = root if "://" in root else f"http://{root}"
    roots = [root] if root.count("/") > 2 else [f"{root}/v1", root]
    return [one + _PATH + mark + query for one in roots]
