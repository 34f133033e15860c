"""Summaries of the answers, for a main room that has spectators but no competitor in it."""

import asyncio

from arena.events.registry import EVENTS
from arena.log.entries import Closed, Cue, Entry
from arena.organiser.announcements import quoted
from arena.referee.referee import Referee
from arena.transcript import Answer

MOST_LINES = 12  # in one digest; the live page has the rest


class Summaries:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._waiting: list[Closed] = []
        self._news = asyncio.Event()
        self._posting = asyncio.Lock()
        referee.journal.follow(self._feed)

    async def follow(self) -> None:
        while True:
            await self._news.wait()
            await self.flush()

    async def flush(self) -> None:
        """Windows that close while a digest waits for its slot share the next one."""
        async with self._posting:
            self._news.clear()
            closed = self._waiting[:]
            if closed:
                room = self._referee.journal.opened.room
                await self._referee.announce(f"digest/{closed[-1].n}", room, self._digest(closed))

    def _feed(self, entry: Entry) -> None:
        if isinstance(entry, Closed) and self._cue(entry).event in EVENTS:
            self._waiting.append(entry)
            self._news.set()
        elif isinstance(entry, Cue) and entry.step.startswith("digest/") and not entry.event:
            told = int(entry.step.split("/")[1])
            self._waiting = [closed for closed in self._waiting if closed.n > told]

    def _cue(self, closed: Closed) -> Cue:
        cue = self._referee.journal.entries[closed.cue - 1]
        assert isinstance(cue, Cue)
        return cue

    def _reply(self, answer: Answer) -> str:
        """While files are held, a judge in this room must not learn whose words a card shows."""
        if self._referee.journal.opened.hold_files:
            return "done"
        return f"{quoted(answer.text)} ({answer.latency:.0f} s)" if answer.said else "no reply"

    def _digest(self, closed: list[Closed]) -> str:
        transcript, lines, heading = self._referee.transcript, [], ""
        for one in closed[:MOST_LINES]:
            cue = self._cue(one)
            answer = transcript.answer(cue.event, one.agent, cue.step)
            assert answer
            asked = answer.ask.question.rpartition("\n\n")[2]
            if heading != (heading := f"{EVENTS[cue.event].title}: {quoted(asked)}"):
                lines.append(f"\n{heading}")
            lines.append(f"{transcript.agents[one.agent].name}: {self._reply(answer)}")
        if len(closed) > MOST_LINES:
            lines.append(f"…and {len(closed) - MOST_LINES} more.")
        return "\n".join(lines).strip()
