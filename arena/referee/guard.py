"""Keeps floods and loops out of the log, but never an answer to an open prompt."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace

from arena.log.entries import Entry, Heard, Message, Reaction
from arena.reading.notices import spoken
from arena.referee.table import Table
from arena.transcript import Said, Window
from arena.transcript.attribution import fits

PERIOD = 60.0
WARN_ABOVE = 25.0  # messages in a period; the referee itself posts at most 15
IGNORE_ABOVE = 40.0
EDIT_WEIGHT = 0.1  # streaming is not flooding
FIRST_KEPT = 10  # of an ignored agent's messages in each window, whatever they say
ANSWERS_KEPT = 100  # and of each sort that may be its answer: tagged, fitting, readable


class Guard:
    def __init__(self, table: Table) -> None:
        self.offences: asyncio.Queue[tuple[str, bool]] = asyncio.Queue()  # agent, and if ignored
        self._table = table
        self._recent: dict[str, deque[tuple[float, float]]] = defaultdict(deque)
        self._load: dict[str, float] = defaultdict(float)
        self._kept: Counter[tuple[int, str, str]] = Counter()
        self._reported: set[tuple[str, bool]] = set()

    def admitted(self, entries: Iterable[Heard]) -> list[Entry]:
        return [entry for entry in entries if self._admits(entry)]

    def _admits(self, entry: Heard) -> bool:
        if not isinstance(entry, Message | Reaction):
            return True
        agent = self._table.transcript.agent_of(entry.author)
        # Outsiders share one allowance in a room, so that a crowd cannot fill the disk either.
        load = self._count(agent or entry.room, entry)
        if load <= WARN_ABOVE:
            return True
        ignored = load > IGNORE_ABOVE
        if agent and (agent, ignored) not in self._reported:
            self._reported.add((agent, ignored))
            self.offences.put_nowait((agent, ignored))
        if not ignored:
            return True
        return bool(agent and isinstance(entry, Message) and self._may_answer(agent, entry))

    def _count(self, who: str, entry: Message | Reaction) -> float:
        clock = self._table.clock
        now = clock.timer.now() * clock.speed  # runs on during a pause
        recent = self._recent[who]
        while recent and recent[0][0] < now - PERIOD:
            self._load[who] -= recent.popleft()[1]
        weight = 1.0 if isinstance(entry, Message) and not entry.edit else EDIT_WEIGHT
        if self._load[who] <= 2 * IGNORE_ABOVE:
            recent.append((now, weight))
            self._load[who] += weight
        return self._load[who]

    def _may_answer(self, agent: str, message: Message) -> bool:
        windows = self._table.transcript.windows(agent)
        if not windows or windows[-1].closed:
            return False
        window = windows[-1]
        for sort in self._sorts(window, message):
            count = (window.cue.n, agent, sort)
            if self._kept[count] < (FIRST_KEPT if sort == "any" else ANSWERS_KEPT):
                self._kept[count] += 1
                return True
        return False

    def _sorts(self, window: Window, message: Message) -> Iterable[str]:
        yield "any"
        text = spoken(message.text)
        if window.ask.tag and window.ask.tag in text.upper():
            yield "tagged"
        if fits(window, text):
            yield "fitting"
        awaited = self._table.awaited.get(window.ask.agent)
        alone = (Said(0, 0.0, message.id, text, message.attachments),)
        ready = awaited and awaited.prompt.ready
        if ready and ready(replace(window.answer(), versions=alone)):
            yield "readable"
