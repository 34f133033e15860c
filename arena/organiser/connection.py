"""Where tournaments are held: a signed-in chat, its main room, and the log."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from adapters.chat import Author, RoomInfo
from adapters.retrying import with_retries
from arena.frameworks.setup import Setting
from arena.log.entries import Agent, Entry
from arena.log.journal import Journal
from arena.log.store import Store
from arena.referee.inbox import ChatLink, Inbox
from arena.referee.play_state import Runner
from arena.scoring.season import Report


@dataclass(kw_only=True)
class Connection(ChatLink):
    me: Author
    store: Store
    runner: Runner | None = None
    site_root: str = ""  # the address of the site of `arena serve`, without a slash at its end
    public_link: Callable[[int], str] | None = None
    replay_page: Callable[[int, Sequence[Entry]], bytes] | None = None
    report_page: Callable[[Report], bytes] | None = None
    model_judge: Callable[[Journal], Awaitable[None]] | None = None  # for unsure readings

    async def room_info(self, room: str) -> RoomInfo:
        return await with_retries(lambda: self.chat.room(room))

    def setting_of(self, agent: Agent) -> Setting:
        return Setting(self.chat.platform, self.me.id, agent.room or self.room)

    def inbox(self) -> Inbox:
        """For the time between tournaments."""
        return Inbox(self)
