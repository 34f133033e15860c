"""A `Responder` that asks a bare language model, through an OpenAI-compatible endpoint."""

from collections.abc import Callable
from dataclasses import dataclass, field

from adapters.chat import Author
from arena.bots.client import Incoming
from arena.model_client import ModelClient, ModelError, Turn
from arena.reading.own_words import own_words

SILENCE = "NO_REPLY"
_SYSTEM = (
    "You are {me.name} ({me.handle}), a member of a group chat. Answer what is asked of you, "
    "briefly. If a message needs no reply from you, write only {silence}."
)
_TOO_LONG = (400, 413)


@dataclass
class ModelResponder:
    """Remembers the last `memory` characters of the conversation, and nothing else."""

    client: ModelClient
    max_tokens: int
    me: Author
    memory: int
    complain: Callable[[str], None]
    _turns: list[Turn] = field(default_factory=list)

    async def reply(self, heard: Incoming) -> str | None:
        if heard.for_others:
            return None
        self._turns.append({"role": "user", "content": heard.text})
        text = await self._complete() or SILENCE
        self._turns.append({"role": "assistant", "content": text})
        return text if own_words(text) and not text.startswith(SILENCE) else None

    async def _complete(self) -> str:
        """If the model refuses a request, try again with less history.

        The history is cut for good only if that helped.
        """
        system = {"role": "system", "content": _SYSTEM.format(me=self.me, silence=SILENCE)}
        turns = self._turns = _latest(self._turns, self.memory)
        while True:
            try:
                text = await self.client.complete([system, *turns], self.max_tokens)
            except ModelError as error:
                if error.status not in _TOO_LONG or len(turns) == 1:
                    self.complain(f"The model gave no answer. {error}")
                    return ""
                turns = _latest(turns, _size(turns) // 2)  # most likely its context is full
            else:
                self._turns = turns
                return text


def _latest(turns: list[Turn], characters: int) -> list[Turn]:
    """Shorten the history by dropping whole exchanges, oldest first. The newest message stays."""
    while len(turns) > 1 and _size(turns) > characters:
        turns = turns[2:]
    return turns


def _size(turns: list[Turn]) -> int:
    return sum(len(turn["content"]) for turn in turns)
