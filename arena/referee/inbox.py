"""Pulls updates from the chat, turns them into entries and stores them.

Nothing is confirmed to the platform before it is stored. While updates cannot come, the tournament
clock is stopped, so that an outage costs no agent its window.
"""

import asyncio
import dataclasses
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from adapters import chat
from adapters.chat import Chat
from arena.log.entries import (
    ROSTER_LOG,
    Command,
    Deletion,
    FromChat,
    Membership,
    Message,
    Paused,
    Reaction,
    Resumed,
    RoomMoved,
    Unscored,
)
from arena.log.store import Cursor, Store
from arena.referee.clock import Clock, Timer, real_sleep
from arena.referee.flood_limit import IGNORE_ABOVE, FloodLimit, RateMeter
from arena.referee.play_state import PlayState

# These are real seconds.
FIRST_RETRY = 0.05
LONGEST_RETRY = 10.0
BLIP = 1.0  # a shorter outage stops the clock too, but is not logged as a pause
LONGEST_HOLD = 6.0  # a healthy pull returns within this time, so one that fails later was hanging
MOST_OWED = 30.0  # the most time that is given back to the windows after a hang

# A platform that takes more tournament seconds than this to answer delays the agents too.
SLOW = 5.0
MIN_REAL_SLOW = 0.25  # real seconds that the platform may always take, however high the speed
FULL_BATCH = 50  # a batch of this many updates suggests that more are waiting
SMALL_BATCHES = 3  # after this many smaller ones the inbox has caught up, even if more keep coming


@dataclass(frozen=True)
class CommandQueue:
    """People's commands that have been logged and wait to be obeyed."""

    names: Collection[str]  # of the commands that the referee knows
    waiting: asyncio.Queue[chat.Command] = field(default_factory=asyncio.Queue)


@dataclass(kw_only=True)
class ChatLink:
    """A signed-in chat, and where its updates are stored."""

    chat: Chat
    room: str  # the main room, whose id can change
    store: Store
    timer: Timer
    source: str  # names this account's stream of updates, for its cursor
    commands: CommandQueue | None = None  # without it, nobody obeys commands


