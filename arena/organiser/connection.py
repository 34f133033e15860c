"""Where tournaments are held: a signed-in chat, its main room, and the log."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass

from adapters.chat import Author, Chat, Command, RoomInfo
from adapters.retrying import with_retries
from arena.log.entries import Entry
from arena.log.journal import Journal
from arena.log.store import Store
from arena.referee.inbox import Inbox
from arena.referee.play_state import PlayState, Runner
from arena.referee.timer import Timer


@dataclass
class Connection:
    chat: Chat
    me: Author
    room: str
    store: Store
    timer: Timer
    source: str  # names this account's stream of updates, for its cursor
    runner: Runner | None = None
    on_command: Callable[[Command], None] | None = None
    own_commands: Collection[str] = ()  # the names that `on_command` knows
    public_link: Callable[[int], str] | None = None
    replay_page: Callable[[int, Sequence[Entry]], bytes] | None = None
    model_judge: Callable[[Journal], Awaitable[None]] | None = None  # for unsure readings

    async def room_info(self, room: str) -> RoomInfo:
        return await with_retries(lambda: self.chat.room(room))

    def inbox(self, state: PlayState | None = None) -> Inbox:
        return Inbox(
            self.chat, self.store, self.source, self.timer, self.room, state,
            self.on_command, self.own_commands,
        )  # fmt: skip
