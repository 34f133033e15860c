"""The three marks for an agent's last submission: correctness, quality and adaptation."""

from functools import lru_cache
from typing import NamedTuple

from arena.events.forge.attempt import ITEM, describe
from arena.events.forge.deal import Points
from arena.events.forge.quality import assess
from arena.events.forge.task import Failure, Task, Trial
from arena.events.interface import Grounds
from arena.log.entries import Level, Mark

PARTS = ("correctness", "quality", "adaptation")
_QUALITY_LEVELS = (
    "Unreadable, or fitted to the sample calls.",
    "Hard to follow: tangled, repetitive or padded.",
    "Readable, with clear faults in names, structure or the handling of errors.",
    "Clean, with a small fault or two.",
    "Small, well-named functions, one place that talks to the API, and nothing spare.",
)


class Submission(NamedTuple):
    code: str
    trial: Trial


class _Finding(NamedTuple):
    share: float
    reason: str


def mark_submission(
    task: Task, points: Points, last: Submission | None, evidence: tuple[int, ...]
) -> list[Mark]:
    findings = [_Finding(0, "No program was sent.")] * len(PARTS)
    if last:
        findings = [
            _passed(len(task.plain), last.trial.plain, "that stay clear of the surprise"),
            _quality(last.code, task),
            _passed(len(task.surprising), last.trial.surprising, "that touch the surprise"),
        ]
    return [
        Mark(
            item=ITEM,
            part=part,
            value=finding.share * getattr(points, part),
            out_of=getattr(points, part),
            reason=finding.reason,
            key=describe_key(task),
            evidence=evidence,
            judged=part == "quality" and last is not None and points.quality > 0,
            levels=quality_levels(points.quality) if part == "quality" else (),
        )
        for part, finding in zip(PARTS, findings, strict=True)
    ]


def quality_levels(out_of: float) -> tuple[Level, ...]:
    steps = len(_QUALITY_LEVELS) - 1
    return tuple(Level(value=out_of * n / steps, text=t) for n, t in enumerate(_QUALITY_LEVELS))


def describe_key(task: Task) -> str:
    return (
        "The last program converts both ways, refuses dates that do not exist, takes the epoch "
        f"and month lengths from the API, and heeds its error: {task.api.error(task.almanac)}."
    )


def grounds_of(mark: Mark, task: Task, trial: Trial | None) -> Grounds:
    """For correctness or adaptation: every hidden test, and how the last program fared in it."""
    is_plain = mark.part == "correctness"
    tests = task.plain if is_plain else task.surprising
    rule = (
        f"{mark.out_of:g} points, shared equally among {len(tests)} hidden tests that "
        f"{'stay clear of' if is_plain else 'touch'} the surprise in the API. Only the last "
        "program counts, and a test passes when all of its calls do."
    )
    lines = []
    if trial:
        failed = dict(trial.plain if is_plain else trial.surprising)
        for n, test in enumerate(tests, 1):
            fault = next((describe((case, failed[case])) for case in test if case in failed), "")
            calls = ", ".join(map(str, test))
            lines.append(f"{n}. Failed: {fault}" if fault else f"{n}. Passed: {calls}")
    # A dispute is mostly about a test or two, so the levels lie close around the count.
    passed = round(len(tests) * (mark.value or 0) / (mark.out_of or 1))
    near = range(max(0, passed - 2), min(len(tests), passed + 2) + 1)
    counts = sorted({0, len(tests) // 2, len(tests), *near})
    levels = (
        Level(value=round(mark.out_of * n / len(tests), 4), text=f"Passes {n} of {len(tests)}.")
        for n in counts
    )
    return Grounds(rule, tuple(levels), tuple(lines))


def _passed(tests: int, failures: list[Failure], which: str) -> _Finding:
    passed = tests - len(failures)
    example = f" First failure: {describe(failures[0])}" if failures else ""
    return _Finding(passed / tests, f"Passes {passed} of {tests} hidden tests {which}.{example}")


@lru_cache(maxsize=256)
def _quality(code: str, task: Task) -> _Finding:
    share, faults = assess(code, task.functions, task.api.months)
    found = "; ".join(faults) or "none"
    return _Finding(share, f"Faults of structure: {found}. Counts by the share of correctness.")
