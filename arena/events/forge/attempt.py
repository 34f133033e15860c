"""An agent's submissions so far. Play and marking both ask it whether another may follow."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from arena.events.forge.deal import ForgeDeal
from arena.events.forge.task import Task
from arena.events.forge.trial import Trial, read_trial
from arena.reading.code import read_code
from arena.transcript import Answer

ITEM = "converter"
MIN_WINDOW = 10.0  # with less left, feedback could not be answered


def code_in(answer: Answer) -> str | None:
    return read_code(answer.text, [(file.name, file.text) for file in answer.files if file.text])


@dataclass
class Attempt:
    """Only its own windows use up an agent's time: queues and the sandbox do not."""

    task: Task
    seconds_left: float
    submissions_left: int
    trials: list[Trial] = field(default_factory=list)

    @classmethod
    def begin(cls, deal: ForgeDeal, agent: str) -> "Attempt":
        return cls(deal.tasks[agent], deal.window, deal.submissions)

    @property
    def ask_step(self) -> str:
        return f"submission/{len(self.trials) + 1}"

    @property
    def run_step(self) -> str:
        return f"tests/{len(self.trials) + 1}"

    @property
    def is_over(self) -> bool:
        passed = bool(self.trials) and not self.trials[-1].visible
        return passed or not self.submissions_left or self.seconds_left < MIN_WINDOW

    def submit(self, answer: Answer, result: JsonValue) -> None:
        assert answer.closed is not None
        self.seconds_left -= answer.since_posting(answer.closed.t)
        self.submissions_left -= 1
        self.trials.append(read_trial(self.task, result))
