"""Tags such as [K7], as agents repeat them."""

import re
from collections.abc import Container

# Without brackets a tag counts only where it leads a line: "K2" is also a mountain.
_TAG = re.compile(
    r"[*_`]{0,2}(?:[\[(【]\s?([A-Za-z]\d{1,2})\s?[\])】]|(?:^|(?<=^[*_`]{2}))#?([A-Z]\d{1,2})\b(?![.,]\d))"
    r"[*_`]{0,2}:?[ \t]?",
    re.MULTILINE,
)


def split_by_tag(text: str, issued: Container[str]) -> dict[str, str]:
    """What the text says under each tag that was issued, without the tags."""
    found = [match for match in _TAG.finditer(text) if _tag(match) in issued]
    if not found:
        return {}
    sections = {_tag(found[0]): text[: found[0].start()]}
    for match, following in zip(found, [*found[1:], None], strict=True):
        section = text[match.end() : following.start() if following else None]
        sections[_tag(match)] = sections.get(_tag(match), "") + _kept_marks(match[0]) + section
    return sections


def _tag(match: re.Match[str]) -> str:
    return (match[1] or match[2]).upper()


def _kept_marks(matched: str) -> str:
    """Backticks that open or close code beside the tag are not the tag's."""
    ticks = matched.count("`")
    wrapped = matched.startswith("`") and matched.rstrip(": \t").endswith("`")
    return "" if wrapped else "`" * ticks