class Inbox:
    """Takes a bot's updates. Between tournaments it has no `state`, and keeps only commands."""

    def __init__(self, link: ChatLink, state: PlayState | None = None) -> None:
        self.flood_limit = FloodLimit(state) if state else None
        self._link = link
        self._timer = link.timer
        self._state = state
        self._command_rates = RateMeter()
        self._position: str | None = None  # how far updates have been stored
        self._entries_at_last_pull = len(state.journal.entries) if state else 0
        self._last_contact = link.timer.now()  # when a pull last came back
        self._waiting_pull: asyncio.Timeout | None = None  # can cut short a pull that waits
        # The tournament time up to which updates are asked for, and up to which they are stored.
        self._wanted_to = self._stored_to = -1.0
        self._progress = asyncio.Event()

    async def drain(self) -> None:
        """Store the updates that are waiting on the platform."""
        await self._begin()
        try:
            await self._catch_up()
        except chat.UnavailableError as error:
            await self._recover(error.retry_after, lost=0.0)

    async def follow(self) -> None:
        """Store updates until cancelled. Tournament time stands still while they cannot come."""
        await self._begin()
        while True:
            try:
                if self._state and self._wanted_to > self._stored_to:
                    await self._check_connection(self._state.clock)
                else:
                    await self._listen()
            except chat.UnavailableError as error:
                silence = self._timer.now() - self._last_contact
                await self._recover(error.retry_after, silence if silence > LONGEST_HOLD else 0.0)

    async def _begin(self) -> None:
        self._position = await self._link.store.cursor(self._link.source)
        self._last_contact = self._timer.now()

    async def stored_up_to(self, t: float) -> None:
        """Return once all that was said up to `t` is stored. `follow` must be running.

        A quiet connection looks the same as a dead one, so a pull that is waiting for news is cut
        short and the platform is asked again.
        """
        self._wanted_to = max(self._wanted_to, t)
        while self._stored_to < t:
            if self._waiting_pull:
                self._waiting_pull.reschedule(0)
                self._waiting_pull = None
            await self._progress.wait()

    async def _listen(self) -> None:
        """Wait for updates, unless `stored_up_to` cuts the wait short."""
        try:
            async with asyncio.timeout(None) as self._waiting_pull:
                batch = await self._fetch(wait=True)
        except TimeoutError:
            return
        finally:
            self._waiting_pull = None
        await self._keep(batch)

    async def _check_connection(self, clock: Clock) -> None:
        """Store what is waiting, and then tell the callers of `stored_up_to`."""
        reached = max(self._wanted_to, clock.now())
        contact_before, asked = self._last_contact, self._timer.now()
        count = await self._pull()
        if self._last_contact - asked > max(SLOW / clock.speed, MIN_REAL_SLOW):
            await self._recover(None, lost=self._last_contact - contact_before)
        elif count:
            await self._catch_up()
        self._stored_to = reached
        self._progress.set()
        self._progress.clear()

    async def _catch_up(self) -> None:
        """Pull until nothing comes, or, during a flood, until a few batches have been small."""
        small = 0
        while small < SMALL_BATCHES and (count := await self._pull()):
            small += count < FULL_BATCH

    async def _recover(self, wait: float | None, lost: float) -> None:
        """Try until the backlog is stored, with the clock stopped.

        The connection may have been down for `lost` real seconds before anyone noticed, while the
        clock ran. So once it is back, the clock stays stopped for as long, and the windows get that
        time back. `wait` is how long the platform has asked to be left alone.
        """
        state, since, delay = self._state, self._timer.now() - lost, FIRST_RETRY
        owed = min(lost, MOST_OWED) if state else 0.0
        if state:
            state.clock.hold("connection")
        while True:
            await real_sleep(self._timer, wait or delay)
            delay = min(2 * delay, LONGEST_RETRY)
            await self._log_outage(since)
            try:
                await self._catch_up()
            except chat.UnavailableError as error:
                wait = error.retry_after
                continue
            if not owed:
                break
            wait, owed = owed, 0.0
        await self._log_outage(since)
        if state:
            if "connection" in state.done.paused:
                await state.log(Resumed(why="connection"))
            state.clock.release("connection")

    async def _log_outage(self, since: float) -> None:
        state = self._state
        if state and self._timer.now() - since > BLIP and "connection" not in state.done.paused:
            await state.log(Paused(why="connection"))

    async def _pull(self) -> int:
        batch = await self._fetch(wait=False)
        await self._keep(batch)
        return len(batch.updates)

    async def _fetch(self, *, wait: bool) -> chat.Batch:
        try:
            return await self._link.chat.pull(self._position, self._current_ids(), wait=wait)
        except chat.SecondPollerError:
            await self._unscore_items_open_since(self._entries_at_last_pull)
            raise

    async def _keep(self, batch: chat.Batch) -> None:
        self._last_contact = self._timer.now()
        state = self._state
        if state and batch.after_loss:
            await self._unscore_items_open_since(max(state.done.received.values(), default=0))
        if batch.updates or batch.cursor != self._position:
            await asyncio.shield(self._queue_commands(batch.updates))
            cursor = Cursor(self._link.source, batch.cursor)
            if state and self.flood_limit:
                kept = self.flood_limit.admitted(self._in_play(batch.updates))
                await state.log(*kept, cursor=cursor)
            else:
                await self._link.store.append(ROSTER_LOG, [], cursor)
            self._position = batch.cursor
        self._entries_at_last_pull = len(state.journal.entries) if state else 0

    async def _unscore_items_open_since(self, entry: int) -> None:
        """Another program may have taken the answers to any window that was open after `entry`."""
        if not (state := self._state):
            return
        items = {
            (window.cue.event, window.cue.item)
            for agent in state.transcript.agents
            for window in state.transcript.windows(agent)
            if window.cue.event in state.journal.opened.events and window.cue.item
            if not window.closed or window.closed.n > entry
        }
        reason = "Another program polled with the referee's token, and may have taken answers."
        lost = sorted(items - state.done.unscored)
        await state.log(*(Unscored(event=e, item=i, reason=reason) for e, i in lost))

    async def _queue_commands(self, updates: Sequence[chat.Update]) -> None:
        """Commands are logged before they are obeyed, so that a repeat is not obeyed again.

        Each person has an allowance of their own, so a flood cannot crowd out an organiser.
        """
        now = self._timer.now()
        commands = {
            update.key: update
            for update in updates
            if isinstance(update, chat.Command)
            and self._command_rates.add(update.author.id, now) <= IGNORE_ABOVE
        }
        if not commands or not self._link.commands:
            return
        stamp = {"at": datetime.now(UTC)}
        entries = [from_update(command).model_copy(update=stamp) for command in commands.values()]
        for entry in await self._link.store.append(ROSTER_LOG, entries):
            self._link.commands.waiting.put_nowait(commands[entry.key])

    def _in_play(self, updates: Sequence[chat.Update]) -> list[FromChat]:
        """The entries for the updates that come from the tournament's rooms."""
        rooms = {*self._current_ids(), *self._first_ids()}
        heard = []
        for entry in map(from_update, map(self._as_agents_see_it, updates)):
            if entry.room in rooms:
                heard.append(entry)
                if isinstance(entry, RoomMoved):
                    rooms.add(entry.to)
        return heard

    def _as_agents_see_it(self, update: chat.Update) -> chat.Update:
        """Turn a command that the room can read into a message, since it could hold a hint.

        One of the referee's own commands with no argument holds no hint, and stays a command.
        """
        if not isinstance(update, chat.Command) or not update.text:
            return update
        is_ours = self._link.commands and update.name in self._link.commands.names
        if is_ours and not update.argument:
            return update
        return chat.Message(
            key=update.key, room=update.room, id=update.id, author=update.author, text=update.text
        )

    def _first_ids(self) -> list[str]:
        """The rooms to listen to, by the ids that they had before any move."""
        if not self._state:
            return [self._link.room]
        opened = self._state.journal.opened
        made = self._state.done.fresh_rooms.values()
        fresh = (room for one in made for room in (one.to, one.parent))
        return list(dict.fromkeys((opened.room, *(agent.room for agent in opened.agents), *fresh)))

    def _current_ids(self) -> Collection[str]:
        rooms = self._first_ids()
        return [self._state.done.current_id(room) for room in rooms] if self._state else rooms


