"""Every kind of entry. They are frozen, and their JSON is the stored and exported format.

They stand here in groups: the course of a tournament, the break between sittings, the referee's
steps, what came from the chat, marks and verdicts, and last the roster and the schedule, which are
kept as tournament 0. A new kind must be added to `AnyEntry` at the end.
"""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, JsonValue

from arena.frameworks.output import Output


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Entry(Frozen):
    """The journal fills in `n`, `at` and `t` as it appends."""

    n: int = 0  # its number within the tournament, from 1
    at: AwareDatetime = datetime.fromtimestamp(0, UTC)  # for display only
    t: float = 0.0  # tournament seconds
    kind: str
    version: int = 1


class Agent(Frozen):
    """A competitor. Entries refer to it by its handle."""

    handle: str
    name: str
    id: str = ""  # empty until the platform or a first message has shown it
    kind: str = ""
    room: str = ""  # on the roster, empty means the main room
    architecture: str = ""
    fresh: bool = False

    @property
    def address(self) -> str:
        """Name and handle, because some gateways strip their own handle from what they hear."""
        return f"{self.name} ({self.handle})"


class MarkId(NamedTuple):
    event: str
    item: str
    agent: str
    part: str


FORMAT = 2

Purpose = Literal["tournament", "demo", "practice", "roll_call"]


class Opened(Entry):
    """Always the first entry. It holds the keys and the seed, so no spectator may see it."""

    kind: Literal["opened"] = "opened"
    format: int = FORMAT
    uuid: str
    purpose: Purpose = "tournament"
    platform: str
    referee: str  # the account's id
    room: str  # the main room
    agents: tuple[Agent, ...]
    speed: float = Field(default=1.0, gt=0)
    pack: str
    pack_digest: str
    seed: str  # a decimal number, as text because JSON readers round 128 bits
    commitment: str
    exhibition: bool
    own_questions: bool
    events: tuple[str, ...]  # in the order of play
    deal: dict[str, JsonValue]
    spent: tuple[str, ...] = ()  # ids of bank material that later deals should avoid
    hold_files: bool = False  # keep the replay and the log out of the chat until judging ends
    # What the organiser's own framework files said, so that marking needs nothing but the log.
    frameworks: dict[str, Output] = Field(default_factory=dict)


class Attendance(Entry):
    """What the roll call showed of one agent."""

    kind: Literal["attendance"] = "attendance"
    agent: str
    present: bool
    hears: bool  # whether it also hears messages that do not name it
    latency: float = 0.0  # seconds that its slowest probe took
    window: float = 0.0  # the shortest window in which it can be expected to answer
    warnings: tuple[str, ...] = ()


class Began(Entry):
    kind: Literal["began"] = "began"
    event: str


class Ended(Entry):
    kind: Literal["ended"] = "ended"
    event: str


class Paused(Entry):
    kind: Literal["paused"] = "paused"
    why: Literal["organiser", "connection", "restart"]


class Resumed(Entry):
    kind: Literal["resumed"] = "resumed"
    why: Literal["organiser", "connection", "restart"]


class Noted(Entry):
    """Something that the organiser should know, and that the results repeat."""

    kind: Literal["noted"] = "noted"
    topic: str
    agent: str = ""
    text: str


class Finished(Entry):
    kind: Literal["finished"] = "finished"


class Aborted(Entry):
    kind: Literal["aborted"] = "aborted"
    reason: str


class Sealed(Entry):
    """The digest of the log so far, which is posted with the results."""

    kind: Literal["sealed"] = "sealed"
    covers: int = Field(gt=0)  # how many entries, from the first
    digest: str

    @property
    def holds(self) -> bool:
        """Whether no other process's entry came between this seal and what it covers."""
        return self.n == self.covers + 1


class Adjourned(Entry):
    """The break begins. It ends after `seconds` of tournament time, or at `until` if sooner.

    Tournament time stands still while the referee is down, and a break should not.
    """

    kind: Literal["adjourned"] = "adjourned"
    seconds: float
    until: AwareDatetime


