"""Which parts of a program are in use, going by the names that its top level defines."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator

from arena.events.forge.syntax import walk

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def converter(tree: ast.Module, functions: Iterable[str]) -> ast.Module:
    """What `functions` rest on: no demonstration under the main guard, and no dead code."""
    set_up = {node for node in tree.body if not _defined(node) and not _is_main_guard(node)}
    reached = _reached(tree, {*functions, *names_read(set_up)})
    body = [node for node in tree.body if node in set_up or reached.intersection(_defined(node))]
    return ast.Module(body, [])


def unused(tree: ast.Module, functions: Iterable[str]) -> Iterator[str]:
    """Outside the converter it takes a call, not a mention, to put a function to use."""
    loose = [node for node in tree.body if not _defined(node)]
    called = (part.func for node in loose for part in walk(node) if isinstance(part, ast.Call))
    callables = Counter(node.name for node in tree.body if isinstance(node, _DEFINITIONS))
    reached = _reached(tree, {*functions, *names_read(called), *names_read(loose) - set(callables)})
    yield from (name for node in tree.body for name in _defined(node) if name not in reached)
    yield from (f"an earlier {name}" for name, count in callables.items() if count > 1)


def names_read(nodes: Iterable[ast.AST]) -> set[str]:
    parts = (part for node in nodes for part in walk(node))
    return {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Load)}


def _reached(tree: ast.Module, roots: set[str]) -> set[str]:
    needs: dict[str, set[str]] = {}
    for node in tree.body:
        read = names_read([node])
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
