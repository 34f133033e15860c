"""An agent's submissions so far. Play and marking both ask it whether another may follow."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from arena.events.forge.deal import ForgeDeal
from arena.events.forge.task import Task
from arena.events.forge.trial import Trial, read_trial
from arena.reading.code import read_code
from arena.reading.cut_code import rejoined
from arena.transcript import Answer, joined

ITEM = "converter"
MIN_WINDOW = 10.0  # with less left, feedback could not be answered
RESEND_WINDOW = 180.0


def code_in(answer: Answer) -> str | None:
    return read_code(answer.text, [(file.name, file.text) for file in answer.files if file.text])


def read_program(answer: Answer, api: tuple[str, ...]) -> tuple[str | None, bool]:
    """The program, and whether it is surely the one that the agent wrote."""
    code, pieces = code_in(answer), _pieces(answer)
    if code is None or len(pieces) == 1 or answer.files:
        return code, True
    programs = rejoined(pieces, api)
    return programs[0] if programs else code, len(programs) == 1


def _pieces(answer: Answer) -> tuple[str, ...]:
    """The answer's text, divided where a gateway has cut it."""
    ends = [n for n, said in enumerate(answer.said[:-1], 1) if said.cut_at]
    return tuple(joined(answer.said[a:b]) for a, b in zip([0, *ends], [*ends, None], strict=True))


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
    def resend_step(self) -> str:
        return f"{self.ask_step}/again"

    @property
    def run_step(self) -> str:
        return f"tests/{len(self.trials) + 1}"

    @property
    def is_over(self) -> bool:
        passed = bool(self.trials) and not self.trials[-1].visible
        return passed or not self.submissions_left or self.seconds_left < MIN_WINDOW

    def program_in(self, answer: Answer) -> tuple[str | None, bool]:
        api = self.task.api
        return read_program(answer, (api.epoch, api.months, api.archive))

    def spend(self, answer: Answer) -> None:
        assert answer.closed is not None
        self.seconds_left -= answer.since_posting(answer.closed.t)

    def submit(self, result: JsonValue) -> None:
        self.submissions_left -= 1
        self.trials.append(read_trial(self.task, result))
