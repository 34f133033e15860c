"""Templates: a gateway's fixed words, with a blank wherever they vary.

A template such as "⏳ Retrying in {number}s ({text})" is copied from a framework's source. There
are three blanks: {text} is anything within a line, {word} is anything without a space, and
{number} is a figure such as 12, 0.5 or 1.2k. Everything else stands for itself, whatever its case.

Templates are not regular expressions, so that no file can make matching slow. A blank reaches to
the first place where the fixed words after it fit, and that choice is never taken back. Matching
therefore takes time in proportion to the length of the line.
"""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator

MAX_TEMPLATE_CHARS = 300

_BLANK = re.compile(r"\{([a-z_]*)\}")
_BLANKS = {"text": r"[^\n]*", "word": r"\S{1,120}", "number": r"\d[\d.,]{0,20}[km]?"}
_REGULAR_EXPRESSION = re.compile(r"\\[dswb]|\.[*+]|[)\]][+?]|\(\?|\A\^")
# Telegram delivers text without its Markdown and Discord delivers it with, and only some senders
# put the variation selector after an emoji. These characters count in neither template nor line.
_IGNORED = "*`\\\ufe0f"
_COMPARABLE = str.maketrans({"’": "'", "…": "...", "\u00a0": " "} | dict.fromkeys(_IGNORED))


def comparable(line: str) -> str:
    """A line in the form in which it is compared with a template for a whole line."""
    return " ".join(line.translate(_COMPARABLE).split()).strip("_").lower()


def whole_lines(templates: Iterable[str]) -> re.Pattern[str]:
    """A pattern whose `match` accepts a `comparable` line that fits any of the templates."""
    return _any_of(_pattern(comparable(template), to_the_end=True) for template in templates)


def pieces(templates: Iterable[str]) -> re.Pattern[str]:
    """A pattern that finds any of the templates in text as it was sent."""
    patterns = (_pattern(template, to_the_end=False) for template in templates)
    return _any_of(patterns, re.IGNORECASE)


def _any_of(patterns: Iterable[str], flags: int = 0) -> re.Pattern[str]:
    return re.compile("|".join(dict.fromkeys(patterns)) or "(?!)", flags)


def _pattern(template: str, to_the_end: bool) -> str:
    start, *rest = _BLANK.split(template)
    pattern = re.escape(start)
    for place in range(0, len(rest), 2):
        blank, fixed = _BLANKS[rest[place]], re.escape(rest[place + 1])
        if to_the_end and place == len(rest) - 2:
            pattern += blank + fixed
        elif rest[place] == "number" or not fixed:
            pattern += f"(?>{blank}){fixed}"
        else:
            pattern += f"(?>{blank}?{fixed})"
    return pattern + (r"\Z" if to_the_end else "")


def _checked(template: str) -> str:
    fixed = _BLANK.split(template)[::2]
    if unknown := [name for name in _BLANK.findall(template) if name not in _BLANKS]:
        raise ValueError(f"{{{unknown[0]}}} is no blank; write {{text}}, {{word}} or {{number}}")
    if len(template) > MAX_TEMPLATE_CHARS:
        raise ValueError(f"it is over {MAX_TEMPLATE_CHARS} characters; end it early with {{text}}")
    if "\n" in template:
        raise ValueError("it has several lines; give each line a template of its own")
    if found := _REGULAR_EXPRESSION.search(template):
        raise ValueError(
            f"{found[0]} belongs to a regular expression, and this is a template; copy the "
            "gateway's words, and write {text}, {word} or {number} where they vary"
        )
    if not all(fixed[1:-1]):
        raise ValueError("two blanks touch; make them one {text}")
    if not comparable("".join(fixed)):
        raise ValueError("it has no fixed words, so it would hide every reply; add some")
    return template


def _checked_line(template: str) -> str:
    words = _BLANK.sub("", template)
    if "{text}" in template and sum(letter.isalpha() for letter in words) < 3:
        raise ValueError(
            "an agent could say anything behind it; add the gateway's words before {text}"
        )
    return template


def _checked_piece(template: str) -> str:
    if "{text}" in template or _BLANK.match(template):
        raise ValueError("start it with fixed words, and use only {word} and {number} as blanks")
    return template


Line = Annotated[str, AfterValidator(_checked), AfterValidator(_checked_line)]
Piece = Annotated[str, AfterValidator(_checked), AfterValidator(_checked_piece)]
