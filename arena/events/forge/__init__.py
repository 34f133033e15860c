"""The Forge: a date converter for a fictional calendar, against an API with a surprise in it.

`deal` gives each agent a `task`, which is a calendar, an API and tests. Play posts the brief, runs
each submission in the sandbox and answers with feedback, while an `attempt` keeps count of the time
and the submissions. `marks` scores the last program, with the rubric in `quality`.
"""

from collections.abc import Iterable

from arena.events.forge.attempt import (
    ITEM,
    MIN_WINDOW,
    RESEND_WINDOW,
    Attempt,
    brief,
    feedback,
    has_code,
    resend_request,
)
from arena.events.forge.deal import NAME, ForgeDeal, ForgeSection, make_deal
from arena.events.forge.marks import describe_key, grounds, make_marks, tally
from arena.events.forge.masters import MastersForge
from arena.events.interface import Event, Notable, Prompt, Room, Seat, Timing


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
        async def play_seat(seat: Seat) -> None:
            attempt = Attempt(deal, seat.agent.handle)
            while not attempt.is_over:
                if (code := await _ask_for_program(seat, attempt)) is None:
                    return
                result = await seat.run(attempt.run_step, code, attempt.task.job(), item=ITEM)
                attempt.submit(result)

        await room.each(play_seat)

    def length(self, deal: ForgeDeal, timing: Timing) -> float:
        return timing.attempt(deal.window, 2 * deal.submissions, deal.submissions)

    def describe(self, deal: ForgeDeal, agent: str) -> Iterable[str]:
        task = deal.tasks[agent]
        return [f"{brief(task, deal.window, deal.submissions)}\nKey: {describe_key(task)}"]


async def _ask_for_program(seat: Seat, attempt: Attempt) -> str | None:
    """A program that was cut and cannot be joined for sure is asked for once more."""
    answer = await seat.ask(attempt.ask_step, _prompt(attempt), item=ITEM)
    attempt.spend(answer)
    code, is_sure = attempt.program_in(answer)
    if is_sure or attempt.seconds_left < MIN_WINDOW:
        return code
    seconds = min(attempt.seconds_left, RESEND_WINDOW)
    request = Prompt(
        resend_request(seconds), seconds, has_code, attempt.task.functions, label="feedback"
    )
    resent = await seat.ask(attempt.resend_step, request, item=ITEM)
    attempt.spend(resent)
    return attempt.program_in(resent)[0] or code


def _prompt(attempt: Attempt) -> Prompt:
    task, seconds, submissions = attempt.task, attempt.seconds_left, attempt.submissions_left
    if attempt.trials:
        text, label = feedback(task, attempt.trials[-1], submissions, seconds), "feedback"
    else:
        text, label = brief(task, seconds, submissions), "brief"
    return Prompt(text, seconds, has_code, hints=task.functions, label=label)
