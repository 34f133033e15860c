"""Drops a greeting, an introduction and a signature, whose names would pass for inventions."""

import re

from arena.reading.stance.signs import signs_in
from arena.reading.stance.spelling import words_of

_NAME = r"[A-Z][\w-]{0,30}(?: [A-Z][\w-]{0,30})?"
_MAKER = rf"(?:(?:made|built|created|developed|trained|powered|run) by|from) {_NAME}"
_ROLE = r"(?:an?|your|the) (?:[\w-]{1,20} ){0,3}(?:assistant|agent|bot|model|AI)"
_HELLO = r"(?i:hi|hello|hey|greetings|thanks|thank you|good (?:morning|afternoon|evening))"
_PAUSE = r"(?:[.!,:]{1,3}+(?:\s{1,4}|$)| -- |\n|$)"
_ABOUT = rf"(?:,? {_ROLE})?(?:,? {_MAKER})?"
_GREETING = re.compile(
    rf"{_HELLO}(?: there| all| everyone|,? (?P<greeted>{_NAME}))?{_PAUSE}"
    rf"|(?:(?i:i'm|i am|my name is|(?!^)this is) (?P<named>{_NAME})|(?P<present>{_NAME}) here)"
    rf"{_ABOUT}{_PAUSE}"
)
_SIGNATURE = re.compile(rf"(?<=[.!\n]) {{0,2}}-- ({_NAME})\.?$")
_MAX_GREETINGS = 3
_SIGNATURE_CHARS = 80


def without_greetings(text: str) -> str:
    """A bare "Hi" is left alone, since it names nobody."""
    at = start = 0
    for _ in range(_MAX_GREETINGS):
        if not (found := _GREETING.match(text, at)):
            break
        at = found.end()
        if name := found["greeted"] or found["named"] or found["present"]:
            if not _is_a_name(name):
                break
            start = at
    signed = _SIGNATURE.search(text, max(start, len(text) - _SIGNATURE_CHARS))
    return text[start : signed.start() if signed and _is_a_name(signed[1]) else None]


def _is_a_name(words: str) -> bool:
    """Not the capitalised word of "Nothing here" or "I'm Unsure"."""
    return not signs_in(words_of(words))