class RoomMade(Entry):
    """From here on, the cues for `room` go to `to`. A reply counts anywhere in `parent`."""

    kind: Literal["room_made"] = "room_made"
    room: str
    to: str
    parent: str  # the group or channel that holds the fresh room


class Reconvened(Entry):
    """The second sitting begins."""

    kind: Literal["reconvened"] = "reconvened"
    fresh: bool  # whether every agent is in a fresh room; if not, the result is an exhibition


class Ask(Frozen):
    """The part of a cue that is meant for one agent."""

    agent: str
    tag: str = ""
    window: float
    question: str  # without names, tags and the rivals' questions
    hints: tuple[str, ...] = ()  # words or phrases that show a message to be about this question
    due: tuple[float, ...] = ()  # seconds after posting at which the agent is to post something


class Step(Entry):
    event: str  # empty for an announcement
    room: str
    scope: str = ""  # the agent whose seat took the step, or empty for the whole room
    step: str
    item: str = ""


class Cue(Step):
    """One message from the referee, logged before it is sent."""

    kind: Literal["cue"] = "cue"
    piece: int = 0  # a step can take several messages
    text: str
    label: str = ""  # such as "bait"; a secret during play
    asks: tuple[Ask, ...] = ()


class Delivery(Entry):
    """A cue has any number of deliveries in doubt, and then one that is posted or failed."""

    kind: Literal["delivery"] = "delivery"
    cue: int
    outcome: Literal["posted", "failed", "in_doubt"]
    room: str = ""  # where it landed; differs from the cue's after a room has moved
    message: str = ""
    reason: str = ""


class Closed(Entry):
    kind: Literal["closed"] = "closed"
    cue: int
    agent: str
    why: Literal["answered", "deadline", "failed"]


class Ran(Step):
    kind: Literal["ran"] = "ran"
    code: str
    result: JsonValue


class Sender(Frozen):
    """An account on the platform. A handle is lower case with its "@", or empty."""

    model_config = ConfigDict(from_attributes=True)

    id: str
    handle: str
    name: str
    is_bot: bool


class AttachedFile(Frozen):
    model_config = ConfigDict(from_attributes=True)

    name: str
    size: int
    text: str | None  # None for a file that is not text, or is too large to keep


class FromChat(Entry):
    """Base of what came from the chat."""

    key: str  # the store drops a second entry with the same key
    room: str


class Message(FromChat):
    """One version of a message. `edit` is true for every version after the first."""

    kind: Literal["message"] = "message"
    id: str
    author: Sender
    text: str
    edit: bool = False
    reply_to: str | None = None
    thread: str | None = None
    attachments: tuple[AttachedFile, ...] = ()


class Deletion(FromChat):
    kind: Literal["deletion"] = "deletion"
    id: str


class Reaction(FromChat):
    kind: Literal["reaction"] = "reaction"
    id: str
    author: Sender
    emoji: str


class Membership(FromChat):
    kind: Literal["membership"] = "membership"
    member: Sender
    present: bool
    admin: bool


class RoomMoved(FromChat):
    kind: Literal["room_moved"] = "room_moved"
    to: str


class Command(FromChat):
    kind: Literal["command"] = "command"
    id: str
    author: Sender
    name: str
    argument: str
    by_admin: bool | None  # None where the platform does not say so with the command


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


ROSTER_LOG = 0


class Plan(Frozen):
    """What the organiser asks of a tournament. Empty `events` or `agents` means all."""

    pack: str = "ranked"
    events: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    seed: str | None = None
    speed: float = 1.0
    hold_files: bool = False
    break_seconds: float | None = None  # between two sittings, in place of the pack's
    same_room: bool = False  # play a second sitting without a fresh room, as an exhibition


class Invited(Entry):
    kind: Literal["invited"] = "invited"
    agent: Agent
    platform: str = ""  # empty if it was invited before a referee was set up


class Removed(Entry):
    kind: Literal["removed"] = "removed"
    handle: str


