"""Walks a syntax tree once, however many checks look at it."""

import ast

# The parser has one node of each of these sorts for all trees, so nothing may be kept on them.
_SHARED = (ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop)


def children(node: ast.AST) -> list[ast.AST]:
    kept = vars(node)
    if "_children" not in kept:
        kept["_children"] = [c for c in ast.iter_child_nodes(node) if not isinstance(c, _SHARED)]
    found: list[ast.AST] = kept["_children"]
    return found


def walk(node: ast.AST) -> list[ast.AST]:
    """The node and all below it. It recurses, so check the tree's depth first."""
    kept = vars(node)
    if "_walk" not in kept:
        kept["_walk"] = [node, *(part for child in children(node) for part in walk(child))]
    found: list[ast.AST] = kept["_walk"]
    return found
