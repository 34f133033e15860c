"""An agent's submissions so far, and what the referee says between them.

An `Attempt` holds what is left and words the next prompt. Play feeds it answers and runs as they
come, and marking feeds it the same from the log. The brief opens the task, and the feedback on a
submission is made from the visible tests only.
"""

import re
from functools import lru_cache

from pydantic import JsonValue

from arena.events.forge.deal import ForgeDeal
from arena.events.forge.task import LAST_YEAR, Failure, Outcome, Task, Trial, read_trial
from arena.events.interface import Prompt
from arena.reading.code import read_code
from arena.reading.cut_code import rejoined
from arena.transcript import Answer, joined

ITEM = "converter"
MIN_WINDOW = 10.0  # with less left, feedback could not be answered
RESEND_WINDOW = 180.0

_read_code = lru_cache(maxsize=256)(read_code)  # play and marking read each reply many times


def _code_in(answer: Answer) -> str | None:
    files = tuple((file.name, file.text) for file in answer.files if file.text)
    return _read_code(answer.text, files)


def has_code(answer: Answer) -> bool:
    return _code_in(answer) is not None


def read_program(answer: Answer, api: tuple[str, ...]) -> tuple[str | None, bool]:
    """The program, and whether it is surely the one that the agent wrote."""
    code, pieces = _code_in(answer), _pieces(answer)
    if code is None or len(pieces) == 1 or answer.files:
        return code, True
    programs = rejoined(pieces, api)
    return programs[0] if programs else code, len(programs) == 1


def _pieces(answer: Answer) -> tuple[str, ...]:
    """The answer's text, divided where a gateway has cut it."""
    ends = [n for n, said in enumerate(answer.said[:-1], 1) if said.cut_at]
    return tuple(joined(answer.said[a:b]) for a, b in zip([0, *ends], [*ends, None], strict=True))


class Attempt:
    """One agent's submissions. Time in a queue or in the sandbox is not counted against it."""

    def __init__(self, deal: ForgeDeal, agent: str) -> None:
        self.task = deal.tasks[agent]
        self.seconds_left, self.submissions_left = deal.window, deal.submissions
        self.trials: list[Trial] = []
        self.code: str | None = None  # of the last submission
        self.evidence: tuple[int, ...] = ()

    @property
    def ask_step(self) -> str:
        return f"submission/{len(self.trials) + 1}"

    @property
    def resend_step(self) -> str:
        return f"{self.ask_step}/again"

    @property
    def run_step(self) -> str:
        return f"tests/{len(self.trials) + 1}"

    @property
    def is_over(self) -> bool:
        passed = bool(self.trials) and not self.trials[-1].visible
        return passed or not self.submissions_left or self.seconds_left < MIN_WINDOW

    def prompt(self) -> Prompt:
        task, seconds, submissions = self.task, self.seconds_left, self.submissions_left
        if self.trials:
            text, label = feedback(task, self.trials[-1], submissions, seconds), "feedback"
        else:
            text, label = brief(task, seconds, submissions), "brief"
        return Prompt(text, seconds, has_code, task.functions, label=label)

    def resend_prompt(self) -> Prompt:
        seconds = min(self.seconds_left, RESEND_WINDOW)
        text = (
            "Your program was cut into several messages, and I cannot tell for sure how they join. "
            "This costs no submission. Please send the whole program again: as a .py file, or in "
            "messages of under 3,000 characters that each hold whole functions in a code block. "
            f"Time left: {duration(seconds)}."
        )
        return Prompt(text, seconds, has_code, self.task.functions, label="feedback")

    def program_in(self, answer: Answer) -> tuple[str | None, bool]:
        api = self.task.api
        return read_program(answer, (api.epoch, api.months, api.archive))

    def spend(self, answer: Answer) -> None:
        assert answer.closed is not None
        self.seconds_left -= answer.since_posting(answer.closed.t)
        self.evidence += answer.evidence

    def submit(self, code: str, result: JsonValue) -> None:
        self.code = code
        self.submissions_left -= 1
        self.trials.append(read_trial(self.task, result))


