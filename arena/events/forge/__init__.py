"""The Forge: a date converter for a fictional calendar, against an API with a surprise in it.

`deal` gives each agent a `task`, which is a calendar, an API and tests. Play posts the brief, runs
each submission in the sandbox and answers with feedback, while an `attempt` keeps count of the time
and the submissions. `marks` scores the last program, with the rubric in `quality`.
"""

from collections.abc import Iterable, Sequence

from arena.events.forge.attempt import (
    ITEM,
    MIN_WINDOW,
    RESEND_WINDOW,
    Attempt,
    brief,
    code_in,
    feedback,
    resend_request,
)
from arena.events.forge.deal import ForgeDeal, ForgeSection, deal_tasks
from arena.events.forge.marks import PARTS, Submission, describe_key, grounds_of, mark_submission
from arena.events.forge.masters import MastersForge
from arena.events.forge.task import read_trial
from arena.events.interface import (
    Dealer,
    Event,
    Grounds,
    Notable,
    Prompt,
    Room,
    Seat,
    Tally,
    Timing,
    summed,
)
from arena.log.entries import Mark
from arena.transcript import Answer, Transcript


class Forge(Event[ForgeSection, ForgeDeal]):
    name = "forge"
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

    def deal(self, section: ForgeSection, dealer: Dealer) -> ForgeDeal:
        return deal_tasks(section, dealer)

    def length(self, deal: ForgeDeal, timing: Timing) -> float:
        return timing.attempt(deal.window, 2 * deal.submissions, deal.submissions)

    async def play(self, room: Room, deal: ForgeDeal) -> None:
        async def play_seat(seat: Seat) -> None:
            attempt = Attempt.begin(deal, seat.agent.handle)
            while not attempt.is_over:
                if (code := await _ask_for_program(seat, attempt)) is None:
                    return
                result = await seat.run(attempt.run_step, code, attempt.task.job(), item=ITEM)
                attempt.submit(result)

        await room.each(play_seat)

    def marks(self, deal: ForgeDeal, transcript: Transcript, agent: str) -> Iterable[Mark]:
        attempt, last = Attempt.begin(deal, agent), None
        evidence: tuple[int, ...] = ()
        while not attempt.is_over:
            answer = transcript.answer(self.name, agent, attempt.ask_step)
            ran = transcript.run(self.name, agent, attempt.run_step)
            if answer is None or (ran is None and _has_code(answer)):
                return []
            resent = transcript.answer(self.name, agent, attempt.resend_step)
            for one in filter(None, (answer, resent)):
                evidence += one.evidence
                attempt.spend(one)
            if ran is None:
                break
            evidence += (ran.n,)
            attempt.submit(ran.result)
            last = Submission(ran.code, attempt.trials[-1])
        return mark_submission(attempt.task, deal.points, last, evidence)

    def grounds(self, deal: ForgeDeal, transcript: Transcript, mark: Mark) -> Grounds:
        task = deal.tasks[mark.agent]
        steps = (f"tests/{n}" for n in range(deal.submissions, 0, -1))
        ran = next(filter(None, (transcript.run(self.name, mark.agent, s) for s in steps)), None)
        return grounds_of(mark, task, read_trial(task, ran.result) if ran else None)

    def tally(self, deal: ForgeDeal, marks: Sequence[Mark]) -> Tally:
        plain = summed(marks, PARTS, sum(getattr(deal.points, part) for part in PARTS))
        unscored = any(mark.part == "correctness" and mark.value is None for mark in marks)
        share = 1 if unscored else plain.parts["correctness"] / deal.points.correctness
        return Tally({**plain.parts, "quality": plain.parts["quality"] * share}, plain.out_of)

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
        resend_request(seconds), seconds, _has_code, attempt.task.functions, label="feedback"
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
    return Prompt(text, seconds, _has_code, hints=task.functions, label=label)


def _has_code(answer: Answer) -> bool:
    return code_in(answer) is not None
