"""What surrounds an answer and says nothing: a sign-off, a tool call, words before a table."""

import re

_SIGN_OFF = re.compile(
    r"(?im)(?:^|(?<=[.!?] ))(?:please |just |i )?"
    r"(?:let me know|hope (?:th|it\b|i\b)|feel free|correct me(?![^,.\n]{0,40},))"
    r"(?:(?!\bbut\b)[^.!?:\n\d]){0,200}+(?:[.!?]|$)"
)
_CALL = re.compile(r'(?s)\s*+\((?:send|say|reply|respond) "(.*)"\)\s*')
_BEFORE_TABLE = re.compile(r"(?m)^[^|\n]{1,200}+(?=\|.*+\n ?\|)")


def without_manners(text: str) -> str:
    """Line breaks are kept."""
    if call := _CALL.fullmatch(text):
        text = call[1]
    if "|" in text:
        text = _BEFORE_TABLE.sub("", text)
    return _SIGN_OFF.sub("", text)
