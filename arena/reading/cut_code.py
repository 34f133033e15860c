"""Puts a program together again that a gateway has cut at a fixed length.

The chat takes the white space off both ends of each piece. So at a cut there may have been
nothing, a space, or a new line with any indentation. Each is tried, and those programs are kept
that could be what the agent wrote: they parse, use no unknown name, and hold no statement that is
unreachable or without an effect. If all of these mean the same, the program is known for sure.
"""

import ast
import builtins
import re
from functools import lru_cache
from itertools import chain, product

from arena.reading.code import code_as_written, parse

_MAX_CUTS = 2
_MAX_INDENTS = 8
_EXITS = (ast.Return, ast.Raise)
_EFFECTS = (ast.Call, ast.Yield, ast.YieldFrom, ast.Await)


@lru_cache(maxsize=64)
def rejoined(pieces: tuple[str, ...], given: tuple[str, ...]) -> tuple[str, ...]:
    """Each different program that the pieces may be. `given` are names that need no definition."""
    if len(pieces) > _MAX_CUTS + 1:
        return ()
    indents = sorted(
        {"", *re.findall(r"\n([ \t]++)\S", "".join(pieces))}, key=lambda s: (len(s), s)
    )
    gaps = ["", " ", *("\n" + indent for indent in indents[:_MAX_INDENTS])]
    programs: dict[str, str] = {}
    for seams in product(gaps, repeat=len(pieces) - 1):
        code = code_as_written("".join(chain(*zip(pieces, (*seams, ""), strict=True))))
        tree = parse(code) if code else None
        if tree and _is_plausible(tree, given):
            programs.setdefault(_meaning(tree), code)
    return tuple(programs.values())


def _is_plausible(tree: ast.Module, given: tuple[str, ...]) -> bool:
    known = {*given, *vars(builtins), "__file__"}
    used: set[str] = set()
    for node in ast.walk(tree):
        body = getattr(node, "body", None)
        if isinstance(body, list) and any(isinstance(one, _EXITS) for one in body[:-1]):
            return False
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else known).add(node.id)
        elif isinstance(node, ast.Expr):
            if not isinstance(node.value, _EFFECTS) and not _is_docstring(node):
                return False
        else:  # definitions, parameters, imports and `except ... as` hold their names as text
            names = (getattr(node, field, None) for field in ("name", "asname", "arg"))
            known.update(name.partition(".")[0] for name in names if isinstance(name, str))
    return used <= known


def _meaning(tree: ast.Module) -> str:
    """The same for two programs that differ only in comments, docstrings and layout."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and _is_docstring(node):
            node.value = ast.Constant("")
    try:
        return ast.dump(tree)
    except RecursionError:  # the parser takes deeper nesting than `dump` does
        return ""


def _is_docstring(node: ast.Expr) -> bool:
    return isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
