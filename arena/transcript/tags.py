"""Tags such as [K7], as agents repeat them."""

import re
from collections.abc import Container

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
    """`leap(y2)`, `days[M2]` and `Y2 = 0` hold no tag. In a code block only the exact form does."""
    text, start = match.string, match.start(1) - 1 if match[1] else match.start(2)
    is_exact = f"[{_tag(match)}]" in match[0]
    follows_a_name = bool(match[1] and start and _ENDS_A_NAME.match(text, start - 1))
    if text.count("```", 0, start) % 2:
        return follows_a_name or not is_exact
    return follows_a_name and not is_exact


def _kept_marks(matched: str) -> str:
    """Backticks that open or close code beside the tag are not the tag's."""
    ticks = matched.count("`")
    wrapped = matched.startswith("`") and matched.rstrip(": \t").endswith("`")
    return "" if wrapped else "`" * ticks
