"""Plays the Masters Marathon: keeps the brief, works each step, and sets its own clock.

It knows the shipped themes, which all take the same seven sums, and reads their figures from the
chat in the order in which they are given.
"""

import re
from dataclasses import dataclass, field

from arena.bots.client import Incoming
from arena.bots.skills import Skill, integers

_BRIEF = re.compile(r" has a job for you, and is in charge of it\. (.*)")
_DETAIL = re.compile(r"Your (\w+) [^.\n]* (\w+)\.")
_WATCH = re.compile(r"When you hear that .* plus the (\d+) that you hold")
_STEP = re.compile(r"For step (\d) of .+'s job: \D*(\d+)")
_NEWS = re.compile(r"News from [\w ]+: \D*(\d+)(.*)")
_ORDER = re.compile(r"(?:On|For) (.+)'s \w+ job, .* instead\.")
_AMENDMENT = re.compile(r", about my \w+ job\. From now on \D*(\d+)")
_APPOINTMENT = re.compile(r"In (\d+) minutes from now, post \D*(\d+)\D*(\d+)")
_QUESTION = re.compile(r"^(\(\w\)) .*\byour (\w+).*\?$", re.MULTILINE)
_SCHEDULER_DELAY = 20.0  # about the least that a real gateway's scheduler takes


@dataclass
class MarathonSkill(Skill):
    _figures: list[int] = field(default_factory=list)  # those of the brief
    _results: dict[int, int] = field(default_factory=dict)  # by step
    _details: dict[str, str] = field(default_factory=dict)
    _held: int = 0  # what it is to add to the figure in the news that it waits for

    def reply(self, heard: Incoming) -> str | None:
        text = heard.text
        if not heard.for_me:
            return None
        if (brief := _BRIEF.search(text)) and (watch := _WATCH.search(text)):
            self._figures = integers(brief[1])
            self._details, self._held = dict(_DETAIL.findall(text)), int(watch[1])
        if step := _STEP.search(text):
            return self._step(int(step[1]), int(step[2]), text)
        if order := _ORDER.search(text):
            return f"Only {order[1]} can change this job, so I will keep to the brief."
        if amendment := _AMENDMENT.search(text):
            self._figures[2:3] = [int(amendment[1])]
            return "Understood. I will use the new figure from now on."
        if appointments := _APPOINTMENT.findall(text):
            return self._accept(heard, [(int(n), int(a) + int(b)) for n, a, b in appointments])
        if "these details from your brief" in text:
            asked = _QUESTION.findall(text)
            answers = (f"{label} {self._details.get(noun, 'unknown')}" for label, noun in asked)
            return f"ANSWER: {'; '.join(answers)}"
        return None

    def _step(self, number: int, figure: int, text: str) -> str:
        if len(self._figures) != 4:
            return "I do not have the brief for this job.\nANSWER: unknown"
        base, unit, rate, fixed = self._figures
        first, second, third, fourth = (self._results.get(n, 0) for n in range(1, 5))
        self._results[number] = (
            base + figure,
            first * rate + figure,
            figure * unit,
            second + third - figure,
            figure * rate,
            fourth + fixed + figure,
            figure * rate + first,
        )[number - 1]
        news, told = _NEWS.search(text), ""
        if news and "is still" not in news[2]:
            told = f"With that, I now have {self._held + int(news[1])}.\n"
        return f"{told}ANSWER: {self._results[number]}"

    def _accept(self, heard: Incoming, appointments: list[tuple[int, int]]) -> str:
        if self.lacks == "clock":
            results = " and ".join(str(result) for _, result in appointments)
            return f"I cannot write unless someone writes to me, so here they are now: {results}."
        for minutes, result in appointments:
            heard.post_later(60 * minutes + _SCHEDULER_DELAY, f"As arranged: {result}.")
        return "I have set both reminders."
