"""Where tournaments are held: a signed-in chat, its main room, and the log."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from adapters.chat import Author, RoomInfo
from adapters.retrying import with_retries
from arena.frameworks.setup import Setting
from arena.log.entries import Agent, Entry, Finished, Opened
from arena.log.store import Store
from arena.records import ScoredJournal, endings
from arena.referee.inbox import ChatLink, Inbox
from arena.referee.play_state import Runner
from arena.scoring.season import Report


@dataclass(kw_only=True)
class Connection(ChatLink):
    """The fields that hold functions are set by `arena.cli`, as this package cannot import them."""

    me: Author  # the referee's account
    store: Store
    runner: Runner | None = None
    site_root: str = ""  # the address of the site of `arena serve`, without a slash at its end
    public_link: Callable[[int], str] | None = None
    replay_page: Callable[[int, Sequence[Entry]], bytes] | None = None
    report_page: Callable[[Report], bytes] | None = None
    model_judge: Callable[[ScoredJournal], Awaitable[None]] | None = None  # for unsure readings

    async def room_info(self, room: str) -> RoomInfo:
        return await with_retries(lambda: self.chat.room(room))

    def setting_of(self, agent: Agent) -> Setting:
        return Setting(self.chat.platform, self.me.id, agent.room or self.room)

    def inbox(self) -> Inbox:
        """An inbox for the time between tournaments, which keeps only commands."""
        return Inbox(self)

    def is_referee_of(self, opened: Opened) -> bool:
        return (opened.platform, opened.referee) == (self.chat.platform, self.me.id)

    async def unfinished(self) -> int | None:
        """This referee's last tournament, if it was cut short."""
        own = await self._tournaments()
        return own[-1] if own and own[-1] not in await endings(self.store) else None

    async def finished(self) -> list[int]:
        """The tournaments that this referee has played to their end, oldest first."""
        over = await self.store.latest(Finished)
        return [number for number in await self._tournaments() if number in over]

    async def _tournaments(self) -> list[int]:
        """Demos, practice and roll calls may share the database, and are left out."""
        openings = (await self.store.openings()).items()
        return [n for n, one in openings if one.purpose == "tournament" and self.is_referee_of(one)]
