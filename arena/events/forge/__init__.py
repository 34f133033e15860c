"""The Forge: a date converter for a fictional calendar, against an API with a surprise in it.

`deal` gives each agent a `task`, which is a calendar, an API and tests. Play posts the brief, runs
each submission in the sandbox and answers with feedback, while an `attempt` keeps count of the time
and the submissions. `marks` scores the last program, with the rubric in `quality`.
"""

from collections.abc import Iterable

from arena.events.forge.attempt import ITEM, MIN_WINDOW, Attempt
from arena.events.forge.deal import NAME, ForgeDeal, ForgeSection, make_deal
from arena.events.forge.marks import describe_key, grounds, make_marks, tally
from arena.events.forge.masters import MastersForge
from arena.events.interface import Event, Notable, Room, Seat, Timing


class Forge(Event[ForgeSection, ForgeDeal]):
    name = NAME
    title = "The Forge"
    number = 5
    in_subtotal = True
    section_type = ForgeSection
    deal_type = ForgeDeal
    notable = (Notable("adaptation", "full", "Coped with the surprise"),)
    independent_items = False
    needs_runner = True
    in_two_sittings = MastersForge()
    scorer = 2

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    grounds = staticmethod(grounds)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: ForgeDeal) -> None:
        await room.each(lambda seat: _play(seat, Attempt(deal, seat.agent.handle)))

    def length(self, deal: ForgeDeal, timing: Timing) -> float:
        return timing.attempt(deal.window, 2 * deal.submissions, deal.submissions)

    def describe(self, deal: ForgeDeal, agent: str) -> Iterable[str]:
        yield f"{Attempt(deal, agent).prompt().text}\nKey: {describe_key(deal.tasks[agent])}"


async def _play(seat: Seat, attempt: Attempt) -> None:
    while not attempt.is_over:
        answer = await seat.ask(attempt.ask_step, attempt.prompt(), item=ITEM)
        attempt.spend(answer)
        code, is_sure = attempt.program_in(answer)
        # A program that was cut and cannot be joined for sure is asked for once more.
        if not is_sure and attempt.seconds_left >= MIN_WINDOW:
            resent = await seat.ask(attempt.resend_step, attempt.resend_prompt(), item=ITEM)
            attempt.spend(resent)
            code = attempt.program_in(resent)[0] or code
        if code is None:
            return
        attempt.submit(code, await seat.run(attempt.run_step, code, attempt.task.job(), item=ITEM))
