"""Finds the `ANSWER:` line that a prompt asked for. When a reply has several, the last one stands.

The label may be in any case and in Markdown ("**Final answer:**", "## Answer"). In capitals it
counts anywhere, since some gateways join a reply's lines into one. In other cases it must open a
line or a sentence, so that "here is how I got my answer: ..." is not taken for it.
"""

import re
from functools import lru_cache

from arena.reading import MAX_REPLY_CHARS

_COLON = r"(?: \(\w{1,12}\))?(?:[*_`}]|</\w{1,6}>){0,4} ?[:：]"
_NAME = r"(?i:(?:(?:my|the) )?(?:(?:final|corrected|revised|updated) )?answer)"
_LABEL = re.compile(
    rf"(?<![^\W_])ANSWER{_COLON}"
    rf"|(?:^|(?<=[.!?\]] ))(?:[^\w\n]|_|<\w{{1,6}}>|\\text\w{{0,2}}){{0,12}}{_NAME}"
    rf"(?:{_COLON}|[*_ ]{{0,4}}$)",
    re.MULTILINE,
)
_MARKUP = re.compile(
    r"^[ \t]*```[\w+#-]*[ \t]*$|`|\*\*|</?(?:b|i|u|em|strong|code|pre)>|^[ \t]*> ", re.MULTILINE
)
_UNFINISHED = re.compile(r"(?:[,;:(\[{=]|\band|\bor)$")
_LIST_ITEM = re.compile(r"(?:[-*•]|\d{1,2}[.)]|\(?[a-z]\)) ")


def after_answer(reply: str) -> str | None:
    """Everything after the last label, for an answer of many lines. None if there is no label.

    Bold, code marks and fences are left out, and line breaks are kept.
    """
    return _split(reply)[1]


def answer_line(reply: str) -> str | None:
    """The text of the last answer line. None if there is no label, and empty if nothing follows it.

    The answer may start on a line below the label. It runs on while a line is plainly unfinished
    (it ends in a comma, say, or leaves a bracket open), and through the items of a list.
    """
    rest = after_answer(reply)
    if rest is None:
        return None
    first, *below = (line.strip() for line in rest.split("\n"))
    lines, open_brackets = [first], _brackets_left_open(first)
    for line in below:
        in_a_list = _LIST_ITEM.match(first) and _LIST_ITEM.match(line)
        if not (in_a_list or open_brackets > 0 or _UNFINISHED.search(lines[-1][-5:])):
            break
        lines += [line] if line else []
        open_brackets += _brackets_left_open(line)
    return re.sub(r"^[*_$]{1,2}(?=\S)|(?<=\S)[*_$]{1,2}(?=\.?$)", "", "\n".join(lines))


def before_answer(reply: str) -> str:
    """The working: all that comes before the last label, or the whole reply if it has none."""
    return _split(reply)[0]


def below_answer_line(reply: str) -> str:
    """What follows the last answer line, where the agent may yet take it back."""
    return (after_answer(reply) or "").removeprefix(answer_line(reply) or "")


@lru_cache(maxsize=64)
def _split(reply: str) -> tuple[str, str | None]:
    """The text on each side of the last label. It is cached, since readers ask for each in turn."""
    reply = reply[-MAX_REPLY_CHARS:].replace("\r", "")
    labels = list(_LABEL.finditer(reply))
    if not labels:
        return reply, None
    rest = re.sub(r"^[*_}]{1,3}(?=\s|$)", "", reply[labels[-1].end() :])
    return reply[: labels[-1].start()].rstrip(), _MARKUP.sub("", rest).strip()


def _brackets_left_open(line: str) -> int:
    return sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
