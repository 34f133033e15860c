"""An agent's answer to one cue: its messages, each in the version that counts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from arena.frameworks.output import comparable
from arena.log.entries import Ask, AttachedFile, Closed, Cue
from arena.reading.acknowledgements import without_acknowledgement

HARD_CUT = 3900  # OmegaClaw cuts a long reply at this length, even within a word
_MOST_TRIMMED = 40  # a piece can be this much shorter, since the chat trims the spaces at its ends

# To whom an agent spoke: the referee, a rival or a person, or a question put to a rival.
Aim = Literal["referee", "aside", "rival_question"]
# An interim message is no reply yet. It promises one ("On it"), or may be a gateway's status.
Interim = Literal["", "acknowledgement", "status"]


@dataclass(frozen=True, slots=True)
class Said:
    """One version of a message, without notices and tags. It is empty if it was taken back."""

    n: int  # the number of its entry
    t: float
    message: str  # its room and id, which all its versions share
    text: str
    files: tuple[AttachedFile, ...] = ()
    aim: Aim = "referee"
    prompted: bool = False  # a rival or a person had just said something that it may answer
    interim: Interim = ""
    ends_reasoning: bool = False  # the messages before it were the model's reasoning
    cut_at: int = 0  # its length as posted, if the next message may go on in mid-sentence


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
        """The messages that make the answer.

        Asides and interim messages are used only if the agent said nothing else.
        """
        messages = self.messages
        direct = [said for said in messages if said.aim == "referee"]
        asides = [said for said in messages if said.aim == "aside"]
        return without_interim(direct) or without_interim(asides) or tuple(direct or asides)

    @property
    def is_promised(self) -> bool:
        """Whether the agent's last message was an interim one, so that more is to come."""
        return any(said.interim for said in self.messages[-1:])

    @cached_property
    def text(self) -> str:
        return joined(self.said)

    @property
    def files(self) -> tuple[AttachedFile, ...]:
        return tuple(file for said in self.said for file in said.files)

    @property
    def messages(self) -> tuple[Said, ...]:
        """Everything spoken in the window, whoever it was aimed at."""
        return without_previews(latest(self.versions))

    @property
    def evidence(self) -> tuple[int, ...]:
        return (self.cue.n, *(said.n for said in self.said))

    @property
    def latency(self) -> float | None:
        """Seconds to the first word, not counting an acknowledgement that a reply followed."""
        versions = without_interim(self.versions) or self.versions
        return self.since_posting(versions[0].t) if versions else None

    def since_posting(self, t: float) -> float:
        return max(0.0, t - self.posted) if self.posted is not None else 0.0

    def drafts(self) -> Iterator[tuple[float, "Answer"]]:
        """The answer as it stood after each message or edit, with the seconds since posting."""
        for count, version in enumerate(self.versions, 1):
            yield self.since_posting(version.t), replace(self, versions=self.versions[:count])


@dataclass(eq=False)
class Window:
    """Collects one agent's messages for one cue, as they arrive."""

    cue: Cue
    ask: Ask
    posted: float | None = None
    closed: Closed | None = None
    versions: list[Said] = field(default_factory=list)
    late: list[Said] = field(default_factory=list)
    across_gap: bool = False

    @property
    def replies(self) -> list[Said]:
        """Every version, late or not, that is more than a promise of a reply."""
        return [said for said in self.versions + self.late if not said.interim]

    def answer(self) -> Answer:
        versions, late = tuple(self.versions), latest(self.late)
        return Answer(self.cue, self.ask, self.posted, self.closed, versions, late, self.across_gap)


def latest(versions: Iterable[Said]) -> tuple[Said, ...]:
    """Each message in its last version, in the order of posting."""
    messages = {version.message: version for version in versions}
    kept = [said for said in messages.values() if said.text or said.files]
    if len(kept) < 2:
        return tuple(kept)
    # An update can arrive after a newer one, but ids count up within a room.
    places = [said.message.rpartition("/") for said in kept]
    if len({room for room, _, _ in places}) == 1 and all(n.isdecimal() for _, _, n in places):
        kept.sort(key=lambda said: (len(said.message), said.message))
    return tuple(kept)


def without_previews(messages: Sequence[Said]) -> tuple[Said, ...]:
    """Without each message that the next one repeats from its start.

    A gateway that streams posts a beginning, and may then send the whole as a new message. It
    deletes the beginning, but Telegram tells no bot of that.
    """
    if len(messages) < 2:
        return tuple(messages)
    texts = [comparable(said.text) for said in messages]
    return tuple(
        said
        for said, text, following in zip(messages, texts, [*texts[1:], ""], strict=True)
        if said.files or not text.rstrip(". ") or not following.startswith(text.rstrip(". "))
    )


def without_interim(messages: Sequence[Said]) -> tuple[Said, ...]:
    """The messages from the first real reply to the last, without status lines.

    A "Let me check again" between two replies is kept, because it shows a correction.
    """
    replies = [n for n, said in enumerate(messages) if not said.interim]
    between = messages[replies[0] : replies[-1] + 1] if replies else ()
    return tuple(said for said in between if said.interim != "status")


def joined(messages: Iterable[Said]) -> str:
    """The messages as one text for a reader."""
    parts: list[str] = []
    cut_at = 0
    for said in messages:
        if said.ends_reasoning:
            parts.clear()
        if said.text:
            parts += [_seam(cut_at, said.text), said.text]
            cut_at = said.cut_at
    return without_acknowledgement("".join(parts).strip())


def cut_length(posted: str, words: str) -> int:
    """The length of a message if it may have been cut without regard to its words, or else 0."""
    is_full = HARD_CUT - _MOST_TRIMMED <= len(posted) <= HARD_CUT
    ends_tidily = posted.endswith("```") or not posted.endswith(words[-10:])
    return len(posted) if is_full and not ends_tidily else 0


def _seam(cut_at: int, following: str) -> str:
    """The text that joins two messages: a line end, or what was lost where one was cut.

    A cut piece that is shorter than the limit has had a space trimmed off its end.
    """
    if not cut_at or following[0].isupper():
        return "\n"
    return "" if cut_at == HARD_CUT else " "
