"""The text of the files that agents attach to their messages."""

from collections import Counter
from collections.abc import Awaitable, Callable

from adapters.chat import MAX_ATTACHMENT_BYTES, Attachment, Author, RefusedError, UnavailableError
from adapters.text import NotTextError, text_from


def text_of(content: bytes) -> str | None:
    """None for what is too large, or is not text."""
    try:
        return text_from(content) if len(content) <= MAX_ATTACHMENT_BYTES else None
    except NotTextError:
        return None


class Downloads:
    """Gives up on a file after `attempts`, so that it cannot hold up later updates for ever."""

    def __init__(self, attempts: int) -> None:
        self._attempts = attempts
        self._failures: Counter[str] = Counter()

    async def attachment(
        self, author: Author, key: str, name: str, size: int, fetch: Callable[[], Awaitable[bytes]]
    ) -> Attachment:
        """The file with its text. `key` tells it from other files, so that failures can be counted.

        A person's file is not fetched, since the agents' messages would wait behind it.
        """
        if author.is_bot and size <= MAX_ATTACHMENT_BYTES:
            try:
                content = await fetch()
                return Attachment(name, len(content), text_of(content))
            except RefusedError:
                pass  # The file has been deleted, or the platform will not hand it over.
            except UnavailableError:
                self._failures[key] += 1
                if self._failures[key] < self._attempts:
                    raise
        return Attachment(name, size, None)
