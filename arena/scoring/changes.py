"""What was changed in a result after play, who changed it and why, as the results tell it."""

from collections.abc import Callable
from typing import Literal

from pydantic import Field

from arena.log.entries import Frozen

# "verdict" is found only in logs of format 1, whose judges could still change a final result.
Kind = Literal["dispute", "correction", "void", "rescore", "verdict"]
# A dispute is overtaken by a correction, a void or another dispute that comes before its verdicts.
State = Literal["waiting", "overtaken", "done"]
_VERBS = {
    "dispute": "disputed",
    "correction": "set",
    "void": "voided",
    "rescore": "rescored",
    "verdict": "gave a late verdict on",
}


class Change(Frozen):
    """A void names no agent or part, and a rescore names nothing at all."""

    kind: Kind
    by: str
    reason: str
    event: str = ""
    item: str = ""
    agent: str = ""
    part: str = ""
    after_final: bool = False  # the result had been final before it
    state: State = "done"
    old: float | None = None  # the value of the one mark that it names
    new: float | None = None
    totals: dict[str, float] = Field(default={})  # how far each agent's total moved, if it did

    def line(self, quote: Callable[[str], str] = str) -> str:
        """`quote` is applied to the reason, which may be anyone's words."""
        when = "After the result was final, " if self.after_final else ""
        by = self.by if when else self.by[:1].upper() + self.by[1:]
        reason = quote(self.reason) if self.reason else "no reason was given"
        stop = "" if reason.rstrip("”").endswith((".", "!", "?")) else "."
        moves = ", ".join(f"{agent} {points:+.1f}" for agent, points in self.totals.items())
        totals = f"Totals: {moves}." if moves else "No total changed." * (self.state == "done")
        sentences = f"{when}{by} {_VERBS[self.kind]} {self._subject()}: {reason}{stop}"
        return " ".join(filter(None, (sentences, self._outcome(), totals)))

    def _subject(self) -> str:
        if not self.agent:
            return f"{self.event} {self.item}".strip() or "the tournament"
        mark = f"{self.agent}'s {self.event} {self.item} ({self.part})"
        return f"{mark} to {_figure(self.new)}" if self.kind == "correction" else mark

    def _outcome(self) -> str:
        if self.state == "waiting":
            return "It waits for the judges."
        if self.state == "overtaken":
            return "A later change came before the judges had decided."
        if not self.agent:
            return ""
        if self.kind == "correction":
            return f"It was {_figure(self.old)}."
        if self.old == self.new:
            return f"The mark stands at {_figure(self.new)}."
        return f"The mark went from {_figure(self.old)} to {_figure(self.new)}."


def _figure(value: float | None) -> str:
    return "unscored" if value is None else f"{round(value, 2) + 0.0:g}"
