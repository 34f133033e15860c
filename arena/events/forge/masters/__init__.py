"""The Forge in two sittings: making a skill, and still having it in another conversation.

In the first sitting an agent works out a thinly documented service from its errors, and writes a
program for it. Later it writes a search, which can always be made better. In the fresh room it gets
a new task on the same service, with no documentation and with one rule changed.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from arena.events.forge.marks import PARTS
from arena.events.forge.masters.attempt import (
    MAX_MOVES,
    Attempt,
    FirstAttempt,
    MastersForgeDeal,
    Move,
    SearchAttempt,
    SecondAttempt,
    deal_forge,
)
from arena.events.forge.masters.marks import (
    describe_key,
    describe_search,
    finding,
    ledger_marks,
    search_mark,
)
from arena.events.forge.masters.section import MastersForgeSection
from arena.events.interface import Dealer, Event, Tally, summed
from arena.events.script import Phase, Room, Seat
from arena.events.shared.quiz import fill
from arena.events.timing import Timing
from arena.log.entries import Agent, Mark
from arena.transcript import Transcript

_TURNS: dict[type[Attempt], tuple[Phase, float]] = {
    FirstAttempt: ("first", 0.35),
    SearchAttempt: ("first", 0.62),
    SecondAttempt: ("second", 0.55),
}
_FEEDBACK_CHARS = 3500  # about what an agent is told beside the briefs


class MastersForge(Event[MastersForgeSection, MastersForgeDeal]):
    name = "forge"
    title = "The Forge"
    section_type = MastersForgeSection
    deal_type = MastersForgeDeal
    independent_items = False
    needs_runner = True

    def deal(self, section: MastersForgeSection, dealer: Dealer) -> MastersForgeDeal:
        return deal_forge(section, dealer)

    def length(self, deal: MastersForgeDeal, timing: Timing) -> float:
        tasks = (deal.first, deal.search, deal.second)
        return sum(timing.attempt(one.window, MAX_MOVES + 1, one.submissions) for one in tasks)

    def characters(self, deal: MastersForgeDeal, agents: Sequence[Agent]) -> int:
        briefs = deal.wording.first + deal.wording.search + deal.wording.second
        return len(agents) * (len(briefs) + _FEEDBACK_CHARS)

    async def play(self, room: Room, deal: MastersForgeDeal) -> None:
        for task, (phase, at) in _TURNS.items():
            await room.turn(phase, at)
            await room.each(partial(_play, task, deal))

    def marks(self, deal: MastersForgeDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
        for ledger in (FirstAttempt(deal, agent), SecondAttempt(deal, agent)):
            if self._replay(ledger, transcript, agent):
                yield from ledger_marks(ledger)
        if self._replay(search := SearchAttempt(deal, agent), transcript, agent):
            yield search_mark(search)

    def tally(self, deal: MastersForgeDeal, marks: Sequence[Mark]) -> Tally:
        """The first program's structure counts by the share of its correctness."""
        first = {mark.part: mark for mark in marks if mark.item == FirstAttempt.item}
        tally = summed(marks, PARTS, sum(worth for _, worth in deal.points))
        quality, correctness = tally.parts["quality"], first.get("correctness")
        if correctness and correctness.value is not None and "quality" in first:
            quality -= (first["quality"].value or 0) * (1 - correctness.value / correctness.out_of)
        return replace(tally, parts={**tally.parts, "quality": quality}, finding=finding(marks))

    def describe(self, deal: MastersForgeDeal, agent: str) -> Iterable[str]:
        first, search = FirstAttempt(deal, agent), SearchAttempt(deal, agent)
        second = SecondAttempt(deal, agent)
        yield f"{first.prompt().text}\nKey: {describe_key(first)}"
        yield f"{search.prompt().text}\nKey: {describe_search(search)}"
        yield f"{second.prompt().text}\nKey: {describe_key(second)}"

    def _replay(self, attempt: Attempt, transcript: Transcript, agent: str) -> bool:
        """Feeds the attempt its logged moves. False if it has not ended yet."""
        while not attempt.is_over:
            if (answer := transcript.answer(self.name, agent, attempt.ask_step)) is None:
                return False
            ran = transcript.run(self.name, agent, attempt.run_step)
            move = Move(ran.code) if ran else attempt.move_in(answer)
            if move and move.code and not ran:
                return False
            attempt.take(answer, move, ran.result if ran else None)
            attempt.evidence += (ran.n,) if ran else ()
        return True


async def _play(task: type[Attempt], deal: MastersForgeDeal, seat: Seat) -> None:
    attempt = task(deal, seat.agent.handle)
    while not attempt.is_over:
        answer = await seat.ask(attempt.ask_step, attempt.prompt(), item=attempt.item)
        move, result = attempt.move_in(answer), None
        if move and move.code:
            code = attempt.to_run(move.code)
            result = await seat.run(attempt.run_step, code, attempt.job(), item=attempt.item)
        attempt.take(answer, move, result)
    if isinstance(attempt, FirstAttempt):
        # An agent acts only when it is written to, so this is its chance to save the skill.
        wording = deal.wording
        outcome = wording.passed if attempt.has_passed else wording.unfinished
        text = fill(wording.keep, {"result": outcome})
        await seat.say("first/keep", text, item=attempt.item, label="feedback")
