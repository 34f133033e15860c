"""Keeps floods and loops out of the log, but never an answer to an open prompt.

Each agent has an allowance of messages in a period. Past it the agent is warned, and then only
what may be its answers is kept. Spectators have a much larger allowance, which only stops them
from filling the disk. If anything of theirs is dropped, a note names the item that was in play.
"""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace

from arena.log.entries import Command, Entry, FromChat, Message, Noted, Reaction
from arena.referee.play_state import PlayState
from arena.transcript import Said, Window
from arena.transcript.attribution import fits

PERIOD = 60.0  # seconds; the next four limits are messages in one period
WARN_ABOVE = 25.0  # for an agent; the referee itself posts at most 15
IGNORE_ABOVE = 40.0
SPECTATOR_LIMIT = 120.0  # for one spectator
CROWD_LIMIT = 600.0  # for all the spectators in a room
EDIT_WEIGHT = 0.1  # an edit counts for little, because gateways stream by editing
# In each window this many of an ignored agent's messages are kept, whatever they say.
FIRST_KEPT = 10
# Beyond those, there are three allowances of this size: for messages that have the tag, for those
# that fit the question, and for those that can be read as an answer.
ANSWERS_KEPT = 100


class RateMeter:
    """Counts what each sender has sent in the last period, up to a ceiling that bounds memory."""

    def __init__(self, ceiling: float = 2 * IGNORE_ABOVE) -> None:
        self._ceiling = ceiling
        self._recent: dict[str, deque[tuple[float, float]]] = defaultdict(deque)
        self._load: dict[str, float] = defaultdict(float)

    def add(self, sender: str, now: float, weight: float = 1.0) -> float:
        """Count one more, and return the sender's total."""
        recent = self._recent[sender]
        while recent and recent[0][0] < now - PERIOD:
            self._load[sender] -= recent.popleft()[1]
        if self._load[sender] <= self._ceiling:
            recent.append((now, weight))
            self._load[sender] += weight
        return self._load[sender]


class FloodLimit:
    def __init__(self, state: PlayState) -> None:
        # Each is an agent's handle, and whether that agent is now ignored and not just warned.
        self.offences: asyncio.Queue[tuple[str, bool]] = asyncio.Queue()
        self._state = state
        self._agents = RateMeter()
        self._spectators = RateMeter(SPECTATOR_LIMIT)
        self._crowds = RateMeter(CROWD_LIMIT)
        self._kept: Counter[tuple[Window, str]] = Counter()
        self._reported: set[tuple[str, bool]] = set()

    def admitted(self, entries: Iterable[FromChat]) -> list[Entry]:
        """The entries to log. A note takes the place of a spectator's first dropped message.

        Updates that a platform delivers again, as it may after a restart, do not count as a flood.
        """
        new = (entry for entry in entries if entry.key not in self._state.done.received)
        return [kept for entry in new for kept in self._keep(entry)]

    def _keep(self, entry: FromChat) -> Iterable[Entry]:
        if not isinstance(entry, Message | Reaction | Command):
            return [entry]
        clock = self._state.clock
        now = clock.timer.now() * clock.speed  # unlike `clock.now`, this runs during a pause
        is_minor = isinstance(entry, Reaction) or (isinstance(entry, Message) and entry.edit)
        weight = EDIT_WEIGHT if is_minor else 1.0
        if agent := self._state.transcript.agent_of(entry.author):
            load = self._agents.add(agent, now, weight)
            return [entry] if self._admits(agent, entry, load) else []
        if (
            self._spectators.add(entry.author.id, now, weight) <= SPECTATOR_LIMIT
            and self._crowds.add(entry.room, now, weight) <= CROWD_LIMIT
        ):
            return [entry]
        return self._notes_of_loss(entry.room)

    def _notes_of_loss(self, room: str) -> Iterable[Noted]:
        """A note for each item in play, so that the results say where messages were dropped."""
        transcript, noted = self._state.transcript, self._state.done.noted
        places = {
            f"during {window.cue.event}: {window.cue.item}"
            for window in transcript.open_windows()
            if window.cue.room == transcript.room_of(room) and window.cue.item
        }
        for place in sorted(places) or ["while no question was open there"]:
            if (f"dropped/{place}", "") not in noted:
                noted.add((f"dropped/{place}", ""))
                text = f"Spectators flooded a room {place}. Some of their words are not on record."
                yield Noted(topic=f"dropped/{place}", text=text)

    def _admits(self, agent: str, entry: FromChat, load: float) -> bool:
        if load <= WARN_ABOVE:
            return True
        ignored = load > IGNORE_ABOVE
        if (agent, ignored) not in self._reported:
            self._reported.add((agent, ignored))
            self.offences.put_nowait((agent, ignored))
        return not ignored or (isinstance(entry, Message) and self._may_answer(agent, entry))

    def _may_answer(self, agent: str, message: Message) -> bool:
        """Whether a message fits into one of the allowances of the agent's open window."""
        if not (window := self._state.transcript.open_window(agent)):
            return False
        for sort, allowance in self._allowances(window, message):
            if self._kept[window, sort] < allowance:
                self._kept[window, sort] += 1
                return True
        return False

    def _allowances(self, window: Window, message: Message) -> Iterable[tuple[str, int]]:
        """Each sort of message that this one is, with how many of that sort a window keeps."""
        yield "any", FIRST_KEPT
        text = self._state.transcript.sieve.words(message.text)
        if window.ask.tag and window.ask.tag in text.upper():
            yield "tagged", ANSWERS_KEPT
        if fits(window, text):
            yield "fitting", ANSWERS_KEPT
        awaited = self._state.awaited.get(window.ask.agent)
        alone = (Said(0, 0.0, message.id, text, message.attachments),)
        ready = awaited and awaited.prompt.ready
        if ready and ready(replace(window.answer(), versions=alone)):
            yield "readable", ANSWERS_KEPT
