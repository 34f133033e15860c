"""One bot's line to the Bot API."""

from contextlib import AbstractContextManager

import telegram

from adapters.telegram.errors import explained
from adapters.telegram.transport import PLACEHOLDER, Transport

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
