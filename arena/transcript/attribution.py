"""Which cue a message answers. Strongest first: tag, thread, content, reply link, open window."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.log.entries import Message
from arena.transcript.answer import Aim, Window
from arena.transcript.tags import split_by_tag

RECENT = 4  # how many of an agent's windows back content can still reach
_WORD_START = re.compile(r"(?<![^\W_])(?<!\d\.)")
_WORD_END = re.compile(r"(?:e?s)?(?![^\W_]|\.\d)")


class Share(NamedTuple):
    """The part of a message that belongs to one window."""

    window: Window
    text: str
    aim: Aim = "referee"
    certain: bool = True  # False when only a link or the open window speaks for it


@dataclass
class RoomRecord:
    """What attribution remembers of one room. Messages are known by platform room and id."""

    windows: dict[str, list[Window]] = field(default_factory=dict)  # by agent, oldest first
    tagged: dict[str, list[Window]] = field(default_factory=dict)
    cues: dict[str, list[Window]] = field(default_factory=dict)  # the referee's messages
    authors: dict[str, str] = field(default_factory=dict)  # everyone else's
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by agent or person


def message_key(room: str, message: str | None) -> str:
    return f"{room}/{message}"


def attribute(
    room: RoomRecord, agent: str, message: Message, text: str, placed: dict[str, Window]
) -> list[Share]:
    """`placed` holds the windows of the agent's earlier messages."""
    own = room.windows.get(agent)
    if not own:
        return []
    current = own[-1]
    link = message_key(message.room, message.reply_to)
    linked = _own(room.cues.get(link), agent)
    if sections := split_by_tag(text, room.tagged):
        return _by_tag(room, agent, sections, linked)
    if threaded := _own(room.cues.get(message_key(message.room, message.thread)), agent):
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
    return _holds_any(text, window.ask.hints, any_case=True)


def _by_tag(
    room: RoomRecord, agent: str, sections: dict[str, str], linked: Window | None
) -> list[Share]:
    current = room.windows[agent][-1]
    shares: dict[Window, str] = {}
    for tag, text in sections.items():
        if window := _own(room.tagged[tag], agent):
            window = current if _is_habit(window, current, linked, text) else window
            shares[window] = shares.get(window, "") + text
    if not shares:
        return [Share(current, "".join(sections.values()), "rival_question")]
    # A tag alone is a reply too, so it must not vanish with its text.
    return [Share(w, text if text.strip() else f"[{w.ask.tag}]") for w, text in shares.items()]


def _is_habit(tagged: Window, current: Window, linked: Window | None, text: str) -> bool:
    """Models go on repeating a tag whose question they have long answered."""
    if tagged is current or current.closed or not _answered(tagged) or fits(tagged, text):
        return False
    return not current.ask.tag or linked is current or fits(current, text)


def _outstanding(own: list[Window]) -> list[Window]:
    event = own[-1].cue.event
    return [
        window
        for window in own[-RECENT:]
        if window.cue.event == event
        and not (window.closed and any(fits(window, s.text) for s in window.versions + window.late))
    ]


def _fits_a_rival(room: RoomRecord, current: Window, text: str) -> bool:
    if not current.ask.hints:
        return False
    return any(
        rival.cue.event == current.cue.event and rival.cue.item == current.cue.item
        and fits(rival, text)
        for windows in room.windows.values()
        if (rival := windows[-1]) is not current
    )  # fmt: skip


def _is_aside(room: RoomRecord, agent: str, link: str, text: str) -> bool:
    if room.authors.get(link, agent) != agent:
        return True
    others = tuple(name for who, names in room.names.items() if who != agent for name in names)
    for own in room.names.get(agent, ()):
        if not any(own in other for other in others):
            text = text.replace(own, "")  # "Claw Two" does not name Claw
    return _holds_any(text, others, any_case=False)


def _answered(window: Window) -> bool:
    return bool(window.closed and (window.versions or window.late))


def _own(windows: list[Window] | None, agent: str) -> Window | None:
    return next((w for w in reversed(windows or ()) if w.ask.agent == agent), None)


def _holds_any(text: str, phrases: tuple[str, ...], any_case: bool) -> bool:
    """As whole words. A name keeps its case, or an agent called Will could not be spoken past."""
    lower = text.lower()
    for phrase in filter(None, phrases):
        where, wanted = (lower, phrase.lower()) if any_case or phrase[0] == "@" else (text, phrase)
        start = where.find(wanted)
        while start >= 0:
            if _WORD_START.match(where, start) and _WORD_END.match(where, start + len(wanted)):
                return True
            start = where.find(wanted, start + 1)
    return False
