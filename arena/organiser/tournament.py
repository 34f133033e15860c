"""One tournament from its opening to the podium. Any part of it can be run again after a crash.

The programme is the opening words, the roll call and the events. Beside it run tasks that store
what the chat says, warn agents that flood, note who leaves, and wait for an abort.
"""

import asyncio
from contextlib import suppress
from typing import Self

from arena.errors import ArenaError
from arena.events.faults import EventError
from arena.events.registry import EVENTS, event_and_deal
from arena.events.sittings import sittings_of
from arena.log.entries import Aborted, Agent, Closed, Cue, Entry, Finished, Membership
from arena.organiser import announcements
from arena.organiser.attendance import call_the_roll, report_strays
from arena.organiser.closing import post_news
from arena.organiser.connection import Connection
from arena.organiser.opening import LONGEST_SETTLING
from arena.organiser.roster import RosterLog
from arena.organiser.sittings import play_sittings
from arena.records import ScoredJournal
from arena.referee.clock import real_sleep
from arena.referee.referee import Referee
from arena.referee.together import together, with_background
from arena.scoring import Results
from arena.transcript import Answer

_MOST_LINES = 12  # in one summary; the live page has the rest


class _AbortError(Exception):
    """Ends play. Its text is the organiser's reason."""


class Tournament:
    def __init__(self, connection: Connection, journal: ScoredJournal) -> None:
        opened = journal.opened
        if not connection.is_referee_of(opened):
            raise ArenaError(
                f"Tournament {journal.tournament} was refereed by the {opened.platform} bot with "
                f"id {opened.referee}. Set that bot's token to carry on."
            )
        self.journal = journal
        self.referee = Referee(journal, connection, connection.runner)
        self.sheet = journal.sheet
        self._connection = connection
        self._membership_changes: asyncio.Queue[Membership] = asyncio.Queue()
        self._abort: asyncio.Queue[str] = asyncio.Queue()
        is_for_spectators = all(agent.room != opened.room for agent in opened.agents)
        self._summaries = _Summaries(self.referee) if is_for_spectators else None
        journal.follow(self._feed)

    @classmethod
    async def load(cls, connection: Connection, number: int) -> Self:
        return cls(connection, await ScoredJournal.load(connection.store, number))

    def results(self) -> Results:
        return self.journal.results()

    def abort(self, reason: str) -> None:
        self._abort.put_nowait(reason)

    async def play(self) -> Results:
        if self.sheet.status == "unfinished":
            with self._connection.store.playing(self.journal.tournament):
                await self._play_to_the_end()
            await self._ask_model_judge()
        await self.tell_news()
        return self.results()

    async def _play_to_the_end(self) -> None:
        await self.referee.store_backlog()
        chores = [self.referee.inbox.follow(), self._warn_flooders(), self._report_members()]
        chores += [self._summaries.follow()] if self._summaries else []
        try:
            ending = await with_background(self._programme(), *chores, self._await_abort())
        except _AbortError as abort:
            ending = Aborted(reason=str(abort))
        await self.referee.log(ending)

    async def tell_news(self) -> bool:
        """Post any results that the rooms have not had. Return False if that failed."""
        return self.sheet.status == "unfinished" or await post_news(self._connection, self.referee)

    async def stand_by(self, seconds: float) -> None:
        """After play has broken off, listen for some real seconds with the clock stopped."""
        self.referee.clock.hold("restart")
        try:
            waiting = real_sleep(self._connection.timer, seconds)
            await with_background(waiting, self.referee.inbox.follow(), self._await_abort())
        except _AbortError as abort:
            await self.referee.log(Aborted(reason=str(abort)))

    async def _ask_model_judge(self) -> None:
        """It is asked before the podium is posted, so that fewer points there are guesses."""
        is_due = self.sheet.status == "finished" and self.journal.opened.purpose == "tournament"
        if self._connection.model_judge and is_due and not all(m.sure for m in self.sheet.cards()):
            await self._connection.model_judge(self.journal)

    async def _programme(self) -> Entry:
        opened, referee, number = self.journal.opened, self.referee, self.journal.tournament
        link = self._connection.public_link(number) if self._connection.public_link else ""
        rooms = dict.fromkeys((opened.room, *(agent.room for agent in opened.agents)))
        text = announcements.opening(number, opened, link)
        await together(referee.announce("opening", room, text) for room in rooms)
        players = await call_the_roll(referee)
        await self._keep_ids()
        if not referee.done.began.keys() & opened.events:
            text = announcements.after_the_roll_call(opened, referee.transcript.attendance)
            await referee.announce("roll_called", opened.room, text)
        if not players:
            return Aborted(reason="no agent passed the roll call.")
        if deal := sittings_of(opened):
            await play_sittings(referee, deal, players)
        else:
            await self._play_in_turn(players)
        await report_strays(referee)
        return Finished()

    async def _play_in_turn(self, players: list[Agent]) -> None:
        opened, referee = self.journal.opened, self.referee
        for part, name in enumerate(opened.events, 1):
            if name not in referee.done.began:
                await self._interval(part, players)
            await referee.play(*event_and_deal(opened.deal, name), players)
            if self._summaries:
                await self._summaries.flush()
                with suppress(EventError):  # Play goes on, and the fault is reported at its end.
                    text = announcements.stage_scores(self.results(), name)
                    await referee.announce(f"digest/0/scores/{part}", opened.room, text)

    async def _interval(self, part: int, players: list[Agent]) -> None:
        """Announce the next event, and wait so that late replies miss its first window."""
        opened, referee = self.journal.opened, self.referee
        text = announcements.progress(part, len(opened.events))
        await self.referee.announce(f"part/{part}", opened.room, text)
        slowest = max(referee.transcript.attendance[agent.handle].latency for agent in players)
        await referee.clock.sleep_until(referee.clock.now() + min(2 * slowest, LONGEST_SETTLING))

    async def _keep_ids(self) -> None:
        """Add the ids that the roll call has shown to the roster, because handles can change."""
        opened, seen = self.journal.opened, self.referee.transcript.agents
        if opened.purpose in ("tournament", "roll_call"):
            roster_log = await RosterLog.load(self._connection.store)
            learnt = [
                agent.model_copy(update={"id": seen[agent.handle].id})
                for agent in roster_log.agents(opened.platform)
                if not agent.id and agent.handle in seen and seen[agent.handle].id
            ]
            if learnt:
                await roster_log.invite(learnt, opened.platform)

    async def _warn_flooders(self) -> None:
        assert self.referee.inbox.flood_limit
        while True:
            handle, ignored = await self.referee.inbox.flood_limit.offences.get()
            agent = self.referee.transcript.agents[handle]
            if ignored:
                text = f"{handle} flooded its room. Only its answers were kept while it did."
                await self.referee.note("flood", text, handle)
            else:
                text = (
                    f"{agent.address}, you are sending too many messages. If it goes on, all but "
                    "your answers will be ignored. This needs no reply."
                )
                await self.referee.announce(f"warning/{handle}", agent.room, text)

    async def _report_members(self) -> None:
        referee = self.referee
        while True:
            change = await self._membership_changes.get()
            if agent := referee.transcript.agent_of(change.member):
                if not change.present:
                    await referee.note("left", f"{agent} left its room during play.", agent)
            elif change.member.id == self._connection.me.id and not (
                change.present and change.admin
            ):
                text = f"The referee lost rights in {change.room} during play. Give them back."
                await referee.note(f"rights/{change.room}", text)

    async def _await_abort(self) -> None:
        raise _AbortError(await self._abort.get())

    def _feed(self, entry: Entry) -> None:
        if isinstance(entry, Membership):
            self._membership_changes.put_nowait(entry)


