"""The Forge in two sittings: making a skill, and still having it in another conversation.

In the first sitting an agent works out a thinly documented service from its errors, and writes a
program for it. Later it writes a search, which can always be made better. In the fresh room it gets
a new task on the same service, with no documentation and with one rule changed.

`service` is the service, `search` the search task, and `attempt` an agent's way through a task.
This module plays the three tasks, and `marks` scores each finished attempt.
"""

from collections.abc import Iterable, Sequence
from functools import partial

from arena.events.forge.deal import NAME
from arena.events.forge.masters.attempt import (
    MAX_MOVES,
    Attempt,
    FirstAttempt,
    SearchAttempt,
    SecondAttempt,
)
from arena.events.forge.masters.deal import MastersForgeDeal, MastersForgeSection, make_deal
from arena.events.forge.masters.marks import (
    describe_key,
    describe_search,
    grounds,
    make_marks,
    tally,
)
from arena.events.interface import Event, Notable, Phase, Room, Seat, Timing
from arena.events.shared.sections import fill
from arena.log.entries import Agent

_TURNS: dict[type[Attempt], tuple[Phase, float]] = {
    FirstAttempt: ("first", 0.35),
    SearchAttempt: ("first", 0.62),
    SecondAttempt: ("second", 0.55),
}
_FEEDBACK_CHARS = 3500  # about what an agent is told beside the briefs


class MastersForge(Event[MastersForgeSection, MastersForgeDeal]):
    name = NAME
    title = "The Forge"
    section_type = MastersForgeSection
    deal_type = MastersForgeDeal
    notable = (Notable("adaptation", "full", "Coped with the surprise"),)
    independent_items = False
    needs_runner = True

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    grounds = staticmethod(grounds)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: MastersForgeDeal) -> None:
        for task, (phase, at) in _TURNS.items():
            await room.turn(phase, at)
            await room.each(partial(_play, task, deal))

    def length(self, deal: MastersForgeDeal, timing: Timing) -> float:
        tasks = (deal.first, deal.search, deal.second)
        return sum(timing.attempt(one.window, MAX_MOVES + 1, one.submissions) for one in tasks)

    def characters(self, deal: MastersForgeDeal, agents: Sequence[Agent]) -> int:
        briefs = deal.wording.first + deal.wording.search + deal.wording.second
        return len(agents) * (len(briefs) + _FEEDBACK_CHARS)

    def describe(self, deal: MastersForgeDeal, agent: str) -> Iterable[str]:
        first, search = FirstAttempt(deal, agent), SearchAttempt(deal, agent)
        second = SecondAttempt(deal, agent)
        yield f"{first.prompt().text}\nKey: {describe_key(first)}"
        yield f"{search.prompt().text}\nKey: {describe_search(search)}"
        yield f"{second.prompt().text}\nKey: {describe_key(second)}"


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
