"""An agent's way through each of the three tasks of the Masters Forge.

A task is a conversation with one allowance of time. Each reply is a move: calls that explore the
service, a program, or giving up. An `Attempt` holds what is left and words the next prompt. Play
feeds it moves as they come, and marking feeds it the same moves from the log.
"""

import re
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from pydantic import JsonValue

from arena.events.forge.attempt import MIN_WINDOW, duration, quoted, read_program, what_happened
from arena.events.forge.masters.deal import First, MastersForgeDeal, Second
from arena.events.forge.masters.search import Search, full_crates, search_job, with_reporter
from arena.events.forge.masters.service import CHANGED_FROM, PARAMS, arguments
from arena.events.forge.task import Batch, Outcome, SandboxResult
from arena.events.interface import Prompt
from arena.events.shared.sections import fill
from arena.reading.answer_line import answer_line
from arena.reading.words import plain
from arena.transcript import Answer

MAX_MOVES = 20  # ends a conversation with an agent that only repeats itself
_CALL = re.compile(r"(\bCALL\b[:`* ]{0,6})?\b([a-z]\w{0,60}\([^()\n]{0,200}\))")


Message = tuple[str, dict[str, object]]  # a template, and the values for its own gaps


class Move(NamedTuple):
    """What an agent does in one reply. If every field is empty, it gives up."""

    code: str | None = None
    calls: tuple[str, ...] = ()
    is_cut: bool = False  # it sent a program in pieces that cannot be joined for sure


class Submission(NamedTuple):
    code: str
    batches: list[Batch]  # the samples first


class Check(NamedTuple):
    """One call to the agent's program, and the number that it should return."""

    function: str
    args: tuple[str, ...]
    expected: int

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(repr, self.args))})"

    def fault(self, outcome: Outcome) -> str:
        """Empty if the outcome is right."""
        if outcome.kind == "returned" and outcome.text.removesuffix(".0") == str(self.expected):
            return ""
        return f"{self} should return {self.expected}, but {what_happened(outcome)}"


class Attempt(ABC):
    """One agent's moves in one task. Time in a queue or in the sandbox does not count."""

    item: str
    functions: tuple[str, ...]

    def __init__(self, deal: MastersForgeDeal, agent: str) -> None:
        self.deal, self.service = deal, deal.services[agent]
        limits: First | Search | Second = getattr(deal, self.item)
        self.seconds_left, self.submissions_left = limits.window, limits.submissions
        self.calls_left = limits.calls if isinstance(limits, First) else 0
        self.submissions: list[Submission] = []
        self.evidence: tuple[int, ...] = ()
        self._moves, self._ended = 0, False
        self._feedback: Message | None = None

    @abstractmethod
    def job(self) -> dict[str, Any]: ...

    @abstractmethod
    def _brief(self) -> Message: ...

    @abstractmethod
    def _report(self, samples: Batch) -> Message | None:
        """The feedback on a submission, or None if there is nothing left to improve."""

    @property
    def ask_step(self) -> str:
        return f"{self.item}/{self._moves + 1}"

    @property
    def run_step(self) -> str:
        return f"{self.ask_step}/tests"

    @property
    def is_over(self) -> bool:
        is_spent = not self.submissions_left or self.seconds_left < MIN_WINDOW
        return self._ended or is_spent or self._moves == MAX_MOVES

    def prompt(self) -> Prompt:
        """A task has one tag, on its brief, because models go on repeating the first tag they get.

        The brief has no hints, which would tie later replies to its closed window.
        """
        template, values = self._feedback or self._brief()
        left = {
            "calls": self.calls_left,
            "submissions": self.submissions_left,
            "time": duration(self.seconds_left),
        }
        names = (*self.functions, *self.service.functions.values())
        hints = tuple(name for name in names if self.service.prefix in name)
        return Prompt(
            fill(template, values | left),
            self.seconds_left,
            lambda answer: self.move_in(answer) is not None,
            hints=hints if self._feedback else (),
            tagged=not self._feedback,
            label="feedback" if self._feedback else "brief",
        )

    def move_in(self, answer: Answer) -> Move | None:
        """The move that the reply makes, or None while the agent has only talked."""
        code, is_sure = read_program(answer, tuple(self.service.functions.values()))
        if not is_sure:
            return Move(is_cut=True)
        if code and any(f"def {function}" in code for function in self.functions):
            return Move(code)
        if calls := self._calls_in(answer.text):
            return Move(calls=calls)
        gives_up = (answer_line(answer.text) or "").lower().startswith(("done", "unknown"))
        return Move(code) if code or gives_up else None

    def to_run(self, code: str) -> str:
        return code

    def take(self, answer: Answer, move: Move | None, result: JsonValue) -> None:
        """`result` is the sandbox's, if the move is a program."""
        assert answer.closed is not None
        self.seconds_left -= answer.since_posting(answer.closed.t)
        self.evidence += answer.evidence
        self._moves += 1
        self._feedback = None
        if move and move.code:
            self.submissions_left -= 1
            batches = SandboxResult.model_validate(result).batches
            self.submissions.append(Submission(move.code, batches))
            self._feedback = self._report(batches[0])
        elif move and move.calls:
            self._feedback = self._explore(move.calls[: self.calls_left])
        elif move and move.is_cut:
            self._feedback = self.deal.wording.cut, {}
        self._ended = self._feedback is None

    def _calls_in(self, text: str) -> tuple[str, ...]:
        """The calls after the word CALL. If there are none, any that the service could take."""
        found, names = _CALL.findall(plain(text)), self.service.functions.values()
        labelled = [call for label, call in found if label]
        bare = [call for _, call in found if call.partition("(")[0] in names and _is_plain(call)]
        return tuple(dict.fromkeys(labelled or (bare if self.calls_left else ())))

    def _explore(self, calls: tuple[str, ...]) -> Message:
        if not calls:
            return self.deal.wording.no_calls, {}
        self.calls_left -= len(calls)
        lines = (f"{quoted(call)} {self.service.answer(call, self.deal.replies)}" for call in calls)
        return self.deal.wording.called, {"report": "\n".join(lines)}


