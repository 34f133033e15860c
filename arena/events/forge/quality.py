"""The automatic rubric for code quality: full marks, less what faults of structure cost.

It reads the program's syntax tree, and follows the names that the top level defines to find which
parts are in use. Nothing earns points, and faults are counted, never averaged. So comments,
docstrings, keywords and extra code cannot raise the result.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from arena.reading.code import parse

# The parser shares these nodes between all trees, so nothing may be cached on them.
_SHARED = (ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop)


def _children(node: ast.AST) -> list[ast.AST]:
    """The checks go over each node many times, so this and `_walk` keep their result on it."""
    kept = vars(node)
    if "_children" not in kept:
        kept["_children"] = [c for c in ast.iter_child_nodes(node) if not isinstance(c, _SHARED)]
    found: list[ast.AST] = kept["_children"]
    return found


def _walk(node: ast.AST) -> list[ast.AST]:
    """The node and all below it. It recurses, so check the tree's depth first."""
    kept = vars(node)
    if "_walk" not in kept:
        kept["_walk"] = [node, *(part for child in _children(node) for part in _walk(child))]
    found: list[ast.AST] = kept["_walk"]
    return found


_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def _needed_part(tree: ast.Module, functions: Iterable[str]) -> ast.Module:
    """The parts of the program that `functions` depend on.

    A demonstration under the main guard and dead code are left out.
    """
    set_up = {node for node in tree.body if not _defined(node) and not _is_main_guard(node)}
    reached = _reached(tree, {*functions, *_names_read(set_up)})
    body = [node for node in tree.body if node in set_up or reached.intersection(_defined(node))]
    return ast.Module(body, [])


def _unused(tree: ast.Module, functions: Iterable[str]) -> Iterator[str]:
    """The names that nothing uses. Code at the top level uses a function only by calling it."""
    loose = [node for node in tree.body if not _defined(node)]
    called = (part.func for node in loose for part in _walk(node) if isinstance(part, ast.Call))
    callables = Counter(node.name for node in tree.body if isinstance(node, _DEFINITIONS))
    reached = _reached(
        tree, {*functions, *_names_read(called), *_names_read(loose) - set(callables)}
    )
    yield from (name for node in tree.body for name in _defined(node) if name not in reached)
    yield from (f"an earlier {name}" for name, count in callables.items() if count > 1)


def _names_read(nodes: Iterable[ast.AST]) -> set[str]:
    parts = (part for node in nodes for part in _walk(node))
    return {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Load)}


def _reached(tree: ast.Module, roots: set[str]) -> set[str]:
    needs: dict[str, set[str]] = {}
    for node in tree.body:
        read = _names_read([node])
        for name in _defined(node):
            needs.setdefault(name, set()).update(read)
    reached, fresh = set[str](), roots
    while fresh:
        reached |= fresh
        fresh = {needed for name in fresh for needed in needs.get(name, ())} - reached
    return reached


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, _DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        is_future = getattr(node, "module", "") == "__future__"
        names = [(one.asname or one.name).partition(".")[0] for one in node.names]
        return [] if is_future or names == ["*"] else names
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return [t.id for t in targets if isinstance(t, ast.Name) and not t.id.startswith("__")]
    return []


def _is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return True
    return False


_MAX_BRANCHES = 8
_MAX_NESTING = 3
_MAX_FUNCTION_NODES = 160
_MIN_REPEATED_NODES = 14
_MAX_DEPTH = 60
_MAX_NUMBER_BITS = 2000  # Python refuses to write out a much longer number

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_BLOCKS = (ast.If, ast.For, ast.While, ast.Try, ast.With, ast.Match)
_BRANCHES = (ast.If, ast.IfExp, ast.For, ast.While, ast.comprehension, ast.BoolOp, ast.match_case)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Quality(NamedTuple):
    share: float
    faults: tuple[str, ...]


