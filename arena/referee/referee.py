"""Plays one event in every room at once, and writes its marks as they fall due."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

from adapters.chat import ChatError
from arena.errors import ArenaError
from arena.events.faults import located
from arena.events.interface import Event, Room
from arena.events.marking import changed, mark_agent
from arena.log.entries import Agent, Began, Closed, Cue, Ended, Frozen, Paused, Resumed, Unscored
from arena.log.journal import Journal
from arena.referee.inbox import ChatLink, Inbox
from arena.referee.outbox import Outbox
from arena.referee.play_state import PlayState, Runner, RunnerError
from arena.referee.running_order import RunningOrder
from arena.referee.steps import EventInPlay, LiveRoom, MismatchError
from arena.referee.together import together
from arena.referee.wording import split

Script = Callable[[Room], Awaitable[None]]


class _EventLostError(Exception):
    """A cue has failed in an event whose items build on each other."""


class Referee(PlayState):
    """Whoever plays an event must run `inbox.follow()` meanwhile."""

    def __init__(self, journal: Journal, link: ChatLink, runner: Runner | None) -> None:
        super().__init__(journal, link.chat, link.timer, runner)
        self.inbox = Inbox(link, self)
        self._outboxes: dict[str, Outbox] = {}
        if "organiser" in self.done.paused:
            self.clock.hold("organiser")

    async def play(
        self,
        event: Event[Any, Any],
        deal: Frozen,
        agents: Sequence[Agent],
        order: RunningOrder | None = None,
    ) -> None:
        """Play and mark one event. With a running order, it takes turns with other events."""
        name, own_questions = event.name, self.journal.opened.own_questions

        async def mark(*handles: str) -> None:
            marks = [
                mark
                for handle in handles
                for mark in mark_agent(event, deal, self.transcript, handle, own_questions)
            ]
            if news := changed(marks, self.done.marks):
                await self.log(*news)

        async def lose(item: str, reason: str) -> None:
            if not event.independent_items:
                raise _EventLostError(reason)
            if item:
                await self._unscore(name, item, reason)

        if name in self.done.ended:
            return
        try:
            if event.needs_runner and self.runner is None:
                raise RunnerError("The sandbox is not available.")
            in_play = EventInPlay(name, self, self.inbox, self.outbox, mark, lose)
            await self._play_rooms(in_play, lambda room: event.play(room, deal), agents, order)
            await mark(*(agent.handle for agent in agents))
        except (RunnerError, _EventLostError) as error:
            await self._unscore(name, "", str(error))
        except MismatchError as error:
            await self._unscore(name, "", f"Its script no longer matches the log, at {error}.")
        except (ArenaError, ChatError):
            raise
        except Exception as error:
            # If the error stopped play, the same replies would raise it again on every resume, and
            # the tournament could never end.
            await self._unscore(name, "", f"A fault in its code: {located(error, event)}.")
            # This is for the event's author, in a simulation. Commands in a group print no log.
            logging.getLogger(__name__).exception("The event %s has failed.", name)
        await self._note_outsiders(name)
        await self._end(name)

    async def play_unmarked(
        self, name: str, script: Script, agents: Sequence[Agent], order: RunningOrder | None = None
    ) -> None:
        """Play a script that earns no marks."""
        if name not in self.done.ended:
            in_play = EventInPlay(name, self, self.inbox, self.outbox)
            with suppress(MismatchError):  # play goes on with the replies so far
                await self._play_rooms(in_play, script, agents, order)
            await self._end(name)

    async def announce(self, step: str, room: str, text: str) -> None:
        """Post a text once, even if play is resumed. Events' cues that are waiting go first."""
        logged = self.done.steps["", room, ""].get(step, [])[:]
        for number, part in enumerate(split(text, self.chat.limits.max_chars)):
            cue = logged[number] if number < len(logged) else None
            if not isinstance(cue, Cue):
                cue = Cue(event="", room=room, step=step, piece=number, text=part)
            delivery = await self.outbox(room).post(cue)
            if delivery.outcome == "failed":
                topic = step.partition("/")[0]
                told = f"An announcement ({topic}) did not reach {room}. {delivery.reason}"
                await self.note(f"unposted/{topic}/{room}", told)

    async def pause(self) -> None:
        if "organiser" not in self.done.paused:
            self.clock.hold("organiser")
            await self.log(Paused(why="organiser"))

    async def unpause(self) -> None:
        if "organiser" in self.done.paused:
            await self.log(Resumed(why="organiser"))
        self.clock.release("organiser")

    async def store_backlog(self) -> None:
        """Store what was said while the referee was down, before any window can close."""
        self.clock.hold("restart")
        is_restart = bool(self.done.began)
        if is_restart:
            await self.log(Paused(why="restart"))
        await self.inbox.drain()
        if is_restart:
            lasting = [Resumed(why="connection")] if "connection" in self.done.paused else []
            await self.log(*lasting, Resumed(why="restart"))
        self.clock.release("restart")

    def outbox(self, room: str) -> Outbox:
        if room not in self._outboxes:
            self._outboxes[room] = Outbox(self, room)
        return self._outboxes[room]

    async def _play_rooms(
        self,
        event: EventInPlay,
        script: Script,
        agents: Sequence[Agent],
        order: RunningOrder | None,
    ) -> None:
        if event.name not in self.done.began:
            await self.log(Began(event=event.name))
        turns = order.rooms if order else {}
        rooms = [
            LiveRoom(event, [one for one in agents if one.room == room], turns.get(room))
            for room in dict.fromkeys(agent.room for agent in agents)
        ]

        async def play_in(room: LiveRoom) -> None:
            await script(room)
            await room.leave()

        await together(play_in(room) for room in rooms)
        rooms_and_seats = [one for room in rooms for one in room.all_steps]
        if untaken := {step for one in rooms_and_seats for step in one.untaken()}:
            raise MismatchError(min(untaken))

    async def _unscore(self, event: str, item: str, reason: str) -> None:
        if (event, item) not in self.done.unscored:
            self.done.unscored.add((event, item))
            await self.log(Unscored(event=event, item=item, reason=reason))

    async def _note_outsiders(self, name: str) -> None:
        if items := [item for event, item in self.transcript.touched if event == name]:
            text = (
                f"Someone other than the agents wrote in a room during {name}: {', '.join(items)}. "
                "`arena void` can drop an item on which an agent was coached."
            )
            await self.note(f"touched/{name}", text)

    async def _end(self, name: str) -> None:
        """End an event, and close its open windows so that they take no later reply."""
        left_open = [
            Closed(cue=window.cue.n, agent=window.ask.agent, why="failed")
            for window in self.transcript.open_windows()
            if window.cue.event == name
        ]
        await self.log(*left_open, Ended(event=name))
