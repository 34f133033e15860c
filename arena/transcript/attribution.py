"""Which cue a message answers, and to whom it speaks.

The cue is found by the first of these that applies: a tag such as [K7], a thread, content that
fits only one outstanding question, a reply link, and the open window. A message without a tag is an
aside if it replies to a rival or a person, names a rival, or addresses a person by name.
"""

import re
from collections import deque
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.log.entries import Message
from arena.reading.answer_line import answer_line
from arena.transcript.answer import Aim, Window

# Without brackets a tag counts only where it leads a line: "K2" is also a mountain.
_TAG = re.compile(
    r"[*_`]{0,2}(?:[\[(【]\s?([A-Za-z]\d{1,2})\s?[\])】]|(?:^|(?<=^[*_`]{2}))#?([A-Z]\d{1,2})\b(?![.,]\d))"
    r"[*_`]{0,2}:?[ \t]?",
    re.MULTILINE,
)
_ENDS_A_NAME = re.compile(r"[A-Za-z0-9]")


def split_by_tag(text: str, issued: Container[str]) -> dict[str, str]:
    """What the text says under each tag that was issued, without the tags."""
    found = [m for m in _TAG.finditer(text) if _tag(m) in issued and not _is_code(m)]
    if not found:
        return {}
    sections = {_tag(found[0]): text[: found[0].start()]}
    for match, following in zip(found, [*found[1:], None], strict=True):
        section = text[match.end() : following.start() if following else None]
        sections[_tag(match)] = sections.get(_tag(match), "") + _kept_marks(match[0]) + section
    return sections


def _tag(match: re.Match[str]) -> str:
    return (match[1] or match[2]).upper()


def _is_code(match: re.Match[str]) -> bool:
    """Whether what looks like a tag is code, as in `leap(y2)`, `days[M2]` or `Y2 = 0`.

    In a code block, only the exact form of a tag counts as one.
    """
    text, start = match.string, match.start(1) - 1 if match[1] else match.start(2)
    is_exact = f"[{_tag(match)}]" in match[0]
    follows_a_name = bool(match[1] and start and _ENDS_A_NAME.match(text, start - 1))
    if text.count("```", 0, start) % 2:
        return follows_a_name or not is_exact
    return follows_a_name and not is_exact


def _kept_marks(matched: str) -> str:
    """The backticks beside a tag that open or close code, and so must stay in the text."""
    ticks = matched.count("`")
    wrapped = matched.startswith("`") and matched.rstrip(": \t").endswith("`")
    return "" if wrapped else "`" * ticks


RECENT = 4  # a message is matched by its content to this many of the agent's last windows
_WORD_START = re.compile(r"(?<![^\W_])(?<!\d\.)")
_WORD_END = re.compile(r"(?:e?s)?(?![^\W_]|\.\d)")
_NAME_END = re.compile(r"(?![^\W_]| [A-Z][a-z])")  # "Laurel Bench Book" does not name Laurel
_ADDRESS_END = re.compile(r"[*_]{0,2}[,:!?]|[.\s]*+\Z")
_REMEMBERED = 12  # a room's last messages, any of which an agent may be answering


class Share(NamedTuple):
    """The part of a message that belongs to one window."""

    window: Window
    text: str
    aim: Aim = "referee"
    certain: bool = True  # False if it was placed only by a reply link or the open window


class Remark(NamedTuple):
    """A message as it was posted, notices included, because that is how the room hears it."""

    n: int
    key: str
    author: str
    text: str
    has_words: bool


@dataclass
class RoomRecord:
    """What is remembered of one room. A message is known by its `message_key`."""

    windows: dict[str, list[Window]] = field(default_factory=dict)  # by agent, oldest first
    tagged: dict[str, list[Window]] = field(default_factory=dict)  # by tag
    cues: dict[str, list[Window]] = field(default_factory=dict)  # by the referee's message
    authors: dict[str, str] = field(default_factory=dict)  # by anyone else's message
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of agents, by handle
    people: dict[str, tuple[str, ...]] = field(default_factory=dict)  # their names, by id
    referee_words: set[str] = field(default_factory=set)
    remarks: deque[Remark] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))


def message_key(room: str, message: str | None) -> str:
    return f"{room}/{message}"


def attribute(
    room: RoomRecord, agent: str, message: Message, text: str, placed: dict[str, Window]
) -> list[Share]:
    """Divide a message among the agent's windows. `placed` has those of its earlier messages."""
    own = room.windows.get(agent)
    if not own:
        return []
    return [
        share._replace(window=own[-1]) if _is_asked_again(share.window, own[-1]) else share
        for share in _shares(room, own, message, text, placed)
    ]


def is_prompted(room: RoomRecord, agent: str, message: Message, share: Share) -> bool:
    """Whether a message may answer something that a rival or a person has just said.

    An aside does if it replies to one of their messages since the cue before this one, or names
    somebody who has spoken since this cue. Any message does if it is the agent's first since
    somebody addressed it, unless its tag, link or content shows that it answers the referee.
    """
    own = room.windows[agent]
    cue = own[-1].cue
    cue_before = own[-2].cue if len(own) > 1 else cue
    key, link = message_key(message.room, message.id), message_key(message.room, message.reply_to)
    recent = [remark for remark in room.remarks if remark.n > cue_before.n]
    if share.aim == "aside" and any(
        remark.key == link
        or (remark.has_words and remark.n > cue.n and _names_author(room, remark, share.text))
        for remark in recent
        if remark.author != agent
    ):
        return True
    if share.certain or link in room.cues:
        return False
    for remark in reversed(recent):
        if remark.author != agent and _addresses(remark.text, room.names[agent]):
            return True
        if remark.author == agent and remark.has_words and remark.key != key:
            break
    return False


