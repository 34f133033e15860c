"""An OpenAI-compatible endpoint. No error repeats its address, its words or the key."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import aiohttp

from arena.errors import ArenaError

MAX_REPLY_BYTES = 1024 * 1024
_PATH = "/chat/completions"
_BAD_URL = "Set ARENA_JUDGE_URL to the endpoint's root, such as http://localhost:11434/v1."


class EndpointError(Exception):
    def __init__(self, reason: str, lasting: bool = False) -> None:
        super().__init__(reason)
        self.lasting = lasting  # any other request would fail in the same way


@dataclass
class Endpoint:
    session: aiohttp.ClientSession
    url: str = field(repr=False)
    model: str
    key: str = field(repr=False)

    async def complete(self, instructions: str, text: str) -> str:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        try:
            body = await self._post({"model": self.model, "messages": messages})
        except TimeoutError:
            waited = f"{self.session.timeout.total:g} s"
            raise EndpointError(
                f"No reply within {waited}. Try again, or a faster model."
            ) from None
        except (aiohttp.ClientConnectorError, ValueError):
            raise EndpointError(f"The endpoint cannot be reached. {_BAD_URL}", True) from None
        except aiohttp.ClientError:
            raise EndpointError("The connection broke. Try again.") from None
        try:
            content = json.loads(body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            content = None
        if not isinstance(content, str):
            raise EndpointError(f"The reply was not a chat completion. {_BAD_URL}")
        return content

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if self.key else text

    async def _post(self, request: dict[str, object]) -> bytes:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        async with self.session.post(
            self.url, json=request, headers=headers, allow_redirects=False
        ) as response:
            if response.status != 200:
                raise _refusal(response.status)
            body = b""
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise EndpointError("The reply was over 1 MB. Try another model.")
            return body


@asynccontextmanager
async def open_endpoint(url: str, model: str, key: str, seconds: float) -> AsyncIterator[Endpoint]:
    root, mark, query = url.strip().partition("?")
    if not root.lower().startswith(("http://", "https://")):
        raise ArenaError(_BAD_URL)
    if not (key.isascii() and key.strip().isprintable()):
        raise ArenaError("ARENA_JUDGE_KEY holds characters that no key has. Paste it again.")
    address = root.rstrip("/").removesuffix(_PATH) + _PATH + mark + query
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=seconds)) as session:
        yield Endpoint(session, address, model, key.strip())


def _refusal(status: int) -> EndpointError:
    said = f"The endpoint answered {status}."
    if status in (401, 403):
        return EndpointError(f"{said} Check ARENA_JUDGE_KEY.", lasting=True)
    if status in (404, 405) or status < 400:
        return EndpointError(f"{said} Check ARENA_JUDGE_URL and ARENA_JUDGE_MODEL.", lasting=True)
    if status == 429 or status >= 500:
        return EndpointError(f"{said} It is busy or failing: try again later.")
    return EndpointError(f"{said} Check ARENA_JUDGE_MODEL, and that its context holds a card.")
