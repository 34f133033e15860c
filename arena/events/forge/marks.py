"""The three marks for an agent's last submission: correctness, quality and adaptation.

The Masters form makes its marks for hidden tests and for quality with the same functions.
"""

from collections.abc import Iterator, Sequence

from arena.events.forge.attempt import ITEM, Attempt, describe, has_code
from arena.events.forge.deal import NAME, ForgeDeal
from arena.events.forge.quality import assess
from arena.events.forge.task import Task, read_trial
from arena.events.interface import Grounds, Tally, summed
from arena.events.shared.marks import Item, levels_near
from arena.log.entries import Mark
from arena.transcript import Transcript

PARTS = ("correctness", "quality", "adaptation")
NO_PROGRAM = "No program was sent."
_PLAIN_TESTS, _SURPRISING_TESTS = "that stay clear of the surprise", "that touch the surprise"
_QUALITY_LEVELS = (
    "Unreadable, or fitted to the sample calls.",
    "Hard to follow: tangled, repetitive or padded.",
    "Readable, with clear faults in names, structure or the handling of errors.",
    "Clean, with a small fault or two.",
    "Small, well-named functions, one place that talks to the API, and nothing spare.",
)


def make_marks(deal: ForgeDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
    attempt = Attempt(deal, agent)
    if not _replay(attempt, transcript, agent):
        return
    task, points = attempt.task, deal.points
    item = Item(ITEM, describe_key(task), attempt.evidence)
    plain = surprising = None
    if attempt.trials:
        plain = len(task.plain), list(map(describe, attempt.trials[-1].plain))
        surprising = len(task.surprising), list(map(describe, attempt.trials[-1].surprising))
    yield mark_tests(item, "correctness", points.correctness, _PLAIN_TESTS, plain)
    yield mark_quality(item, points.quality, attempt.code, task.functions, task.api.months)
    yield mark_tests(item, "adaptation", points.adaptation, _SURPRISING_TESTS, surprising)


def _replay(attempt: Attempt, transcript: Transcript, agent: str) -> bool:
    """Feeds the attempt its logged answers and runs. False if it has not ended yet."""
    while not attempt.is_over:
        answer = transcript.answer(NAME, agent, attempt.ask_step)
        ran = transcript.run(NAME, agent, attempt.run_step)
        if answer is None or (ran is None and has_code(answer)):
            return False
        attempt.spend(answer)
        if resent := transcript.answer(NAME, agent, attempt.resend_step):
            attempt.spend(resent)
        if ran is None:
            break
        attempt.submit(ran.code, ran.result)
        attempt.evidence += (ran.n,)
    return True


def mark_tests(
    item: Item, part: str, out_of: float, which: str, outcome: tuple[int, Sequence[str]] | None
) -> Mark:
    """`outcome` is the number of tests and a fault for each that failed, if a program was sent."""
    if outcome is None:
        return item.mark(part, 0, out_of, NO_PROGRAM)
    tests, faults = outcome
    passed = tests - len(faults)
    example = f" First failure: {faults[0]}" if faults else ""
    reason = f"Passes {passed} of {tests} hidden tests {which}.{example}"
    return item.mark(part, passed / tests, out_of, reason)


def mark_quality(
    item: Item, out_of: float, code: str | None, functions: tuple[str, ...], api: str
) -> Mark:
    if code is None:
        return item.mark("quality", 0, out_of, NO_PROGRAM, _QUALITY_LEVELS)
    share, faults = assess(code, functions, api)
    found = "; ".join(faults) or "none"
    reason = f"Faults of structure: {found}. Counts by the share of correctness."
    return item.mark("quality", share, out_of, reason, _QUALITY_LEVELS, judged=out_of > 0)


def tally(deal: ForgeDeal, marks: Sequence[Mark]) -> Tally:
    """Quality counts by the share of correctness."""
    plain = summed(marks, PARTS, sum(getattr(deal.points, part) for part in PARTS))
    unscored = any(mark.part == "correctness" and mark.value is None for mark in marks)
    share = 1 if unscored else plain.parts["correctness"] / deal.points.correctness
    return Tally({**plain.parts, "quality": plain.parts["quality"] * share}, plain.out_of)


def describe_key(task: Task) -> str:
    return (
        "The last program converts both ways, refuses dates that do not exist, takes the epoch "
        f"and month lengths from the API, and heeds its error: {task.api.error(task.calendar)}."
    )


def grounds(deal: ForgeDeal, transcript: Transcript, mark: Mark) -> Grounds:
    """For correctness or adaptation: every hidden test, and how the last program fared in it."""
    task, is_plain = deal.tasks[mark.agent], mark.part == "correctness"
    tests = task.plain if is_plain else task.surprising
    rule = (
        f"{mark.out_of:g} points, shared equally among {len(tests)} hidden tests "
        f"{_PLAIN_TESTS if is_plain else _SURPRISING_TESTS} in the API. Only the last "
        "program counts, and a test passes when all of its calls do."
    )
    lines = []
    runs = (transcript.run(NAME, mark.agent, f"tests/{n}") for n in range(deal.submissions, 0, -1))
    if last_run := next(filter(None, runs), None):
        trial = read_trial(task, last_run.result)
        failed = dict(trial.plain if is_plain else trial.surprising)
        for n, test in enumerate(tests, 1):
            fault = next((describe((case, failed[case])) for case in test if case in failed), "")
            calls = ", ".join(map(str, test))
            lines.append(f"{n}. Failed: {fault}" if fault else f"{n}. Passed: {calls}")
    return Grounds(rule, levels_near(mark, len(tests), "Passes {}."), tuple(lines))
