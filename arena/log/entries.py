"""Every kind of entry in the log. Their JSON is what is stored and exported.

The kinds stand here in groups, each under a heading. A class that gives `kind` a value is a kind of
entry, and the codec finds it by that. The other classes are parts of entries, or their bases.
"""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, JsonValue

from arena.frameworks.output import Output


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Entry(Frozen):
    """The base of all entries. `n`, `at` and `t` are filled in when one is appended."""

    n: int = 0  # its number within the tournament, from 1
    at: AwareDatetime = datetime.fromtimestamp(0, UTC)  # its date, for display only
    t: float = 0.0  # tournament time in seconds, which is what the rules go by
    kind: str
    version: int = 1  # of this kind's fields


class Agent(Frozen):
    """A competitor. Entries refer to it by its handle."""

    handle: str
    name: str
    id: str = ""  # on the platform; empty until the platform or a first message has shown it
    kind: str = ""  # its framework, such as "hermes"
    room: str = ""  # on the roster, empty means the main room
    architecture: str = ""  # a label by which reports group agents
    fresh: bool = False  # whether it comes with no past, as opposed to an experienced agent

    @property
    def address(self) -> str:
        """Name and handle, because some gateways strip their own handle from what they hear."""
        return f"{self.name} ({self.handle})"


# The course of a tournament


FORMAT = 2  # of a log as a whole

Purpose = Literal["tournament", "demo", "practice", "roll_call"]


class Opened(Entry):
    """Always the first entry. It holds the keys and the seed, so no spectator may see it."""

    kind: Literal["opened"] = "opened"
    format: int = FORMAT
    uuid: str
    purpose: Purpose = "tournament"
    platform: str
    referee: str  # the id of the referee's account
    room: str  # the main room
    agents: tuple[Agent, ...]
    speed: float = Field(default=1.0, gt=0)  # tournament seconds in one real second
    pack: str
    pack_digest: str
    seed: str  # a decimal number, as text because JSON readers round 128 bits
    commitment: str  # a hash of the pack, the seed and the deal, which is posted before play
    exhibition: bool  # true if the pack says so, the seed was chosen, or both sittings share a room
    own_questions: bool  # whether each agent gets different questions
    events: tuple[str, ...]  # in the order of play
    deal: dict[str, JsonValue]  # every question and key, by event
    spent: tuple[str, ...] = ()  # ids of the pack's material used here, which later deals avoid
    hold_files: bool = False  # keep the replay and the log out of the chat until judging ends
    # How to recognise the notices of frameworks that the organiser has added. It is copied here so
    # that marking needs nothing but the log.
    frameworks: dict[str, Output] = Field(default_factory=dict)


class Attendance(Entry):
    """What the roll call showed of one agent."""

    kind: Literal["attendance"] = "attendance"
    agent: str
    present: bool
    hears: bool  # whether it also hears messages that do not name it
    latency: float = 0.0  # seconds that its slowest probe took
    window: float = 0.0  # the shortest window in which it can be expected to answer
    warnings: tuple[str, ...] = ()  # names of what went wrong, such as "slow"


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
    topic: str  # there is one note at most for each topic and agent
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
        """Whether it covers all that is before it. Another process may have appended first."""
        return self.n == self.covers + 1


# The break between two sittings


class Adjourned(Entry):
    """The break begins. It ends after `seconds` of tournament time, or at `until` if sooner.

    Tournament time stops while the referee is down, and `until` keeps that from prolonging a break.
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


# The referee's steps


class Ask(Frozen):
    """The part of a cue that is meant for one agent."""

    agent: str
    tag: str = ""  # such as "K7", with which the agent is asked to start its reply
    window: float  # seconds in which it may reply
    question: str  # without names, tags and the rivals' questions
    hints: tuple[str, ...] = ()  # words or phrases that show a message to be about this question
    due: tuple[float, ...] = ()  # seconds after posting at which the agent is to post something


class Step(Entry):
    """The base of what an event's script makes the referee do."""

    event: str  # empty for an announcement
    room: str
    scope: str = ""  # the agent whose seat took the step, or empty for the whole room
    step: str  # its name, by which it is found again after a restart
    item: str = ""  # the question or task to which it belongs


class Cue(Step):
    """One message from the referee, logged before it is sent."""

    kind: Literal["cue"] = "cue"
    piece: int = 0  # its place, from 0, if the step takes several messages
    text: str
    label: str = ""  # its purpose, such as "bait", which is secret during play
    asks: tuple[Ask, ...] = ()


class Delivery(Entry):
    """What came of sending a cue. Any number may be in doubt, and then one is posted or failed."""

    kind: Literal["delivery"] = "delivery"
    cue: int  # the number of the cue's entry
    outcome: Literal["posted", "failed", "in_doubt"]
    room: str = ""  # where it landed; differs from the cue's after a room has moved
    message: str = ""  # its id on the platform
    reason: str = ""


