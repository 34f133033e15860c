"""Tells an agent's own words from what its gateway adds: notices, cursors and silence tokens."""

import re

from arena.reading.result import MAX_REPLY_CHARS

# Matched at the start of a line, without emoji variation selectors. A warning sign alone proves
# nothing, since models open real answers with one.
_NOTICE = re.compile(
    r"📬 No home channel|Type /sethome |⚡ Interrupt|💡 First-time tip|⏩ Steered"
    r"|[⏳💾◐♻](?:\s|$)"
    r"|⚠ \**(?:The model|Gateway|Agent (?:couldn.t|failed)|API |Provider|Rate limit|Something went)"
    r"|LLM request (?:failed|timed out|rejected)|✅ New session started|Unknown command `?/"
    r"|Error: (?:\S*Error\b|\d{3}\b|.{0,80}?\b(?:API|container|agent|model|timed out|limit)\b)"
    r"|[*_]*(?:Working|Thinking|Typing|Processing)[*_.… ]*$",
    re.IGNORECASE,
)
_TOOL = re.compile(
    r"💻 terminal|🛠 |[\U0001f300-\U0001faff\u2600-\u27bf] [a-z]+(?:_[a-z]+)+(?::|\.\.\.|…|\(|$)"
)
_DIALOGUE = re.compile(r"⚠ \**(?:Command Approval|Confirm /)")  # asks its owner, at length
_SILENCE = re.compile(r"[\s*_`]*(?:NO_REPLY|\[SILENT\]|HEARTBEAT_OK)[\s*_`.]*", re.IGNORECASE)
# Matches the start of every line that `spoken` may drop, and of some that it keeps.
_DOUBTFUL = re.compile(
    "|".join(("$", "```", *(one.pattern for one in (_NOTICE, _TOOL, _DIALOGUE, _SILENCE)))),
    re.IGNORECASE,
)
_STREAM_MARKS = re.compile(r"(?: ?▉)?(?: ?\(\d{1,2}/\d{1,2}\))?(?: ?▉)?\s*\Z")


def spoken(text: str) -> str:
    """The agent's own words in a message, or nothing if it is all notice."""
    kept: list[str] = []
    in_code = after_tool = hidden = False
    for line in _without_stream_marks(text[:MAX_REPLY_CHARS]).split("\n"):
        start = line[:200].strip().replace("\ufe0f", "")
        if start.startswith("```") and start.count("```") == 1:
            hidden = hidden if in_code else after_tool  # a tool's command is part of its notice
            in_code, after_tool = not in_code, False
            if not hidden:
                kept.append(line)
        elif in_code:
            if not hidden:
                kept.append(line)
        elif _DIALOGUE.match(start):
            break
        else:
            after_tool = bool(_TOOL.match(start))
            if not (after_tool or _NOTICE.match(start) or _SILENCE.fullmatch(start)):
                kept.append(line)
    words = "\n".join(kept)
    return words if words.strip() else ""


def has_words(text: str) -> bool:
    """Whether `spoken` keeps anything. A first line mostly settles that, at far less cost."""
    line = _without_stream_marks(text[:MAX_REPLY_CHARS])[:200].partition("\n")[0]
    return not _DOUBTFUL.match(line.strip().replace("\ufe0f", "")) or bool(spoken(text))


def _without_stream_marks(text: str) -> str:
    end = text[-24:]
    if "▉" not in end and not end.rstrip().endswith(")"):
        return text
    return text[:-24] + _STREAM_MARKS.sub("", end, count=1)