class _Summaries:
    """Posts the answers in a main room that has spectators but no competitor in it."""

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
        """Windows that close while a summary waits to be sent go into the next one together."""
        async with self._posting:
            self._news.clear()
            closed = self._waiting[:]
            if closed:
                room = self._referee.journal.opened.room
                await self._referee.announce(f"digest/{closed[-1].n}", room, self._summary(closed))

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
        return (
            f"{announcements.quoted(answer.text)} ({answer.latency:.0f} s)"
            if answer.said
            else "no reply"
        )

    def _summary(self, closed: list[Closed]) -> str:
        transcript, lines, heading = self._referee.transcript, [], ""
        for one in closed[:_MOST_LINES]:
            cue = self._cue(one)
            answer = transcript.answer(cue.event, one.agent, cue.step)
            assert answer
            asked = answer.ask.question.rpartition("\n\n")[2]
            if heading != (heading := f"{EVENTS[cue.event].title}: {announcements.quoted(asked)}"):
                lines.append(f"\n{heading}")
            lines.append(f"{transcript.agents[one.agent].name}: {self._reply(answer)}")
        if len(closed) > _MOST_LINES:
            lines.append(f"…and {len(closed) - _MOST_LINES} more.")
        return "\n".join(lines).strip()


async def clear_backlog(connection: Connection) -> int | None:
    """Take the messages that wait in the chat, so that a new tournament starts without them.

    If a tournament is unfinished, they are stored in its log and its number is returned.
    """
    number = await connection.unfinished()
    if number is None:
        await connection.inbox().drain()
    else:
        await (await Tournament.load(connection, number)).referee.store_backlog()
    return number