@lru_cache(maxsize=256)
def assess(code: str, functions: tuple[str, ...], api: str) -> Quality:
    """`functions` are those that were asked for, and `api` is the one that should be wrapped."""
    tree = parse(code)
    if tree is None or _depth(tree) > _MAX_DEPTH or _has_huge_number(tree):
        return Quality(0.0, ("the program cannot be parsed, or is past reading",))
    if any(_runs_text(node) for node in _walk(tree)):
        return Quality(0.0, ("it runs text as code, which hides the program",))
    program = _needed_part(tree, functions)
    # Each kind of fault: what one costs, the most that the kind costs, and where it was found.
    kinds = {
        "too long or tangled": (0.15, 0.3, _tangled(program)),
        "repeated code": (0.1, 0.2, _repeated(program)),
        "API called from several places": (0.05, 0.15, _scattered(program, api)),
        "unused": (0.05, 0.2, _unused(tree, functions)),
        "unsafe habit": (0.1, 0.2, _unsafe(program)),
        "hard-coded data": (0.1, 0.3, _hard_coded(program)),
        "cryptic name": (0.03, 0.15, _cryptic(program)),
    }
    cost, faults = 0.0, []
    for kind, (each, most, places) in kinds.items():
        if found := list(places):
            cost += min(most, each * len(found))
            faults.append(f"{kind}: {', '.join(place[:30] for place in found[:4])}")
    return Quality(round(max(0.0, 1 - cost), 2), tuple(faults))


def _depth(tree: ast.AST) -> int:
    """This does not recurse, so it is safe to call before the checks that do."""
    depth, level = 0, [tree]
    while level := [child for node in level for child in _children(node)]:
        depth += 1
    return depth


def _has_huge_number(tree: ast.AST) -> bool:
    values = (node.value for node in _walk(tree) if isinstance(node, ast.Constant))
    return any(isinstance(v, int) and v.bit_length() > _MAX_NUMBER_BITS for v in values)


def _size(node: ast.AST) -> int:
    return sum(isinstance(part, ast.expr | ast.stmt) for part in _walk(node))


def _nesting(node: ast.AST) -> int:
    """An `elif` stands level with its `if`."""
    level = node.orelse if isinstance(node, ast.If) and len(node.orelse) == 1 else []
    return max(
        (
            _nesting(child) + (isinstance(child, _BLOCKS) and child not in level)
            for child in _children(node)
        ),
        default=0,
    )


def _tangled(program: ast.Module) -> Iterator[str]:
    for node in _walk(program):
        if isinstance(node, _FUNCTIONS) and (
            sum(isinstance(part, _BRANCHES) for part in _walk(node)) > _MAX_BRANCHES
            or _nesting(node) > _MAX_NESTING
            or _size(node) > _MAX_FUNCTION_NODES
        ):
            yield getattr(node, "name", "a lambda")


def _repeated(program: ast.Module) -> Iterator[str]:
    seen: set[str] = set()

    def visit(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.expr | ast.stmt):
            if _size(node) < _MIN_REPEATED_NODES:
                return
            if (shape := ast.dump(node)) in seen:
                yield f"line {node.lineno}"
                return
            seen.add(shape)
        for child in _children(node):
            yield from visit(child)

    return visit(program)


def _scattered(program: ast.Module, name: str) -> list[str]:
    """The surprise should be handled once, in one function that wraps the API."""
    members = (node.body if isinstance(node, ast.ClassDef) else [node] for node in program.body)
    callers = [node for nodes in members for node in nodes if name in _names_read([node])]
    return [f"line {node.lineno}" for node in callers] if len(callers) > 1 else []


def _unsafe(program: ast.Module) -> Iterator[str]:
    for node in _walk(program):
        match node:
            case ast.ExceptHandler(type=None | ast.Name("Exception" | "BaseException")):
                if not isinstance(node.body[-1], ast.Raise):
                    yield f"line {node.lineno} hides errors"
            case ast.Global() | ast.ImportFrom(names=[ast.alias("*")]):
                yield f"line {node.lineno} leaks names"


def _runs_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id in ("eval", "exec")


def _hard_coded(program: ast.Module) -> Iterator[str]:
    """Dates and tables of month lengths, both of which the API gives."""
    for node in _walk(program):
        match node:
            case ast.Constant(str(text)) if _DATE.fullmatch(text):
                yield text
            case ast.List(items) | ast.Tuple(items) if len(items) == 13:
                if all(isinstance(getattr(item, "value", None), int) for item in items):
                    yield f"line {node.lineno}"


def _cryptic(program: ast.Module) -> list[str]:
    """One letter will do for a loop's variable, but not for anything that lives longer."""
    loops = (n for n in _walk(program) if isinstance(n, ast.For | ast.comprehension))
    in_loops = {part for loop in loops for part in _walk(loop.target)}
    names = set()
    for node in _walk(program):
        match node:
            case ast.Name(name, ast.Store()) if node not in in_loops:
                names.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                names.add(name)
    return sorted(name for name in names if len(name.strip("_")) == 1)
