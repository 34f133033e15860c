"""A bare language model as a mind, through an OpenAI-compatible endpoint."""

from collections.abc import Callable
from dataclasses import dataclass, field

import aiohttp

from adapters.chat import Author
from arena.bots.hearing import Heard

SILENCE = "NO_REPLY"
_TIMEOUT = aiohttp.ClientTimeout(total=180)


class ModelError(Exception):
    def __init__(self, text: str, status: int = 0) -> None:
        super().__init__(text)
        self.status = status


@dataclass
class Endpoint:
    session: aiohttp.ClientSession
    url: str
    model: str
    max_tokens: int
    key: str = field(default="", repr=False)

    async def complete(self, messages: list[dict[str, str]], max_tokens: int = 0) -> str:
        root = self.url.rstrip("/").removesuffix("/chat/completions")
        address = root + ("/v1" if root.count("/") < 3 else "") + "/chat/completions"
        body = {
            "model": self.model,
            "messages": messages,
            "max_tokens": max_tokens or self.max_tokens,
        }
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            async with self.session.post(
                address, json=body, headers=headers, timeout=_TIMEOUT
            ) as reply:
                if reply.status != 200:
                    raise ModelError(f"it answered with status {reply.status}", reply.status)
                answer = await reply.json(content_type=None)
            return str(answer["choices"][0]["message"]["content"] or "")
        except (aiohttp.ClientError, TimeoutError):
            raise ModelError("it cannot be reached, or took too long") from None
        except (ValueError, LookupError, TypeError):
            raise ModelError("it does not answer like /v1/chat/completions") from None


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
        text = (await self._complete()).rpartition("</think>")[2].strip() or SILENCE
        self._turns.append({"role": "assistant", "content": text})
        return None if text.startswith(SILENCE) else text

    async def _complete(self) -> str:
        while True:
            while len(self._turns) > 1 and self._remembered() > self._memory:
                del self._turns[:2]
            try:
                system = {"role": "system", "content": self._system}
                return await self._endpoint.complete([system, *self._turns])
            except ModelError as error:
                if error.status != 400 or len(self._turns) == 1:
                    self._complain(f"The model gave no answer: {error}.")
                    return ""
                self._memory = self._remembered() // 2  # most likely its context is full

    def _remembered(self) -> int:
        return sum(len(turn["content"]) for turn in self._turns)