# OmegaClaw tells its owner to sign in with `auth SECRET`, and an owner may type that in the room.
_SIGN_IN = re.compile(r"\s*/?auth(?:@\w+)?\s+\S+\s*", re.IGNORECASE)
_KINDS: dict[type, type[FromChat]] = {
    chat.Message: Message,
    chat.Edit: Message,
    chat.Deletion: Deletion,
    chat.Reaction: Reaction,
    chat.Membership: Membership,
    chat.RoomMoved: RoomMoved,
    chat.Command: Command,
}


def from_update(update: chat.Update) -> FromChat:
    kind = _KINDS[type(update)]
    fields = {name: value for name, value in _storable(update).items() if name in kind.model_fields}
    if isinstance(update, chat.Edit):
        fields["edit"] = True
    if kind is Command and fields["name"] == "auth":
        fields["argument"] = "[secret]"
    if kind is Message and not fields["author"]["is_bot"] and _SIGN_IN.fullmatch(fields["text"]):
        fields["text"] = "auth [secret]"
    return kind(**fields)


def _storable(value: Any) -> Any:
    """A value as plain data, with its texts made fit to store.

    An emoji that was cut in two leaves half a surrogate pair, which UTF-8 cannot hold.
    """
    if isinstance(value, str):
        return value.encode("utf-8", "replace").decode()
    if dataclasses.is_dataclass(value):
        return {one.name: _storable(getattr(value, one.name)) for one in dataclasses.fields(value)}
    return tuple(map(_storable, value)) if isinstance(value, tuple) else value