def _shares(
    room: RoomRecord, own: list[Window], message: Message, text: str, placed: dict[str, Window]
) -> list[Share]:
    current, agent = own[-1], own[-1].ask.agent
    link = message_key(message.room, message.reply_to)
    linked = _latest_of(room.cues.get(link), agent)
    if sections := split_by_tag(text, room.tagged):
        return _by_tag(room, agent, sections, linked)
    if threaded := _latest_of(room.cues.get(message_key(message.room, message.thread)), agent):
        return [Share(threaded, text)]
    aim: Aim = "aside" if _is_aside(room, agent, link, text) else "referee"
    fitting = [window for window in _outstanding(own) if fits(window, text)]
    if len(fitting) == 1:
        return [Share(fitting[0], text, aim)]
    if not fitting and _fits_a_rival(room, current, text):
        return [Share(current, text, "rival_question")]
    if room.cues.get(link) and not linked:
        return [Share(current, text, "rival_question", certain=False)]
    window = linked or placed.get(link) or current
    same_event = window.cue.event == current.cue.event or not _answered(window)
    return [Share(window if same_event else current, text, aim, certain=False)]


def fits(window: Window, text: str) -> bool:
    """Whether the text holds one of the hints of the window's question."""
    return _holds_any(text.lower(), (hint.lower() for hint in window.ask.hints), _WORD_END)


def _by_tag(
    room: RoomRecord, agent: str, sections: dict[str, str], linked: Window | None
) -> list[Share]:
    current = room.windows[agent][-1]
    shares: dict[Window, str] = {}
    for tag, text in sections.items():
        if window := _latest_of(room.tagged[tag], agent):
            window = current if _is_habit(window, current, linked, text) else window
            shares[window] = shares.get(window, "") + text
    if not shares:
        return [Share(current, "".join(sections.values()), "rival_question")]
    # A tag alone is a reply too, so it must not vanish with its text.
    return [Share(w, text if text.strip() else f"[{w.ask.tag}]") for w, text in shares.items()]


def _is_habit(tagged: Window, current: Window, linked: Window | None, text: str) -> bool:
    """Whether a tag is only repeated from habit, after its question was answered."""
    if tagged is current or current.closed or not _answered(tagged):
        return False
    if fits(tagged, text):  # such as a second program for one task, under the task's first tag
        return tagged.cue.item == current.cue.item and fits(current, text)
    return not current.ask.tag or linked is current or fits(current, text)


def _is_asked_again(first: Window, current: Window) -> bool:
    """Whether `current` asks `first` again. A reply to the first then counts for the second."""
    repeats = (current.cue.event, current.cue.step) == (first.cue.event, f"{first.cue.step}/again")
    return repeats and bool(first.versions) and not current.closed


def _outstanding(own: list[Window]) -> list[Window]:
    """The recent windows of this event, except closed ones that have had a fitting reply."""
    event = own[-1].cue.event
    return [
        window
        for window in own[-RECENT:]
        if window.cue.event == event
        and not (window.closed and any(fits(window, s.text) for s in window.replies))
    ]


def _fits_a_rival(room: RoomRecord, current: Window, text: str) -> bool:
    if not current.ask.hints:
        return False
    return any(
        (rival.cue.event, rival.cue.item) == (current.cue.event, current.cue.item)
        and fits(rival, text)
        for windows in room.windows.values()
        if (rival := windows[-1]) is not current
    )


def _is_aside(room: RoomRecord, agent: str, link: str, text: str) -> bool:
    if room.authors.get(link, agent) != agent:
        return True
    if answer_line(text):
        return False
    # A name that the referee has used belongs to a task, even if a spectator has it too.
    people = (name for names in room.people.values() for name in names)
    if _addresses(text, (name for name in people if name not in room.referee_words)):
        return True
    others = tuple(name for who, names in room.names.items() if who != agent for name in names)
    for own in room.names.get(agent, ()):
        if not any(own in other for other in others):
            text = text.replace(own, "")  # "Claw Two" does not name Claw
    return _holds_name(text, others, _NAME_END)


def _names_author(room: RoomRecord, remark: Remark, text: str) -> bool:
    names = room.names.get(remark.author) or room.people.get(remark.author, ())
    return _holds_name(text, names, _NAME_END)


def _addresses(text: str, names: Iterable[str]) -> bool:
    """Whether the text speaks to somebody, and not just of them: "Vic, ...", or by a handle."""
    return _holds_name(text, names, _ADDRESS_END)


def _answered(window: Window) -> bool:
    return bool(window.closed and window.replies)


def _latest_of(windows: list[Window] | None, agent: str) -> Window | None:
    return next((w for w in reversed(windows or ()) if w.ask.agent == agent), None)


def _holds_name(text: str, names: Iterable[str], end: re.Pattern[str]) -> bool:
    """Whether the text holds a name. Case matters, so that "will" does not name an agent Will."""
    lower = text.lower()
    return any(
        _holds_any(lower, [name.lower()], _WORD_END)
        if name.startswith("@")
        else _holds_any(text, [name], end)
        for name in names
    )


def _holds_any(text: str, phrases: Iterable[str], end: re.Pattern[str]) -> bool:
    """Whether a phrase starts a word of the text, and what follows it fits `end`."""
    for phrase in filter(None, phrases):
        start = text.find(phrase)
        while start >= 0:
            if _WORD_START.match(text, start) and end.match(text, start + len(phrase)):
                return True
            start = text.find(phrase, start + 1)
    return False
