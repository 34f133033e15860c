"""What a bot makes of a message: whom it is for, and which part is its own."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from adapters.chat import Author

_HEADING = re.compile(
    r"^((?:[^\n@]{1,64} \(@[^\n()]{1,70}\)(?:, )?)+)(?: \[([A-Z]\d{1,2})\])?: ", re.MULTILINE
)
_CLOSING = re.compile(r"\n\n(?:Start your reply with \[|Each of you: |\(More follows\.\))[^\n]*\Z")


@dataclass(frozen=True, slots=True)
class Heard:
    text: str  # without names and tags, and without the parts for rivals
    whole: str  # as it was posted
    tag: str = ""
    for_me: bool = False  # a heading names this bot
    for_others: bool = False  # its headings name only others
    continues: bool = False  # the rest comes in the next message
    from_referee: bool = True
    author: str = ""
    conversation: str = ""  # the room, topic or thread in which it was posted
    # The bot's own clock: posts a text there after so many seconds, unasked.
    post_later: Callable[[float, str], None] = lambda seconds, text: None


def hear(whole: str, me: Author, author: str = "", from_referee: bool = True) -> Heard:
    body = _CLOSING.sub("", whole)
    headings = list(_HEADING.finditer(body))
    own = [n for n, heading in enumerate(headings) if f"({me.handle})" in heading[1].lower()]
    text, tag = body, ""
    if own:
        heading, rest = headings[own[0]], headings[own[0] + 1 :]
        own_part = body[heading.end() : rest[0].start() if rest else None]
        text, tag = (body[: headings[0].start()] + own_part).strip(), heading[2] or ""
    continues = whole.endswith("(More follows.)")
    return Heard(
        text, whole, tag, bool(own), bool(headings and not own), continues, from_referee, author
    )
