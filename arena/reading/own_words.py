"""The one step before every reader: from a message to the agent's own final words.

What gateways and models add is data, in the files of `arena.frameworks`. Every framework's lists
apply to every message, since an agent's kind may be unknown. A message is sifted in four passes:

1. Marks of streaming go from its end: a cursor, or a count such as "(1/2)".
2. Marked passages go: reasoning, tool calls and struck-out text. If the reply stands in a wrapper,
   only the inside stays. Prefixes, such as the model's name, go from the start.
3. Whole lines go if they fit a template: notices, provider errors, tool progress, footers and a
   scheduler's frame. A line that only starts like a notice stays.
4. Reasoning under a heading goes, and so does a silence token that is all that remains.

Nothing inside a code block or backticks is changed. Each pass takes time in proportion to the
length of the message.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from arena.frameworks import shipped
from arena.frameworks.output import Output, bare_token, comparable, pieces, whole_lines
from arena.reading import MAX_REPLY_CHARS
from arena.reading.answer_line import answer_line
from arena.reading.words import excerpt

_COUNT = r"(?<![*/=(])(?<![*/=] )\(\d{1,2}/\d{1,2}\)"  # after a sign it is a fraction
_STREAM_MARKS = re.compile(rf"(?=[\s▉(])(?: ?▉)?(?: ?{_COUNT})?(?: ?▉)?\s*\Z")
_CODE = r"(?P<fence>`{3,6}|^~~~(?=\w{0,20}\n))(?s:.*?)(?:(?P=fence)|\Z)|`[^`\n]++`"
_FENCE = re.compile(r"[^\S\n]*+`{3,}+[^`\n]*+$", re.MULTILINE)  # the line that opens a code block
_STRUCK = r"~~(?!\s)(?s:(?!~~).)++(?<!\s)~~"
_TAG = re.compile(r"\s*+[*_`]{0,2}\[[A-Za-z]\d{1,2}\](?:\*\*|[*_]|`(?!`))?:? ?\n?")
# The ways in which gateways set off the lines of reasoning: as a quote, small print or italics.
_SET_OFF = re.compile(r">|-#|_.*_\s*$|\*[^*].*\*\s*$")


class Sifted(NamedTuple):
    words: str  # empty if the message holds none of the agent's own
    provider_error: str = ""  # the line which says that the model could not be reached
    # The words may be a status label or unmarked reasoning, and so no reply at all.
    may_be_status: bool = False
    # The message closed reasoning that it had not opened, so earlier ones were reasoning too.
    ends_reasoning: bool = False


class _Mark(NamedTuple):
    key: str  # the list that it comes from
    opening: re.Pattern[str]
    closing: re.Pattern[str]


class Sieve:
    """Knows the output of the shipped frameworks, and of any that an organiser has added."""

    def __init__(self, added: Sequence[Output]) -> None:
        outputs = [*(framework.output for framework in shipped().values()), *added]

        def listed(key: str) -> list[Any]:
            return [entry for output in outputs for entry in getattr(output, key)]

        self._notices = whole_lines(listed("notices"))
        self._long_notices = whole_lines(listed("long_notices"))
        self._blocks = [(whole_lines([a]), whole_lines([b])) for a, b in listed("notice_blocks")]
        self._tools = whole_lines(listed("tool_progress"))
        self._errors = whole_lines(listed("provider_errors"))
        self._labels = whole_lines(listed("status_labels"))
        self._headings = whole_lines(listed("reasoning_headings"))
        self._tokens = {bare_token(token) for token in listed("silence_tokens")}
        self._prefixes = pieces(listed("prefixes"))
        self._wrapper = pieces(opening for opening, _ in listed("wrappers"))
        self._marks = [
            _Mark(key, pieces([opening]), pieces([closing]))
            for key in ("reasoning", "hidden", "wrappers")
            for opening, closing in listed(key)
        ]
        hiding = listed("reasoning") + listed("hidden")
        marks = [opening for opening, _ in hiding + listed("wrappers")]
        marks += [closing for _, closing in hiding]
        # Looking at the first character saves trying every mark at every place. A mark after a
        # quotation mark is a string in a program that has no fence.
        self._passage = re.compile(
            rf"(?=[`~{re.escape(''.join({mark[0] for mark in marks}))}])"
            rf"(?:(?P<code>{_CODE})|(?P<struck>{_STRUCK})|(?<![\"'])(?:{pieces(marks).pattern}))",
            re.IGNORECASE | re.MULTILINE,
        )

    def words(self, message: str) -> str:
        return self.sift(message).words

    def sift(self, message: str) -> Sifted:
        text = _without_stream_marks(message[:MAX_REPLY_CHARS])
        tag, text = self._split_tag(text)
        if tag and not text.strip():
            return Sifted(tag)
        text, ends_reasoning = self._without_passages(text)
        lines, error = self._without_notices(self._without_prefixes(text))
        lines, may_be_status = self._without_headed_reasoning(lines)
        inner_tag, text = self._split_tag("\n".join(lines).strip("\n"))
        if (text or not inner_tag) and (not text.strip() or bare_token(text) in self._tokens):
            return Sifted("", error)
        may_be_status |= bool(self._labels.match(comparable(text)))
        return Sifted((inner_tag or tag) + text, error, may_be_status, ends_reasoning)

    def _split_tag(self, text: str) -> tuple[str, str]:
        """A leading tag such as [K7], and what follows it without prefixes."""
        text = self._without_prefixes(text)
        tag = _TAG.match(text)
        return (tag[0], self._without_prefixes(text[tag.end() :])) if tag else ("", text)

    def _without_prefixes(self, text: str) -> str:
        """A prefix stands before something. Alone, "[gpt-5]" is the agent's answer."""
        for _ in range(4):
            start = text.lstrip()
            prefix = self._prefixes.match(start)
            if not prefix or start[prefix.end() :][:1] in "(.,":  # also when nothing follows
                break
            text = start[prefix.end() :].lstrip(": ")
        return text

    def _without_passages(self, text: str) -> tuple[str, bool]:
        """The text without marked passages, and whether it began inside reasoning."""
        kept: list[str] = []
        wrapped: list[str] = []
        never_closed: set[_Mark] = set()
        at, began_inside = 0, False
        while found := self._passage.search(text, at):
            kept.append(text[at : found.end() if found["code"] else found.start()])
            at = found.end()
            if found["code"] or found["struck"]:
                continue
            mark = next((one for one in self._marks if one.opening.fullmatch(found[0])), None)
            if mark is None:
                if self._closes_reasoning(found[0]):
                    kept, wrapped, began_inside = [], [], True
            elif mark.key == "wrappers":
                inside, at = self._unwrapped(text, at, mark)
                wrapped.append(inside)
            elif mark not in never_closed and (closing := mark.closing.search(text, at)):
                at = closing.end()
            else:
                never_closed.add(mark)
                # Between spaces the agent only speaks of the mark: "I write no <think> tags."
                if text[found.start() - 1 : found.start()] == text[at : at + 1] == " ":
                    kept.append(found[0])
                else:
                    at = self._next_wrapper(text, at)
        if wrapped:
            inner = (self._without_passages(inside)[0] for inside in wrapped)
            return "\n".join(inner), began_inside
        return "".join((*kept, text[at:])), began_inside

    def _closes_reasoning(self, mark: str) -> bool:
        return any(one.key == "reasoning" and one.closing.fullmatch(mark) for one in self._marks)

    def _next_wrapper(self, text: str, at: int) -> int:
        found = self._wrapper.search(text, at)
        return found.start() if found else len(text)

    def _unwrapped(self, text: str, at: int, mark: _Mark) -> tuple[str, int]:
        """The inside of a wrapper, and where it ends. The last closing mark is the real one,
        because a program may hold the same characters."""
        end = self._next_wrapper(text, at)
        closings = list(mark.closing.finditer(text, at, end))
        if not closings:
            return text[at:end], end
        return text[at : closings[-1].start()], closings[-1].end()

    def _without_notices(self, text: str) -> tuple[list[str], str]:
        """The other lines and code blocks, and the first provider error among the notices."""
        parts = list(_lines_and_code_blocks(text))
        lines = ["" if _FENCE.match(part) else comparable(part) for part in parts]
        dropped = self._in_blocks(lines)
        error, in_long_notice, after_tool = "", False, False
        for n, line in enumerate(lines):
            in_long_notice |= bool(self._long_notices.match(line))
            is_tool = bool(self._tools.match(line))
            is_of_tool = is_tool or (after_tool and _is_command(parts[n]))
            if is_error := self._errors.match(line):
                error = error or excerpt(parts[n])
            if is_error or in_long_notice or is_of_tool or self._is_notice(line):
                dropped.add(n)
            if parts[n].strip():
                after_tool = is_tool or (after_tool and n in dropped)
        if dropped:  # Beside a notice, a status label is certainly one too.
            dropped.update(n for n, line in enumerate(lines) if self._labels.match(line))
            parts = [part for n, part in enumerate(parts) if n not in dropped]
        return parts, error

    def _in_blocks(self, lines: list[str]) -> set[int]:
        """The lines of each kind's first block of notices, or its first line if it has no last."""
        found: set[int] = set()
        for first, last in self._blocks:
            for start, line in enumerate(lines):
                if first.match(line):
                    end = next((n for n in range(start, len(lines)) if last.match(lines[n])), start)
                    found.update(range(start, end + 1))
                    break
        return found

    def _is_notice(self, line: str) -> bool:
        """A token on a line of its own must be exact, since "()" or "No reply." may be speech."""
        is_token = ("_" in line or "[" in line) and bare_token(line) in self._tokens
        return is_token or bool(self._notices.match(line))

    def _without_headed_reasoning(self, parts: list[str]) -> tuple[list[str], bool]:
        """What follows the reasoning, and whether that may be more of it.

        Telegram takes away the italics or the quote that showed where reasoning ends. Then the
        first paragraph is dropped. A heading without an emoji may also be the model's own, so there
        a single paragraph stays, and so does all that leads to code or an answer line.
        """
        filled = [n for n, part in enumerate(parts) if part.strip()]
        if len(filled) < 2 or not self._headings.match(comparable(parts[filled[0]])):
            return parts, False
        first = parts[filled[1]]
        is_a_gateways = not comparable(parts[filled[0]])[0].isalpha()
        if _FENCE.match(first) and is_a_gateways:
            return parts[filled[1] + 1 :], False
        if _SET_OFF.match(first):
            end = next((n for n in filled[1:] if not _SET_OFF.match(parts[n])), len(parts))
            return parts[end:], False
        rest = next((n for n in filled[2:] if not parts[n - 1].strip()), 0)
        if is_a_gateways:
            return parts[rest or len(parts) :], False
        if any(map(_FENCE.match, parts)) or answer_line("\n".join(parts)) is not None:
            return parts, False
        return parts[rest:], True


@lru_cache(maxsize=8)
def sieve_for(*added: Output) -> Sieve:
    """Building a sieve compiles some hundreds of templates, so sieves are shared."""
    return Sieve(added)


def own_words(message: str) -> str:
    """For text outside a tournament, to which only the shipped frameworks' files apply."""
    return sieve_for().words(message)


def _without_stream_marks(text: str) -> str:
    rest = text[:-24] + _STREAM_MARKS.sub("", text[-24:], count=1)
    return rest if rest or "▉" in text else text


def _is_command(part: str) -> bool:
    """A block below a tool's name holds its command, unless it is a program in Python."""
    return bool(_FENCE.match(part)) and not part.lstrip(" `").startswith("py")


def _lines_and_code_blocks(text: str) -> Iterator[str]:
    """Each line, except that a fenced block comes as one piece."""
    lines = iter(text.split("\n"))
    for line in lines:
        block = [line]
        if _FENCE.match(line):
            for inside in lines:
                block.append(inside)
                if inside.rstrip().endswith("```"):
                    break
        yield "\n".join(block)
