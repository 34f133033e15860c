"""Marks, and what people and models say about them."""

from typing import Literal

from arena.log.entries.base import Entry, Frozen, MarkId

MODEL_JUDGE = "model"


class Level(Frozen):
    """A value that a judge may give, and what earns it."""

    value: float
    text: str


class AboutMark(Entry):
    event: str = ""
    item: str
    agent: str = ""
    part: str

    @property
    def id(self) -> MarkId:
        return MarkId(self.event, self.item, self.agent, self.part)


class Mark(AboutMark):
    """The latest mark with an id stands."""

    kind: Literal["mark"] = "mark"
    value: float | None  # None is unscored, and drops this part of the item for everyone
    out_of: float
    reason: str
    key: str = ""  # what a right answer holds, in words that a judge can use
    evidence: tuple[int, ...] = ()  # the entries behind it: cues, messages and runs
    sure: bool = True
    judged: bool = False  # people decide it, and the value is an automatic rubric's until then
    levels: tuple[Level, ...] = ()
    scorer: int = 0


class Unscored(Entry):
    """Drops an item, or with no item the event, for everyone."""

    kind: Literal["unscored"] = "unscored"
    event: str
    item: str = ""
    reason: str


class Verdict(AboutMark):
    """A judge's latest verdict on a mark stands."""

    kind: Literal["verdict"] = "verdict"
    judge: str  # "1", "2", "3" or MODEL_JUDGE
    value: float
    comment: str = ""


class Corrected(AboutMark):
    """The organiser's value, which outranks the machine and the judges."""

    kind: Literal["corrected"] = "corrected"
    value: float
    reason: str


class Disputed(AboutMark):
    """Makes the mark a card for the judges."""

    kind: Literal["disputed"] = "disputed"
    by: str
    reason: str = ""


class JudgeInvited(Entry):
    """A judge's latest link is the only one that works."""

    kind: Literal["judge_invited"] = "judge_invited"
    judge: str
    link_hash: str


class JudgeDeclared(Entry):
    kind: Literal["judge_declared"] = "judge_declared"
    judge: str
    watched: bool
    owns_agent: bool


class JudgingClosed(Entry):
    kind: Literal["judging_closed"] = "judging_closed"
