"""Every kind of entry. They are frozen, and their JSON is the stored and exported format."""

from arena.log.entries.base import Agent, Entry, Frozen, MarkId
from arena.log.entries.course import (
    FORMAT,
    Aborted,
    Attendance,
    Began,
    Ended,
    Finished,
    Noted,
    Opened,
    Paused,
    Purpose,
    Resumed,
    Sealed,
)
from arena.log.entries.heard import (
    Command,
    Deletion,
    Heard,
    Membership,
    Message,
    Reaction,
    RoomMoved,
    from_update,
)
from arena.log.entries.marks import (
    MODEL_JUDGE,
    Corrected,
    Disputed,
    JudgeDeclared,
    JudgeInvited,
    JudgingClosed,
    Level,
    Mark,
    Unscored,
    Verdict,
)
from arena.log.entries.roster import ROSTER_LOG, Invited, Plan, Removed, Scheduled, Unscheduled
from arena.log.entries.sittings import Adjourned, Reconvened, RoomMade
from arena.log.entries.steps import Ask, Closed, Cue, Delivery, Ran, Step

__all__ = [
    "FORMAT",
    "MODEL_JUDGE",
    "ROSTER_LOG",
    "Aborted",
    "Adjourned",
    "Agent",
    "AnyEntry",
    "Ask",
    "Attendance",
    "Began",
    "Closed",
    "Command",
    "Corrected",
    "Cue",
    "Deletion",
    "Delivery",
    "Disputed",
    "Ended",
    "Entry",
    "Finished",
    "Frozen",
    "Heard",
    "Invited",
    "JudgeDeclared",
    "JudgeInvited",
    "JudgingClosed",
    "Level",
    "Mark",
    "MarkId",
    "Membership",
    "Message",
    "Noted",
    "Opened",
    "Paused",
    "Plan",
    "Purpose",
    "Ran",
    "Reaction",
    "Reconvened",
    "Removed",
    "Resumed",
    "RoomMade",
    "RoomMoved",
    "Scheduled",
    "Sealed",
    "Step",
    "Unscheduled",
    "Unscored",
    "Verdict",
    "from_update",
]  # fmt: skip

AnyEntry = (
    Opened | Attendance | Began | Ended | Paused | Resumed | Noted | Finished | Aborted | Sealed
    | Adjourned | RoomMade | Reconvened
    | Cue | Delivery | Closed | Ran
    | Message | Deletion | Reaction | Membership | RoomMoved | Command
    | Mark | Unscored | Verdict | Corrected | Disputed
    | JudgeInvited | JudgeDeclared | JudgingClosed
    | Invited | Removed | Scheduled | Unscheduled
)  # fmt: skip