class Closed(Entry):
    """An agent's window for a cue has closed."""

    kind: Literal["closed"] = "closed"
    cue: int
    agent: str
    why: Literal["answered", "deadline", "failed"]


class Ran(Step):
    """An agent's code was run in the sandbox."""

    kind: Literal["ran"] = "ran"
    code: str
    result: JsonValue


# What came from the chat


class Sender(Frozen):
    """An account on the platform. A handle is lower case with its "@", or empty."""

    id: str
    handle: str
    name: str
    is_bot: bool


class AttachedFile(Frozen):
    name: str
    size: int
    text: str | None  # None for a file that is not text, or is too large to keep


class FromChat(Entry):
    key: str  # the same if the platform delivers the update again, so that the store can drop it
    room: str


class Message(FromChat):
    """One version of a message. `edit` is true for every version after the first."""

    kind: Literal["message"] = "message"
    id: str
    author: Sender
    text: str
    edit: bool = False
    reply_to: str | None = None  # the id of the message that it replies to
    thread: str | None = None  # the id of the message on which its thread was opened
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
    """Someone joined or left, or the referee's rights changed."""

    kind: Literal["membership"] = "membership"
    member: Sender
    present: bool
    admin: bool


class RoomMoved(FromChat):
    """The platform has given a room a new id."""

    kind: Literal["room_moved"] = "room_moved"
    to: str


class Command(FromChat):
    kind: Literal["command"] = "command"
    id: str
    author: Sender
    name: str
    argument: str
    by_admin: bool | None  # None where the platform does not say so with the command


# Marks and verdicts


MODEL_JUDGE = "model"


def rounded(points: float) -> float:
    """Points as marks and levels store them. Adding zero takes the sign off -0.0."""
    return round(points, 4) + 0.0


class Level(Frozen):
    """A value that a judge may give, and what earns it."""

    value: float
    text: str


class MarkId(NamedTuple):
    event: str
    item: str
    agent: str
    part: str


class AboutMark(Entry):
    """The base of a mark, and of the entries that name one."""

    event: str = ""
    item: str
    agent: str = ""
    part: str

    @property
    def id(self) -> MarkId:
        return MarkId(self.event, self.item, self.agent, self.part)


class Mark(AboutMark):
    """An agent's points for one part of one item. A later mark with the same id replaces it."""

    kind: Literal["mark"] = "mark"
    value: float | None  # None is unscored, and drops this part of the item for everyone
    out_of: float
    reason: str
    key: str = ""  # what a right answer holds, in words that a judge can use
    evidence: tuple[int, ...] = ()  # the entries behind it: cues, messages and runs
    sure: bool = True  # False if the reply could not be read for sure, so judges must read it
    judged: bool = False  # True if judges always decide this part; `value` counts until they do
    levels: tuple[Level, ...] = ()  # what the judges may choose from
    scorer: int = 0  # the version of the event's marking


class Unscored(Entry):
    """Drops an item for everyone. If `item` is empty, it drops the whole event."""

    kind: Literal["unscored"] = "unscored"
    event: str
    item: str = ""
    reason: str


class Verdict(AboutMark):
    """A judge's value for a mark. That judge's latest verdict on it counts."""

    kind: Literal["verdict"] = "verdict"
    judge: str  # "1", "2", "3" or MODEL_JUDGE
    value: float
    comment: str = ""


class Corrected(AboutMark):
    """The organiser's value, which outranks the automatic mark and the judges."""

    kind: Literal["corrected"] = "corrected"
    value: float
    reason: str


class Disputed(AboutMark):
    """Makes the mark a card for the judges."""

    kind: Literal["disputed"] = "disputed"
    by: str
    reason: str = ""


class JudgeInvited(Entry):
    """A judge was given a link to this tournament's cards. Only the latest link works."""

    kind: Literal["judge_invited"] = "judge_invited"
    judge: str
    link_hash: str


class JudgeDeclared(Entry):
    """Whether a judge has seen this tournament, and has a part in one of its agents."""

    kind: Literal["judge_declared"] = "judge_declared"
    judge: str
    watched: bool
    owns_agent: bool


class JudgingClosed(Entry):
    kind: Literal["judging_closed"] = "judging_closed"


# The roster, the calendar and the league, which belong to no tournament


ROSTER_LOG = 0  # the tournament number under which these entries are stored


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
    """The organiser was given a link to the console. Only the latest link works."""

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
    """The organiser has accepted or declined an application."""

    kind: Literal["decided"] = "decided"
    handle: str  # as it stands in the application
    enrolled_as: str = ""  # the handle on the roster, or empty if it was declined


class OwnerLinkMade(Entry):
    """A bot's owner was given a link to its page. Only the latest link works."""

    kind: Literal["owner_link_made"] = "owner_link_made"
    handle: str
    link_hash: str
    by_organiser: bool = False  # if so, whoever applied for the bot no longer counts as its owner


class RoomOffered(Entry):
    """An owner was given a code. The group in which it is first used becomes the agent's room."""

    kind: Literal["room_offered"] = "room_offered"
    handle: str
    code_hash: str
