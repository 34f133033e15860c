"""A bare language model as a mind, through an OpenAI-compatible endpoint."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from adapters.chat import Author
from arena.bots.hearing import Heard
from arena.reading.notices import spoken

SILENCE = "NO_REPLY"
_TIMEOUT = aiohttp.ClientTimeout(total=180)
_BUSY = (429, 500, 502, 503, 504)
_TOO_LONG = (400, 413)
_WAITS = (1.0, 3.0)  # seconds before another try, unless the endpoint says how long
_LONGEST_WAIT = 20.0
_QUOTED = 200  # characters of the endpoint's own error


class ModelError(Exception):
    def __init__(self, text: str, status: int = 0, retry_after: str = "") -> None:
        super().__init__(text)
        self.status = status
        self.retry_after = float(retry_after) if retry_after.isdecimal() else None


@dataclass
class Endpoint:
    session: aiohttp.ClientSession
    url: str
    model: str
    max_tokens: int
    key: str = field(default="", repr=False)
    _limit_name: str = field(default="max_tokens", init=False)

    async def complete(self, messages: list[dict[str, str]], max_tokens: int = 0) -> str:
        limit = max_tokens or self.max_tokens
        for wait in _WAITS:
            try:
                return await self._post(messages, limit)
            except ModelError as error:
                if error.status == 400 and "max_completion_tokens" in str(error):
                    self._limit_name = "max_completion_tokens"  # some models take no other
                elif error.status in _BUSY:
                    asked = wait if error.retry_after is None else error.retry_after
                    await asyncio.sleep(min(asked, _LONGEST_WAIT))
                else:
                    raise
        return await self._post(messages, limit)

    async def _post(self, messages: list[dict[str, str]], limit: int) -> str:
        body = {"model": self.model, "messages": messages, self._limit_name: limit}
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            async with self.session.post(
                _address(self.url), json=body, headers=headers, timeout=_TIMEOUT
            ) as reply:
                if reply.status != 200:
                    raise await self._refusal(reply)
                return _words((await reply.json(content_type=None))["choices"][0]["message"])
        except (aiohttp.ClientError, TimeoutError):
            raise ModelError("it cannot be reached, or took too long") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelError("it does not answer like /v1/chat/completions") from None

    async def _refusal(self, reply: aiohttp.ClientResponse) -> ModelError:
        text = f"it answered with status {reply.status}"
        # A refused key may come back in part, which no replacing would catch.
        if reply.status not in (401, 403):
            said = await reply.text(errors="replace")
            said = " ".join((said.replace(self.key, "[key]") if self.key else said).split())
            text += f" ({said[:_QUOTED]})" if said else ""
        return ModelError(text, reply.status, reply.headers.get("Retry-After", ""))


class ModelMind:
    """Remembers the last `memory` characters of the conversation, and nothing else."""

    def __init__(
        self, endpoint: Endpoint, me: Author, memory: int, complain: Callable[[str], None]
    ) -> None:
        self._endpoint = endpoint
        self._memory = memory
        self._complain = complain
        self._turns: list[dict[str, str]] = []
        self._system = (
            f"You are {me.name} ({me.handle}), a member of a group chat. Answer what is asked of "
            f"you, briefly. If a message needs no reply from you, write only {SILENCE}."
        )

    async def reply(self, heard: Heard) -> str | None:
        if heard.for_others:
            return None
        self._turns.append({"role": "user", "content": heard.text})
        text = _without_thoughts(await self._complete()) or SILENCE
        self._turns.append({"role": "assistant", "content": text})
        return text if spoken(text) and not text.startswith(SILENCE) else None

    async def _complete(self) -> str:
        """Forgets more only if that helps, so one refused message costs no memory."""
        system = {"role": "system", "content": self._system}
        turns = self._turns = _latest(self._turns, self._memory)
        while True:
            try:
                text = await self._endpoint.complete([system, *turns])
            except ModelError as error:
                if error.status not in _TOO_LONG or len(turns) == 1:
                    self._complain(f"The model gave no answer: {error}.")
                    return ""
                turns = _latest(turns, _size(turns) // 2)  # most likely its context is full
            else:
                self._turns = turns
                return text


def _address(url: str) -> str:
    whole, mark, query = url.strip().partition("?")
    root = whole.rstrip("/").removesuffix("/chat/completions")
    root = root if "://" in root else f"http://{root}"
    return root + ("/v1" if root.count("/") < 3 else "") + "/chat/completions" + mark + query


def _words(message: Any) -> str:
    content = message["content"] or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def _without_thoughts(text: str) -> str:
    """Either tag can be missing: the template may write the first, and the limit cut the second."""
    return re.sub(r"(?s)\A.*</think>|<think>.*", "", text).strip()


def _latest(turns: list[dict[str, str]], characters: int) -> list[dict[str, str]]:
    """Whole exchanges go, oldest first. The newest message always stays."""
    while len(turns) > 1 and _size(turns) > characters:
        turns = turns[2:]
    return turns


def _size(turns: list[dict[str, str]]) -> int:
    return sum(len(turn["content"]) for turn in turns)