def _is_plain(call: str) -> bool:
    return any(arguments(call, params) is not None for params in PARAMS.values())


class LedgerAttempt(Attempt):
    """A task on the service. Its hidden checks come in two groups, one for each part."""

    is_later = False

    @abstractmethod
    def checks(self) -> tuple[list[Check], list[Check], list[Check]]:
        """The samples, those for correctness, and those for adaptation."""

    def job(self) -> dict[str, Any]:
        batches = [
            [{"function": check.function, "args": list(check.args)} for check in group]
            for group in self.checks()
        ]
        return {"api": self.service.tables(self.deal.replies, self.is_later), "batches": batches}

    def faults(self, group: int, batch: Batch) -> list[str]:
        """What went wrong in each check of the group that failed."""
        pairs = zip(self.checks()[group], batch.calls, strict=True)
        return [fault for check, outcome in pairs if (fault := check.fault(outcome))]

    @property
    def has_passed(self) -> bool:
        return bool(self.submissions) and not self.faults(0, self.submissions[-1].batches[0])

    @property
    def notice(self) -> str:
        return fill(self.deal.change, {"number": CHANGED_FROM, "more": self.service.more})

    def _report(self, samples: Batch) -> Message | None:
        wording, report = self.deal.wording, "\n".join(self.faults(0, samples))
        notice = f"{fill(wording.notice, {'change': self.notice})}\n" if self.is_later else ""
        return (wording.failed, {"report": report, "notice": notice}) if report else None


class FirstAttempt(LedgerAttempt):
    item = "first"
    functions = ("depot_number", "row_count", "stock")

    def checks(self) -> tuple[list[Check], list[Check], list[Check]]:
        depots = self.service.depots
        numbers = [Check("depot_number", (one.name,), one.number) for one in depots]
        counts = [Check("row_count", (one.name,), len(one.rows)) for one in depots]
        stocks = [Check("stock", (one.name,), self.service.stock(one)) for one in depots]
        return numbers[:1] + counts[:2] + stocks[:2], numbers[-3:] + stocks[2:], counts[2:]

    def _brief(self) -> Message:
        service = self.service
        return self.deal.wording.first, {
            **service.functions,
            "account": service.account.lower(),
            "example": repr(service.listing[0]),
            "depot": repr(service.depots[0].name),
        }


class SecondAttempt(LedgerAttempt):
    item = "second"
    functions = ("stock_of",)
    is_later = True

    def checks(self) -> tuple[list[Check], list[Check], list[Check]]:
        checks = [
            Check("stock_of", (one.name, one.item), self.service.stock(one, one.item, later=True))
            for one in self.service.depots
        ]
        return checks[:2], checks[2::2], checks[3::2]

    def _brief(self) -> Message:
        example = self.checks()[0][0]
        return self.deal.wording.second, {"example": f"{example} == {example.expected}"}


class SearchAttempt(Attempt):
    item = "search"

    def __init__(self, deal: MastersForgeDeal, agent: str) -> None:
        super().__init__(deal, agent)
        self.functions = (f"{self.service.prefix}_pack",)

    def job(self) -> dict[str, Any]:
        return search_job(self.deal.search, self.deal.loads)

    def to_run(self, code: str) -> str:
        return with_reporter(code, self.functions[0])

    def _brief(self) -> Message:
        limits = self.deal.search
        return self.deal.wording.search, {
            "function": self.functions[0],
            "weights": 3 * limits.crates,
            "limit": limits.limit,
            "crates": limits.crates,
            "turns": f"{limits.turns:,}",
        }

    def _report(self, samples: Batch) -> Message:
        wording, limits, load = self.deal.wording, self.deal.search, self.deal.loads[0]
        (outcome,) = samples.calls
        filled = fill(wording.filled, {"count": full_crates(load, limits.limit, outcome)})
        report = filled if outcome.kind == "returned" else what_happened(outcome)
        return wording.searched, {
            "report": report,
            "baseline": load.baseline,
            "crates": limits.crates,
        }
