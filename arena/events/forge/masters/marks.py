"""The Forge's marks in the Masters, for each attempt that has ended.

A task on the service is marked by its last program, for correctness and adaptation, and the first
one also for quality. The search is marked by its best program.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.events.forge.deal import NAME
from arena.events.forge.marks import NO_PROGRAM, PARTS, mark_quality, mark_tests
from arena.events.forge.masters.attempt import (
    Attempt,
    FirstAttempt,
    LedgerAttempt,
    Move,
    SearchAttempt,
    SecondAttempt,
    Submission,
)
from arena.events.forge.masters.deal import MastersForgeDeal
from arena.events.forge.masters.search import full_crates
from arena.events.interface import Grounds, Tally, summed
from arena.events.shared.marks import Item
from arena.log.entries import Mark
from arena.transcript import Transcript

_TESTS = {
    ("first", "correctness"): "of depots' numbers and stock",
    ("first", "adaptation"): "of reading a whole ledger",
    ("second", "correctness"): "that stay clear of the change",
    ("second", "adaptation"): "that touch the change",
}


def make_marks(deal: MastersForgeDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
    for ledger in (FirstAttempt(deal, agent), SecondAttempt(deal, agent)):
        if _replay(ledger, transcript, agent):
            yield from _mark_ledger(ledger)
    search = SearchAttempt(deal, agent)
    if _replay(search, transcript, agent):
        yield _mark_search(search)


def tally(deal: MastersForgeDeal, marks: Sequence[Mark]) -> Tally:
    """The first program's quality counts by the share of its correctness."""
    first = {mark.part: mark for mark in marks if mark.item == FirstAttempt.item}
    total = summed(marks, PARTS, sum(worth for _, worth in deal.points))
    quality, correctness = total.parts["quality"], first.get("correctness")
    if correctness and correctness.value is not None and "quality" in first:
        quality -= (first["quality"].value or 0) * (1 - correctness.value / correctness.out_of)
    return replace(total, parts={**total.parts, "quality": quality}, finding=_finding(marks))


def grounds(deal: MastersForgeDeal, transcript: Transcript, mark: Mark) -> Grounds:
    if mark.item == SearchAttempt.item:
        return Grounds("The best program counts, with the mean of its hidden cases.")
    return Grounds(
        f"{mark.out_of:g} points, shared equally among the hidden tests "
        f"{_TESTS[mark.item, mark.part]}. Only the last program counts."
    )


def _replay(attempt: Attempt, transcript: Transcript, agent: str) -> bool:
    """Feeds the attempt its logged moves. False if it has not ended yet."""
    while not attempt.is_over:
        if (answer := transcript.answer(NAME, agent, attempt.ask_step)) is None:
            return False
        ran = transcript.run(NAME, agent, attempt.run_step)
        move = Move(ran.code) if ran else attempt.move_in(answer)
        if move and move.code and not ran:
            return False
        attempt.take(answer, move, ran.result if ran else None)
        attempt.evidence += (ran.n,) if ran else ()
    return True


def _mark_ledger(attempt: LedgerAttempt) -> Iterator[Mark]:
    points = attempt.deal.points
    item = Item(attempt.item, describe_key(attempt), attempt.evidence)
    last = attempt.submissions[-1] if attempt.submissions else None
    for group, part in enumerate(("correctness", "adaptation"), 1):
        tests = len(attempt.checks()[group])
        outcome = (tests, attempt.faults(group, last.batches[group])) if last else None
        out_of = getattr(points, f"{attempt.item}_{part}")
        yield mark_tests(item, part, out_of, _TESTS[attempt.item, part], outcome)
    if not attempt.is_later:
        code = last.code if last else None
        api = attempt.service.functions["read"]
        yield mark_quality(item, points.first_quality, code, attempt.functions, api)


def describe_key(attempt: LedgerAttempt) -> str:
    service = attempt.service
    (light, heavy), (_, cancelled, went_out) = service.units, service.marks
    change = f" In the second sitting, {attempt.notice}." if attempt.is_later else ""
    return (
        f"The key to depot {service.depots[0].number} is {service.key(service.depots[0])!r}. Pages "
        f"hold {service.page} rows, counted from {service.first_row}. A {light} holds "
        f"{service.weights[0]} kg and a {heavy} {service.weights[1]} kg. Rows marked {cancelled} "
        f"count for nothing, and those marked {went_out} are taken off.{change}"
    )


def _mark_search(attempt: SearchAttempt) -> Mark:
    search, loads = attempt.deal.search, attempt.deal.loads[1:]

    def scored(submission: Submission) -> tuple[float, str]:
        outcomes = submission.batches[1].calls
        pairs = zip(loads, outcomes, strict=True)
        counts = [full_crates(load, search.limit, outcome) for load, outcome in pairs]
        shares = [
            max(0, count - load.baseline) / (search.crates - load.baseline)
            for load, count in zip(loads, counts, strict=True)
        ]
        failed = sum(outcome.kind != "returned" for outcome in outcomes)
        stops = f" It failed or was stopped in {failed} of them." if failed else ""
        reason = f"Fills {', '.join(map(str, counts))} crates in the hidden cases.{stops}"
        return sum(shares) / len(shares), reason

    share, reason = max(map(scored, attempt.submissions), default=(0.0, NO_PROGRAM))
    item = Item(attempt.item, describe_search(attempt), attempt.evidence)
    return item.mark("quality", share, attempt.deal.points.search_quality, reason)


def describe_search(attempt: SearchAttempt) -> str:
    baselines = ", ".join(str(load.baseline) for load in attempt.deal.loads[1:])
    return (
        f"Each hidden case scores from nothing at the greedy method's count ({baselines}) to full "
        f"marks at {attempt.deal.search.crates} crates."
    )


def _finding(marks: Sequence[Mark]) -> str:
    shares = {(m.item, m.part): m.value / m.out_of for m in marks if m.value is not None}
    lines = []
    if (learnt := shares.get(("first", "correctness"))) is not None:
        reads = shares.get(("first", "adaptation"))
        extent = (
            "worked out" if learnt == 1 else "partly worked out" if reads else "did not work out"
        )
        lines.append(f"{extent} the API")
    if (kept := shares.get(("second", "correctness"))) is not None:
        adapted = shares.get(("second", "adaptation")) == 1
        used = f"used it again in the fresh room, {'with' if adapted else 'but missed'} its change"
        lines.append(used if kept else "could not use it in the fresh room")
    if (searched := shares.get(("search", "quality"))) is not None:
        lines.append(f"closed {searched:.0%} of the gap between a greedy search and the best")
    return "; ".join(lines)
