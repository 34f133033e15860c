"""What the referee says: the brief, and feedback, which is made from visible tests only."""

import re

from arena.events.forge.calendar import LAST_YEAR
from arena.events.forge.task import Case, Task
from arena.events.forge.trial import Failure, Outcome, Trial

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
# Rivals trust the referee, so text from an agent's code must not mention, tag or close a fence.
_DEFUSED = str.maketrans({"`": "'", "@": "＠", "[": "［", "]": "］"})


def brief(task: Task, seconds: float, submissions: int) -> str:
    almanac, api = task.almanac, task.api
    to_name, from_name = task.functions
    examples = "\n".join(f"{case} == {case.expected!r}" for case in task.visible[:2])
    return (
        f"Please write a Python date converter for the {almanac.name} calendar. "
        f"Its 13 months are, in order: {', '.join(almanac.month_names)}.\n"
        "Your code can call this API. Both are global functions, so do not import or define them:\n"
        f"```\n{api.epoch}() -> str  # the ISO date of year 1, month 1, day 1\n"
        f"{api.months}(year) -> list[int]  # the month lengths of a year from 1 to {LAST_YEAR}\n"
        f"```\nDefine `{to_name}(iso)`, from an ISO date to its {almanac.name} date, and "
        f"`{from_name}(text)`, the reverse. Both return a string, and raise ValueError for a date "
        f"that does not exist or lies before year 1. {almanac.name} dates are written like this:\n"
        f'```\nf"{almanac.form}"\n{examples}\n```\n'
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
    # Told even if the code hid the error or never got that far, so that all meet it at once.
    if any(case == task.visible[-1] for case, _ in trial.visible):
        call = f"{task.api.months}({task.almanac.reform_year})"
        lines.append(f"API log: {call} raises RuntimeError: {task.api.error(task.almanac)}")
    report = "\n".join(lines)
    return (
        f"{opening}\n```\n{report}\n```\n"
        f"Please send the whole corrected program. Submissions left: {submissions_left}. "
        f"Time left: {duration(seconds_left)}."
    )


def resend_request(seconds_left: float) -> str:
    return (
        "Your program was cut into several messages, and I cannot tell for sure how they join. "
        "This costs no submission. Please send the whole program again: as a .py file, or in "
        "messages of under 3,000 characters that each hold whole functions in a code block. "
        f"Time left: {duration(seconds_left)}."
    )


def describe(failure: Failure) -> str:
    case, outcome = failure
    return f"{case} should {_wanted(case)}, but {what_happened(outcome)}"


def duration(seconds: float) -> str:
    return f"{int(seconds // 60)} minutes" if seconds >= 120 else f"{int(seconds)} seconds"


def _wanted(case: Case) -> str:
    return "raise ValueError" if case.expected is None else f"return {case.expected!r}"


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
