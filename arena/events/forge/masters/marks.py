"""The Masters Forge's marks for a finished attempt, and the finding that is made from them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from arena.events.forge.marks import quality_levels
from arena.events.forge.masters.attempt import LedgerAttempt, SearchAttempt, Submission
from arena.events.forge.masters.search import full_crates
from arena.events.forge.quality import assess
from arena.log.entries import Mark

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
