"""Attached files, fetched as they are heard."""

from collections import Counter

import telegram

from adapters.attachments import text_of
from adapters.chat import MAX_ATTACHMENT_BYTES, Attachment, Author, RefusedError, UnavailableError
from adapters.telegram.api import Api

_ATTEMPTS = 8  # a file that never comes must not hold up the updates behind it for ever


class Documents:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._failures: Counter[str] = Counter()

    async def attachment(self, document: telegram.Document, author: Author) -> Attachment:
        """A person's file is not fetched, since the agents' messages would wait behind it."""
        name, size = document.file_name or "file", document.file_size or 0
        wanted = author.is_bot and size <= MAX_ATTACHMENT_BYTES
        content = await self._download(document) if wanted else None
        if content is None:
            return Attachment(name, size, None)
        return Attachment(name, len(content), text_of(content))

    async def _download(self, document: telegram.Document) -> bytes | None:
        try:
            with self._api.explained():
                file = await self._api.bot.get_file(document.file_id)
                return await self._api.transport.retrieve(file.file_path or "")
        except RefusedError:
            return None
        except UnavailableError:
            self._failures[document.file_unique_id] += 1
            if self._failures[document.file_unique_id] < _ATTEMPTS:
                raise
            return None
