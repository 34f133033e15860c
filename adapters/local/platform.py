"""What the local servers have in common, so that a demo or a test runs on either."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from adapters.chat import Author

Fault = Literal["rate_limit", "server_error", "drop_before", "drop_after", "repeat", "late"]


@dataclass(frozen=True, slots=True)
class Account:
    author: Author
    token: str = field(default="", repr=False)  # empty for a person


@dataclass(frozen=True, slots=True)
class Post:
    """A message in its latest version. A file's name and bytes are in `file`."""

    id: str
    author: Author
    text: str
    file: tuple[str, bytes] | None = None


class Faults:
    """Seeded mishaps for one account: a chance for each kind, and some that come next for sure.

    A call can meet a 429 (`rate_limit`), a 5xx (`server_error`), or a connection that drops
    before or after it takes effect. An update can come twice (`repeat`) or `late`.
    """

    def __init__(self, chances: dict[Fault, float] | None = None, seed: int = 0) -> None:
        self.chances = chances or {}
        self.next: list[Fault] = []
        self.struck: Counter[Fault] = Counter()
        self.random = random.Random(seed)
        # Called when the account has made a topic or thread, before its call is answered.
        self.on_new_room: Callable[[], None] = lambda: None

    def strikes(self, fault: Fault) -> bool:
        if self.next and self.next[0] == fault:
            del self.next[0]
        elif self.random.random() >= self.chances.get(fault, 0.0):
            return False
        self.struck[fault] += 1
        return True


class LocalPlatform(Protocol):
    """A server on loopback. Made with `speed`, which divides the periods of its rate limits."""

    @property
    def url(self) -> str:
        """What an adapter takes as its API URL."""

    async def start(self, port: int = 0) -> None: ...

    async def stop(self) -> None: ...

    def add_bot(self, handle: str, name: str) -> Account:
        """A bot whose owner has switched on everything that it needs to hear other bots."""

    def add_person(self, handle: str, name: str) -> Account: ...

    def add_room(self, title: str, *, forum: bool = False) -> str:
        """With `forum`, fresh rooms can be made in it. On Discord they always can."""

    def join(self, room: str, account: Account, *, admin: bool = False) -> None: ...

    def leave(self, room: str, account: Account) -> None: ...

    def say(self, room: str, person: Account, text: str, reply_to: str | None = None) -> str: ...

    async def command(self, room: str, person: Account, bot: Account, line: str) -> str:
        """Give `bot` a command such as "invite @a_bot", and wait for its answer."""

    def history(self, room: str) -> list[Post]: ...

    def faults(self, account: Account) -> Faults: ...

    async def wait_online(self, account: Account) -> None:
        """Return once the bot is listening for updates."""
