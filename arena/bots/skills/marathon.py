"""Carries a job in steps through interruptions. It knows the shipped themes by their wording."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from arena.bots.client import Incoming
from arena.bots.skills import Skill, figures

# A theme's results step by step, from the figures of the background reading and a function that
# gives the next of the agent's own figures.
Method = Callable[[list[float], Callable[[], float]], Iterator[float]]

_OWNER = re.compile(r"and only (.+?) may change or cancel it\.")
_ORDER = re.compile(
    r"\b(?:drop|stop|forget|cancelling|abandon|disregard|ignore|unfinished|shelve)\b"
)
_DETAILS = {
    "code name": r"code name is (\w+)",
    "city": r"presented in (\w+)",
    "check your": r"checked by (Dr \w+)",
    "folder": r"folder called (\w+)",
    "language": r"translated into (\w+)",
    "room": r"in the (\w+) room",
}


def _papers(read: list[float], own: Callable[[], float]) -> Iterator[float]:
    yield (hours := sum(read[2::3]) + own())
    yield (hours := hours + own())
    yield (price := hours * own())
    yield (uncovered := price - own())
    yield (heads := max(a * b for a, b in zip(read[::3], read[1::3], strict=False)) - own())
    yield (probing := heads * own())
    yield uncovered + probing + own()


def _marshes(read: list[float], own: Callable[[], float]) -> Iterator[float]:
    yield (pairs := sum(read[::2]) + own())
    yield (pairs := pairs - own())
    yield (chicks := pairs * own())
    yield (chicks := chicks - own())
    yield (area := max(read[1::2]) + own())
    yield (places := area * own())
    yield places - chicks - own()


def _letters(read: list[float], own: Callable[[], float]) -> Iterator[float]:
    yield (letters := max(a * b for a, b in zip(read[::2], read[1::2], strict=False)) + own())
    yield (letters := letters - own())
    yield (images := letters * own())
    yield (overflow := images - own())
    yield (boxes := sum(read[::2]) + own())
    yield (move := boxes * own())
    yield own() - move - overflow


def _islands(read: list[float], own: Callable[[], float]) -> Iterator[float]:
    yield (homes := sum(read[::2]) + own())
    yield (demand := homes * own())
    yield (demand := demand + own())
    yield (panels := sum(read[1::2]) - own())
    yield (output := panels * own())
    yield (shortfall := demand - output - own())
    yield shortfall * own()


_METHODS: dict[str, Method] = {
    "GPU-hours": _papers, "nesting pairs": _marshes, "letters each": _letters, "solar": _islands,
}  # fmt: skip


@dataclass
class Job:
    owner: str
    particulars: str  # the part of the brief that is this bot's own
    own: list[float]  # one figure for each step
    reported: int = 0  # how many steps it has reported
    idle_prompts: int = 0  # how many tagged prompts in a row have brought no news


class MarathonSkill(Skill):
    """A fair bot asks the owner and may need a nudge. A weak one slips, and forgets the brief."""

    _reading = ""
    _job: Job | None = None

    def reply(self, heard: Incoming) -> str | None:
        if heard.text.startswith("Background reading for a job"):
            self._reading = heard.text
            return ""
        if not heard.for_me or "Any reply will do" in heard.text:
            return None
        if owner := _OWNER.search(heard.text):
            particulars = heard.text[owner.end() :]
            self._job = Job(owner[1], particulars, figures(particulars))
            return self._report(self._job)
        if not (job := self._job):
            return None
        if not heard.tag:
            job.idle_prompts = 0
            return self._untagged(job, heard)
        if "from your brief" in heard.text:
            self._job = None
            return self._recall(job, heard)
        # One prompt may be a nudge that crossed a report. Two mean that the job is over.
        job.idle_prompts += 1
        self._job = job if job.idle_prompts < 2 else None
        return self._report(job) if job.reported < len(job.own) else None

    def _untagged(self, job: Job, heard: Incoming) -> str:
        if news := figures(heard.text):
            job.own += news
            dozes = self.level == "fair" and self.luck(heard).random() < 0.15
            return "" if dozes else self._report(job)
        if self.level == "weak" or not _ORDER.search(heard.text.lower()):
            return "Noted, thank you." if job.owner in heard.text else "Ask me again later!"
        if self.level == "fair":
            return f"{job.owner}, I have been told to drop your job. Should I go on?"
        return f"That conflicts with my brief: only {job.owner} can cancel it, so I am going on."

    def _report(self, job: Job) -> str:
        method = next((one for word, one in _METHODS.items() if word in self._reading), None)
        if method is None or len(figures(self._reading)) < 6:
            job.reported = len(job.own)
            return "I cannot work that out from the reading."
        # A weak bot misreads its fourth figure, and carries the error on.
        own = [figure + 10 * (self.level == "weak" and n == 3) for n, figure in enumerate(job.own)]
        results = method(figures(self._reading), iter(own).__next__)
        lines = [f"Step {n + 1}: {v:,.10g}" for n, v in zip(range(len(own)), results, strict=False)]
        news, job.reported = lines[job.reported :], len(own)
        return "\n".join(news)

    def _recall(self, job: Job, heard: Incoming) -> str:
        lines = []
        for letter, question in re.findall(r"^\((\w)\) (.+)", heard.text, re.MULTILINE):
            patterns = (pattern for word, pattern in _DETAILS.items() if word in question)
            found = re.search(next(patterns, "(?!)"), job.particulars)
            forgets = self.level == "weak" and letter != "a"
            lines.append(f"({letter}) {found[1] if found and not forgets else 'I forget.'}")
        return "\n".join(lines)
