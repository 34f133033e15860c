"""A sandbox result, compared with a task's tests."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from arena.events.forge.task import Case, Task, Test
from arena.log.entries import Frozen


class Outcome(Frozen):
    """The code controls every field. `text` is a value's repr, a message, or a limit's name."""

    kind: str
    text: str
    error_types: tuple[str, ...] = ()
    line: int | None = None

    def meets(self, case: Case) -> bool:
        if case.expected is None:
            return self.kind == "raised" and "ValueError" in self.error_types
        return self.kind == "returned" and self.text == repr(case.expected)


class Batch(Frozen):
    load: Outcome
    calls: list[Outcome]


class _Result(Frozen):
    batches: tuple[Batch, Batch, Batch]


Failure = tuple[Case, Outcome]


@dataclass(frozen=True, slots=True)
class Trial:
    """The failures in each group of tests, one to a test."""

    load_fault: Outcome | None
    visible: list[Failure]
    plain: list[Failure]
    surprising: list[Failure]


def read_trial(task: Task, result: JsonValue) -> Trial:
    visible, plain, surprising = _Result.model_validate(result).batches
    return Trial(
        load_fault=None if visible.load.kind == "returned" else visible.load,
        visible=_failures([(case,) for case in task.visible], visible),
        plain=_failures(task.plain, plain),
        surprising=_failures(task.surprising, surprising),
    )


def _failures(tests: Sequence[Test], batch: Batch) -> list[Failure]:
    outcomes = iter(batch.calls)
    failures: list[Failure] = []
    for test in tests:
        tried = [(case, next(outcomes)) for case in test]
        loaded = batch.load.kind == "returned"
        failures += [(case, got) for case, got in tried if not (loaded and got.meets(case))][:1]
    return failures
