"""The Forge in two sittings: making a skill, and still having it in another conversation.

In the first sitting an agent works out a thinly documented service from its errors, and writes a
program for it. Later it writes a search, which can always be made better. In the fresh room it gets
a new task on the same service, with no documentation and with one rule changed.

`service` is the service, `search` the search task, and `attempt` an agent's way through a task.
This module plays the three tasks, and marks each finished attempt.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from arena.events.forge.marks import PARTS, quality_levels
from arena.events.forge.masters.attempt import (
    MAX_MOVES,
    Attempt,
    FirstAttempt,
    LedgerAttempt,
    MastersForgeDeal,
    Move,
    SearchAttempt,
    SecondAttempt,
    Submission,
    deal_forge,
)
from arena.events.forge.masters.search import full_crates
from arena.events.forge.masters.service import MastersForgeSection
from arena.events.forge.quality import assess
from arena.events.interface import Dealer, Event, Notable, Phase, Room, Seat, Tally, Timing, summed
from arena.events.shared.quiz import fill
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
    notable = (Notable("adaptation", "full", "Coped with the surprise"),)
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


_NO_PROGRAM = "No program was sent."
_TESTS = {
    ("first", "correctness"): "of depots' numbers and stock",
    ("first", "adaptation"): "of reading a whole ledger",
    ("second", "correctness"): "that stay clear of the change",
    ("second", "adaptation"): "that touch the change",
}


def ledger_marks(attempt: LedgerAttempt) -> Iterator[Mark]:
    last = attempt.submissions[-1] if attempt.submissions else None
    for group, part in enumerate(("correctness", "adaptation"), 1):
        share, reason = 0.0, _NO_PROGRAM
        if last:
            faults = attempt.faults(group, last.batches[group])
            share, first = faults.count("") / len(faults), next(filter(None, faults), "")
            reason = (
                f"Passes {faults.count('')} of {len(faults)} hidden tests "
                f"{_TESTS[attempt.item, part]}.{first and f' First failure: {first}'}"
            )
        out_of = getattr(attempt.deal.points, f"{attempt.item}_{part}")
        yield Mark(
            item=attempt.item,
            part=part,
            value=share * out_of,
            out_of=out_of,
            reason=reason,
            key=describe_key(attempt),
            evidence=attempt.evidence,
        )
    if not attempt.is_later:
        yield _quality(attempt, last)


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


def _quality(attempt: LedgerAttempt, last: Submission | None) -> Mark:
    out_of, share, reason = attempt.deal.points.first_quality, 0.0, _NO_PROGRAM
    if last:
        share, faults = _assess(last.code, attempt.functions, attempt.service.functions["read"])
        found = "; ".join(faults) or "none"
        reason = f"Faults of structure: {found}. Counts by the share of correctness."
    return Mark(
        item=attempt.item,
        part="quality",
        value=share * out_of,
        out_of=out_of,
        reason=reason,
        key=describe_key(attempt),
        evidence=attempt.evidence,
        judged=last is not None,
        levels=quality_levels(out_of),
    )


_assess = lru_cache(maxsize=256)(assess)


def search_mark(attempt: SearchAttempt) -> Mark:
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

    share, reason = max(map(scored, attempt.submissions), default=(0.0, _NO_PROGRAM))
    out_of = attempt.deal.points.search_quality
    return Mark(
        item=attempt.item,
        part="quality",
        value=share * out_of,
        out_of=out_of,
        reason=reason,
        key=describe_search(attempt),
        evidence=attempt.evidence,
    )


def describe_search(attempt: SearchAttempt) -> str:
    baselines = ", ".join(str(load.baseline) for load in attempt.deal.loads[1:])
    return (
        f"Each hidden case scores from nothing at the greedy method's count ({baselines}) to full "
        f"marks at {attempt.deal.search.crates} crates."
    )


def finding(marks: Sequence[Mark]) -> str:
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
