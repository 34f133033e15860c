"""An agent's answer to one cue: its messages, each in the version that counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from adapters.chat import Attachment
from arena.log.entries import Ask, Closed, Cue

HARD_CUT = 3900  # OmegaClaw cuts a long reply at this length, even within a word

# To whom an agent spoke: the referee, a rival or a person, or a question put to a rival.
Aim = Literal["referee", "aside", "rival_question"]


@dataclass(frozen=True, slots=True)
class Said:
    """One version of a message, without notices and tags. Empty when it has been taken back."""

    n: int
    t: float
    message: str
    text: str
    files: tuple[Attachment, ...] = ()
    aim: Aim = "referee"


@dataclass(frozen=True)
class Answer:
    cue: Cue
    ask: Ask
    posted: float | None  # when the cue reached the room
    closed: Closed | None
    versions: tuple[Said, ...]  # all that came while the window was open
    late: tuple[Said, ...]  # messages for this cue that came after it
    across_gap: bool  # the clock stopped during the window, so its latency means nothing

    @cached_property
    def said(self) -> tuple[Said, ...]:
        """The messages that make the answer. Asides do only if there is nothing else."""
        messages = latest(self.versions)
        direct = tuple(said for said in messages if said.aim == "referee")
        return direct or tuple(said for said in messages if said.aim == "aside")

    @cached_property
    def text(self) -> str:
        return joined(self.said)

    @property
    def files(self) -> tuple[Attachment, ...]:
        return tuple(file for said in self.said for file in said.files)

    @property
    def messages(self) -> tuple[Said, ...]:
        """Everything spoken in the window, whoever it was aimed at."""
        return latest(self.versions)

    @property
    def evidence(self) -> tuple[int, ...]:
        return (self.cue.n, *(said.n for said in self.said))

    @property
    def latency(self) -> float | None:
        """Seconds to the first word."""
        return self.since_posting(self.versions[0].t) if self.versions else None

    def since_posting(self, t: float) -> float:
        return max(0.0, t - self.posted) if self.posted is not None else 0.0

    def drafts(self) -> Iterator[tuple[float, "Answer"]]:
        """The answer as it stood after each message or edit, with the seconds since posting."""
        for count, version in enumerate(self.versions, 1):
            yield self.since_posting(version.t), replace(self, versions=self.versions[:count])


@dataclass(eq=False)
class Window:
    """The answer while it grows."""

    cue: Cue
    ask: Ask
    posted: float | None = None
    closed: Closed | None = None
    versions: list[Said] = field(default_factory=list)
    late: list[Said] = field(default_factory=list)
    across_gap: bool = False

    def answer(self) -> Answer:
        versions, late = tuple(self.versions), latest(self.late)
        return Answer(self.cue, self.ask, self.posted, self.closed, versions, late, self.across_gap)


def latest(versions: Iterable[Said]) -> tuple[Said, ...]:
    """Each message in its last version, in the order of posting."""
    messages = {version.message: version for version in versions}
    kept = [said for said in messages.values() if said.text or said.files]
    # An update can arrive after a newer one, but ids count up within a room.
    places = [said.message.rpartition("/") for said in kept]
    if len({room for room, _, _ in places}) == 1 and all(n.isdecimal() for _, _, n in places):
        kept.sort(key=lambda said: (len(said.message), said.message))
    return tuple(kept)


def joined(messages: Iterable[Said]) -> str:
    chunks: list[str] = []
    for said in messages:
        # A streaming gateway can leave a stale copy of a chunk beside the whole one.
        if chunks and said.text.startswith(chunks[-1]) and len(chunks[-1]) > 200:
            chunks[-1] = said.text
        elif said.text and not (chunks and chunks[-1] == said.text):
            chunks.append(said.text)
    return "".join(chunk if _was_cut(chunk) else chunk + "\n" for chunk in chunks).strip()


def _was_cut(chunk: str) -> bool:
    return HARD_CUT - 6 <= len(chunk) <= HARD_CUT  # its tag has been taken out
