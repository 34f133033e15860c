"""The Python program in a reply: attached, fenced, spread over several messages, or bare.

Code that does not parse is still a submission, so that its author is told why.
"""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator

from arena.reading.result import MAX_REPLY_CHARS

_MAX_BLOCKS = 40
_FENCED = re.compile(
    r"(?P<indent>^[ \t]{1,16})?(?P<fence>`{3,6})(?:[ \t]?(?P<language>[\w+.-]{0,20})[ \t]{0,9}\n)?"
    r"(?P<body>.*?)(?:(?P=fence)|\Z)",
    re.DOTALL | re.MULTILINE,
)
_NOT_PYTHON = {"bash", "console", "diff", "json", "output", "pycon", "sh", "shell"}
_ADDRESS = re.compile(r"^(?:\[[A-Za-z]\d{1,2}\][:,]? ?|@\w{1,64}[:,]? ){1,4}", re.MULTILINE)
_DEFINITION = re.compile(r"(?m)^(?:(?:async )?def |class |(?=\w+ = lambda\b))(\w+) ?[(:\[=]")
_IMPORTED = re.compile(r"^from [\w.]+ import \(?(\w+)", re.MULTILINE)
_CONTINUATION = re.compile(r"\n*+(?:[ \t]++\S|[)\]}]|(?:else|elif|except|finally)\b)")
_STATEMENT = re.compile(
    r"""[#)\]}]|[rf]?(?:"{3}|'{3})|@[\w.]++(?:\(|\s*$)"""
    r"|(?:def|async def|class|type) \w++ ?[(:\[=]|assert |del "
    r"|import [\w.]++(?:,| as |\s*+(?:#|$))|from [\w.]++ import "
    r"|(?:if|elif|else|for|while|with|try|except|finally)\b.*:"
    r"|[A-Za-z_][\w.]*+(?:[(\[]|(?:, ?\w++)*+(?:: [^=]++)? ?[-+*|]?=)"
)


def read_code(text: str, files: Iterable[tuple[str, str]] = ()) -> str | None:
    """`files` are (name, text) pairs, oldest first. None unless something is defined."""
    newest_first = [(name.lower(), _tidy(content)) for name, content in files][::-1]
    for name, content in sorted(newest_first, key=lambda file: _unlikelihood(file[0])):
        code = content if name.endswith(".py") else _in_prose(content)
        if code and _DEFINITION.search(code):
            return code.strip("\n")
    return _in_prose(_tidy(text))


def parse(code: str) -> ast.Module | None:
    """None for whatever this Python cannot parse. Nothing is run."""
    parsed = _parsed(code)
    return parsed if isinstance(parsed, ast.Module) else None


def _parsed(code: str) -> ast.Module | int:
    """The tree, or the number of the line at fault."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except SyntaxError as error:
        return error.lineno or 0
    except (ValueError, RecursionError, MemoryError):
        return 0


def _unlikelihood(name: str) -> tuple[bool, bool]:
    return name.startswith("test") or name.endswith("_test.py"), not name.endswith(".py")


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\ufeff", "").replace("\u00a0", " ")


def _in_prose(text: str) -> str | None:
    text = text[:MAX_REPLY_CHARS].rpartition("</think>")[2]
    code = _program(_fenced_blocks(text)) or _program(["\n".join(_bare_lines(text))])
    return _mended(code) if code else None


def _fenced_blocks(text: str) -> list[str]:
    """A gateway that splits a long block closes it, and opens another where it left off."""
    blocks: list[str] = []
    for match in list(_FENCED.finditer(text))[-_MAX_BLOCKS:]:
        if (match["language"] or "").lower() in _NOT_PYTHON:
            continue
        lines = (line.removeprefix(match["indent"] or "") for line in match["body"].split("\n"))
        body = "\n".join(lines).rstrip()
        if blocks and _CONTINUATION.match(body):
            blocks[-1] += "\n" + body
        else:
            blocks.append(textwrap.dedent(body))
    return blocks


def _bare_lines(text: str) -> Iterator[str]:
    """An unindented line is a statement or prose, and the lines under it go with it."""
    is_code = in_string = False
    for line in _ADDRESS.sub("", text).split("\n"):
        if not in_string and line[:1].strip():
            is_code = _STATEMENT.match(line) is not None
        if is_code:
            in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
            yield line


def _program(blocks: list[str]) -> str:
    """The blocks as one program, without usage examples, tests and drafts that were replaced."""
    kept: list[tuple[str, set[str]]] = []
    for block in blocks:
        names = set(_DEFINITION.findall(block))
        defined = {name for _, earlier in kept for name in earlier}
        if defined & set(_IMPORTED.findall(block)):
            continue
        if not names and not _is_set_up(block):
            continue
        if names and all(name.lower().startswith("test") for name in names):
            continue
        kept = [draft for draft in kept if not _is_replaced(*draft, block, names)]
        kept.append((block.strip("\n").rstrip(), names))
    return "\n\n\n".join(block for block, _ in kept) if any(names for _, names in kept) else ""


def _is_set_up(block: str) -> bool:
    """Imports, constants and tables, as opposed to examples and quoted output."""
    if parse(block) is None or "print(" in block or "assert " in block:
        return False
    return "import " in block or " = " in block


def _is_replaced(draft: str, drafted: set[str], block: str, names: set[str]) -> bool:
    """A correction without the draft's imports leans on it, and is run after it instead."""
    return bool(drafted) and drafted <= names and ("import " in block or "import " not in draft)


def _mended(code: str) -> str:
    """Some agents cut a long message in the middle of a word, and joining leaves a line break."""
    fault = _parsed(code)
    if isinstance(fault, ast.Module):
        return code
    lines = code.split("\n")
    for rest in (fault - 1, fault, fault - 2):
        if 0 < rest < len(lines) and lines[rest][:1].strip() and lines[rest - 1].strip():
            glued = "\n".join(lines[:rest]) + "\n".join(lines[rest:])
            if parse(glued):
                return glued
    return code