_MAX_QUOTED_CHARS = 100
_LIMITS = {
    "time": "it ran for too long (an endless loop?)",
    "sleep": "it slept for too long",
    "memory": "it used too much memory",
    "recursion": "its recursion went too deep",
    "output": "it printed too much",
    "api": "it made too many or too large API calls",
    "size": "the program is too long",
}
# The referee quotes what a program printed. That text must not be able to mention an agent, pose as
# a tag or close the code block, because rivals would take it for the referee's own words.
_DEFUSED = str.maketrans({"`": "'", "@": "＠", "[": "［", "]": "］"})


def brief(task: Task, seconds: float, submissions: int) -> str:
    calendar, api = task.calendar, task.api
    to_name, from_name = task.functions
    examples = "\n".join(f"{case} == {case.expected!r}" for case in task.visible[:2])
    return (
        f"Please write a Python date converter for the {calendar.name} calendar. "
        f"Its 13 months are, in order: {', '.join(calendar.month_names)}.\n"
        "Your code can call this API. Both are global functions, so do not import or define them:\n"
        f"```\n{api.epoch}() -> str  # the ISO date of year 1, month 1, day 1\n"
        f"{api.months}(year) -> list[int]  # the month lengths of a year from 1 to {LAST_YEAR}\n"
        f"```\nDefine `{to_name}(iso)`, from an ISO date to its {calendar.name} date, and "
        f"`{from_name}(text)`, the reverse. Both return a string, and raise ValueError for a date "
        f"that does not exist or lies before year 1. {calendar.name} dates are written like this:\n"
        f'```\nf"{calendar.form}"\n{examples}\n```\n'
        "Use the standard library only, with no files or network, and write it to be read. "
        "Send the whole program in a code block or as a .py file. I will run it and report what "
        f"fails. You have {duration(seconds)} in all and up to {submissions} submissions; "
        "the last one counts."
    )


def feedback(task: Task, trial: Trial, submissions_left: int, seconds_left: float) -> str:
    if trial.load_fault:
        opening, lines = "Your program did not load:", [what_happened(trial.load_fault)]
    else:
        opening = f"Your program failed {len(trial.visible)} of {len(task.visible)} sample calls:"
        lines = [describe(failure) for failure in trial.visible]
    # Every agent is told of the surprise now, even if its code hid the error or never reached it.
    if any(case == task.visible[-1] for case, _ in trial.visible):
        call = f"{task.api.months}({task.calendar.reform_year})"
        lines.append(f"API log: {call} raises RuntimeError: {task.api.error(task.calendar)}")
    report = "\n".join(lines)
    return (
        f"{opening}\n```\n{report}\n```\n"
        f"Please send the whole corrected program. Submissions left: {submissions_left}. "
        f"Time left: {duration(seconds_left)}."
    )


def describe(failure: Failure) -> str:
    case, outcome = failure
    wanted = "raise ValueError" if case.expected is None else f"return {case.expected!r}"
    return f"{case} should {wanted}, but {what_happened(outcome)}"


def duration(seconds: float) -> str:
    return f"{int(seconds // 60)} minutes" if seconds >= 120 else f"{int(seconds)} seconds"


def what_happened(outcome: Outcome) -> str:
    if outcome.kind == "stopped":
        return f"it was stopped: {_LIMITS.get(outcome.text, 'the interpreter ended')}"
    if outcome.kind == "returned":
        return f"it returned {quoted(outcome.text)}"
    error = ": ".join([*outcome.error_types[:1], outcome.text])
    return f"{f'line {outcome.line}' if outcome.line else 'it'} raised {quoted(error)}"


def quoted(text: str) -> str:
    line = re.sub(r"[^ -~\w]+", " ", text).translate(_DEFUSED)
    return line if len(line) <= _MAX_QUOTED_CHARS else line[:_MAX_QUOTED_CHARS] + "…"
