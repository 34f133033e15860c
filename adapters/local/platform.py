"""What the local servers have in common, so that a demo or a test runs on either."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from aiohttp import web

from adapters.chat import Author

Json = dict[str, Any]
Fault = Literal["rate_limit", "server_error", "drop_before", "drop_after", "repeat", "late"]


@dataclass(frozen=True, slots=True)
class Account:
    author: Author
    token: str = field(default="", repr=False)  # empty for a person


class File(NamedTuple):
    name: str
    content: bytes


def uploaded(field: web.FileField) -> File:
    with field.file as file:
        return File(field.filename, file.read())


@dataclass(frozen=True, slots=True)
class Post:
    """A message in its latest version."""

    id: str
    author: Author
    text: str
    file: File | None = None


class Faults:
    """Seeded faults for one account: a chance for each kind, and some that come next for sure.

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


def drop_connection(request: web.Request) -> web.Response:
    """A handler has to return a response, but this one never reaches the client."""
    if request.transport:
        request.transport.abort()
    return web.Response(status=503)


class LocalPlatform(Protocol):
    """A server on loopback. Made with `speed`, which divides the periods of its rate limits."""

    # What an adapter takes as its API URL. It has no default, because an adapter would take an
    # empty one for the live platform.
    url: str
    _runner: web.AppRunner | None = None

    async def start(self, port: int = 0) -> None:
        self._runner = runner = self._new_runner()
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", port).start()
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"

    async def stop(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()

    def _new_runner(self) -> web.AppRunner:
        """The server's routes. It must keep no access log, because addresses hold tokens."""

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