class Scheduled(Entry):
    """One tournament at a set time. A later entry of this kind replaces it."""

    kind: Literal["scheduled"] = "scheduled"
    start: AwareDatetime
    plan: Plan
    uuid: str  # of the tournament to be, so that a restart cannot play it twice


class Unscheduled(Entry):
    kind: Literal["unscheduled"] = "unscheduled"


class Recurrence(Frozen):
    """The fields of APScheduler's cron trigger."""

    day_of_week: str = "*"  # such as "mon,fri"
    day: str = "*"  # of the month, such as "1st fri"
    hour: int
    minute: int
    zone: str  # such as "Europe/Berlin"


class Booked(Entry):
    """Puts the listed `dates` on the calendar, or those that `every` gives after `begins`."""

    kind: Literal["booked"] = "booked"
    uuid: str  # each of its tournaments gets a UUID made from this and its date
    plan: Plan
    dates: tuple[AwareDatetime, ...] = ()
    every: Recurrence | None = None
    begins: AwareDatetime
    until: AwareDatetime | None = None
    times: int | None = None  # it ends when so many of its tournaments have been started
    season: str = ""


class Unbooked(Entry):
    kind: Literal["unbooked"] = "unbooked"
    booking: str  # its uuid


class DateSettled(Entry):
    """What became of one date of a booking. "open" takes back an earlier entry for that date."""

    kind: Literal["date_settled"] = "date_settled"
    booking: str
    date: AwareDatetime
    outcome: Literal["started", "missed", "skipped", "open"]
    tournament: int | None = None
    reason: str = ""


class JudgeAppointed(Entry):
    """Who holds one of the three judges' seats in all tournaments. The latest entry stands."""

    kind: Literal["judge_appointed"] = "judge_appointed"
    judge: str
    name: str = ""
    account: str = ""  # "@" and the handle or id of the person who may fetch the link in the chat
    link_hash: str = ""  # empty until a link has been made


class ConsoleLinkMade(Entry):
    """The organiser's latest link is the only one that works."""

    kind: Literal["console_link_made"] = "console_link_made"
    link_hash: str


class FormPosted(Entry):
    """A change that was asked for on the site. It is logged before it is tried."""

    kind: Literal["form_posted"] = "form_posted"
    by: str  # "organiser", or the handle of the bot whose owner it was
    action: str
    fields: dict[str, str] = Field(default_factory=dict)


class Applied(Entry):
    """A bot's owner asks for a place on the roster."""

    kind: Literal["applied"] = "applied"
    handle: str
    name: str = ""
    framework: str = ""
    owner: str = ""  # as they call themselves
    note: str = ""
    account: str = ""  # the owner's id on the platform, if they applied in the chat


class Decided(Entry):
    kind: Literal["decided"] = "decided"
    handle: str  # as it stands in the application
    enrolled_as: str = ""  # the handle on the roster, or empty if it was declined


class OwnerLinkMade(Entry):
    """The latest link to the page of a bot's owner is the only one that works."""

    kind: Literal["owner_link_made"] = "owner_link_made"
    handle: str
    link_hash: str
    by_organiser: bool = False  # then whoever applied for the bot has no claim to it any more


class RoomOffered(Entry):
    """The group in which this code is first given becomes the agent's own room."""

    kind: Literal["room_offered"] = "room_offered"
    handle: str
    code_hash: str


AnyEntry = (
    Opened | Attendance | Began | Ended | Paused | Resumed | Noted | Finished | Aborted | Sealed
    | Adjourned | RoomMade | Reconvened
    | Cue | Delivery | Closed | Ran
    | Message | Deletion | Reaction | Membership | RoomMoved | Command
    | Mark | Unscored | Verdict | Corrected | Disputed
    | JudgeInvited | JudgeDeclared | JudgingClosed
    | Invited | Removed | Scheduled | Unscheduled
    | Booked | Unbooked | DateSettled | JudgeAppointed
    | ConsoleLinkMade | FormPosted | Applied | Decided | OwnerLinkMade | RoomOffered
)  # fmt: skip
