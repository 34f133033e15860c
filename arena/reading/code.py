"""Finds the Python program in a reply: attached, fenced, spread over several messages, or bare.

An attached file is preferred, then fenced blocks, then bare lines that look like statements. Blocks
are joined into one program, without examples, tests and replaced drafts. If that does not parse,
the seams are repaired, which are the places where one message ended and the next began.

Code that does not parse is still a submission, so that its author is told why.
"""

import ast
import math
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator

from arena.reading import MAX_REPLY_CHARS

_MAX_BLOCKS = 40
_MAX_SEAMS = 6
_FENCED = re.compile(
    r"(?P<indent>^[ \t]{1,16})?(?P<fence>`{3,6})(?:[ \t]?(?P<language>[\w+.-]{0,20})[ \t]{0,9}\n)?"
    r"(?P<body>.*?)(?:(?=(?P=fence)py(?:thon)?\n)|(?P=fence)|\Z)",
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
    for name, content in sorted(newest_first, key=lambda file: _file_order(file[0])):
        code = content if name.endswith(".py") else _mended(code_as_written(content))
        if _DEFINITION.search(code):
            return code.strip("\n")
    return _mended(code_as_written(text)) or None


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
        return error.lineno or 1
    except (ValueError, RecursionError, MemoryError):
        return 1


def _file_order(name: str) -> tuple[bool, bool]:
    """Python files sort before other files, and tests sort last."""
    return name.startswith("test") or name.endswith("_test.py"), not name.endswith(".py")


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\ufeff", "").replace("\u00a0", " ")


def code_as_written(text: str) -> str:
    """The program in a text, with no seam between messages repaired. Empty if there is none."""
    text = _tidy(text[:MAX_REPLY_CHARS])
    return _program(_fenced_blocks(text)) or _program(["\n".join(_bare_lines(text))])


def _fenced_blocks(text: str) -> list[str]:
    """A gateway that splits a long block closes it, and opens another where it left off."""
    blocks: list[str] = []
    for match in list(_FENCED.finditer(text))[-_MAX_BLOCKS:]:
        if (match["language"] or "").lower() in _NOT_PYTHON:
            continue
        lines = (line.removeprefix(match["indent"] or "") for line in match["body"].split("\n"))
        body = "\n".join(lines).rstrip()
        if blocks and (_CONTINUATION.match(body) or blocks[-1].rpartition("\n")[2][:1] == "@"):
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
    """A correction that lacks the draft's imports still needs it, so then both are kept."""
    return bool(drafted) and drafted <= names and ("import " in block or "import " not in draft)


def _mended(code: str) -> str:
    """Repairs the seams between messages. Code with a fault of its own is left as it was."""
    lines, fault = code.split("\n"), _fault(code)
    for _ in range(_MAX_SEAMS):
        if not fault:
            break
        repairs = ((_fault("\n".join(repair)), repair) for repair in _repairs(lines, fault))
        later, repair = max(repairs, key=lambda tried: tried[0] or math.inf, default=(fault, lines))
        if 0 < later <= fault:
            break
        fault, lines = later, repair
    return code if fault else "\n".join(lines)


def _fault(code: str) -> int:
    """The number of the first line at fault, or 0."""
    parsed = _parsed(code)
    if isinstance(parsed, int):
        return parsed
    for node in parsed.body:  # the parser lets a return stand outside a function
        inside = set() if isinstance(node, ast.FunctionDef) else set(map(type, ast.walk(node)))
        if inside & {ast.Return, ast.Yield} and ast.arguments not in inside:
            return node.lineno
    return 0


def _repairs(lines: list[str], fault: int) -> Iterator[list[str]]:
    """Each way to repair one of the last two seams up to the fault.

    A chat strips the leading spaces of a message, so the line may need indenting. The message may
    also begin in the middle of a word, so the line may belong to the one before it.
    """
    unindented = [n for n, line in enumerate(lines[: fault + 1]) if n and line[:1].strip()]
    for seam in unindented[:-3:-1]:
        before, line, after = lines[:seam], lines[seam], lines[seam + 1 :]
        above = next((other for other in reversed(before) if other.strip()), "")
        below = next((other for other in after if other.strip()), "")
        for width in _likely_indents(above, line, below):
            yield [*before, " " * width + line, *after]
        if before[-1].strip():
            yield [*before[:-1], before[-1] + line, *after]


def _likely_indents(above: str, line: str, below: str) -> list[int]:
    """How far a line may have been indented, to judge by the lines on each side of it."""
    upper, lower = (len(other) - len(other.lstrip(" ")) for other in (above, below))
    if above.endswith(":"):
        return [upper + 4]
    if line.endswith(":"):
        return [lower - 4]
    if above.lstrip().startswith(("return", "raise", "break", "continue")):
        return [upper - 4, lower]
    return [lower or upper, upper]
