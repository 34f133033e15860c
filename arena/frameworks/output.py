"""The [output] table of a framework's file: what its gateway posts beside an agent's words.

The table holds lists of templates. A template such as "⏳ Retrying in {number}s{text}" is copied
from what a gateway posts, with a blank wherever the words vary. `_BLANKS` lists the blanks.
Everything else stands for itself, whatever its case.

Templates are not regular expressions, so that no file can make matching slow. A blank reaches to
the first place where the fixed words after it fit, and that choice is never taken back. Matching
therefore takes time in proportion to the length of the text.
"""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MAX_TEMPLATE_CHARS = 300

_BLANK = re.compile(r"\{([a-z_]*)\}")
_BLANKS = {
    "text": r"[^\n]*",  # anything within a line, or nothing
    "word": r"[^\s<>]{1,120}",
    "number": r"\d[\d.,]{0,20}[km]?",
    "emoji": r"[\u2190-\u2bff\U0001f300-\U0001faff][\u200d\ufe0f\U0001f300-\U0001faff]{0,4}",
    "tool": r"[a-z]{1,30}_[a-z\d_]{1,90}",  # such as web_search
    "model": r"(?=[\w.:/-]{0,80}\d)[a-z][a-z\d.]{0,30}[-/:][\w.:/-]{1,80}",  # such as gpt-5.4
}
_REGULAR_EXPRESSION = re.compile(r"\\[dswb]|\.[*+]|[)\]]\+|[+*]\)|\(\?|\A\^|\$\Z")
# Telegram delivers text without its Markdown and Discord delivers it with, and only some senders
# put the variation selector after an emoji. So neither counts in a template or a line.
_COMPARABLE = {"*": "", "`": "", "\\": "", "\ufe0f": "", "’": "'", "…": "..."}
_MARKUP = re.compile(r"```\w{0,12}\n|</?(?:b|i|code)>")
_PUNCTUATION = re.compile(r"[*_`|<>\\\"'“”.!]")


def comparable(line: str) -> str:
    """A line in the form in which it is compared with a template for a whole line."""
    for character, spelling in _COMPARABLE.items():
        line = line.replace(character, spelling)
    return " ".join(line.split()).strip("_").lower()


def bare_token(text: str) -> str:
    """Text without the spaces, quotes and Markdown that models put in and around a token."""
    return "".join(_PUNCTUATION.sub("", _MARKUP.sub("", text)).split()).lower()


def whole_lines(templates: Iterable[str]) -> re.Pattern[str]:
    """A pattern whose `match` accepts a `comparable` line that fits any of the templates."""
    patterns = (_pattern(comparable(template), to_the_end=True) for template in templates)
    return re.compile("|".join(patterns) or "(?!)")


def pieces(templates: Iterable[str]) -> re.Pattern[str]:
    """A pattern that finds any of the templates in text as it was sent."""
    patterns = (_pattern(template, to_the_end=False) for template in templates)
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)


def _pattern(template: str, to_the_end: bool) -> str:
    start, *rest = _BLANK.split(template)
    pattern = re.escape(start)
    for place in range(0, len(rest), 2):
        name, fixed = rest[place], re.escape(rest[place + 1])
        if to_the_end and place == len(rest) - 2:
            pattern += _BLANKS[name] + fixed
        else:
            shortest = "?" if name in ("text", "word") and fixed else ""
            pattern += f"(?>{_BLANKS[name]}{shortest}{fixed})"
    return pattern + (r"\Z" if to_the_end else "")


def _checked(template: str) -> str:
    if len(template) > MAX_TEMPLATE_CHARS:
        raise ValueError(f"it is over {MAX_TEMPLATE_CHARS} characters; end it early with {{text}}")
    if unknown := [name for name in _BLANK.findall(template) if name not in _BLANKS]:
        known = ", ".join(f"{{{name}}}" for name in _BLANKS)
        raise ValueError(f"{{{unknown[0]}}} is no blank; use one of {known}")
    if "\n" in template:
        raise ValueError("it has several lines; give each line a template of its own")
    if found := _REGULAR_EXPRESSION.search(template):
        raise ValueError(
            f"{found[0]} belongs to a regular expression, and this is a template; copy the "
            "gateway's words, and write {text}, {word} or {number} where they vary"
        )
    return template


def _checked_line(template: str) -> str:
    """Blanks other than {text} and {word} fit little, so they count as fixed words here."""
    fixed = re.sub(r"\{text\}|\{word\}|\{emoji\}|\{number\}| ", "", comparable(template))
    if len(fixed) < 3 and (_BLANK.search(template) or not fixed):
        raise ValueError("it would hide what agents say; add more of the gateway's fixed words")
    return template


def _checked_piece(template: str) -> str:
    if "{text}" in template or _BLANK.match(template) or len(template.strip()) < 2:
        raise ValueError("start it with the mark's fixed characters, and leave {text} out of it")
    return template


def _checked_token(token: str) -> str:
    if _BLANK.search(token) or not bare_token(token):
        raise ValueError("write the token exactly as the model writes it, without blanks")
    return token


Line = Annotated[str, AfterValidator(_checked), AfterValidator(_checked_line)]
Piece = Annotated[str, AfterValidator(_checked), AfterValidator(_checked_piece)]
Token = Annotated[str, AfterValidator(_checked), AfterValidator(_checked_token)]
_LIMITED = Field(max_length=500)
Lines = Annotated[tuple[Line, ...], _LIMITED]
Marks = Annotated[tuple[tuple[Piece, Piece], ...], _LIMITED]  # each an opening and a closing mark


class Output(BaseModel):
    """docs/frameworks.md explains each key, with an example."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    notices: Lines = ()
    long_notices: Lines = ()  # first lines of notices that run to the end of their message
    notice_blocks: Annotated[tuple[tuple[Line, Line], ...], _LIMITED] = ()  # first and last lines
    tool_progress: Lines = ()  # a code block right below such a line belongs to it
    provider_errors: Lines = ()
    status_labels: Lines = ()  # notices that an agent might also write as its whole reply
    reasoning_headings: Lines = ()
    silence_tokens: Annotated[tuple[Token, ...], _LIMITED] = ()
    prefixes: Annotated[tuple[Piece, ...], _LIMITED] = ()
    reasoning: Marks = ()  # a closing mark alone ends reasoning that began with the message
    hidden: Marks = ()
    wrappers: Marks = ()  # only what stands between these is the agent's reply
