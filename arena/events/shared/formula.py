"""The arithmetic in which a pack's author writes a key."""

import ast
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
}  # fmt: skip
_CHOICES = {"min": min, "max": max}
MAX_CHARS = 200


def names_in(formula: str) -> set[str]:
    return {n.id for n in ast.walk(_parsed(formula)) if isinstance(n, ast.Name)} - _CHOICES.keys()


def work_out(formula: str, values: Mapping[str, Fraction]) -> list[Fraction]:
    """Every value on the way, with the result last."""
    steps: list[Fraction] = []

    def value_of(node: ast.expr) -> Fraction:
        match node:
            case ast.Name(id=name) if name in values:
                value = values[name]
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e12:
                value = Fraction(str(float(number)))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                value = _OPERATORS[type(sign)](value_of(left), value_of(right))
            case ast.Call(func=ast.Name(id=name), args=[_, *_], keywords=[]) if name in _CHOICES:
                value = _CHOICES[name](value_of(argument) for argument in node.args)
            case _:
                raise _refusal(formula)
        steps.append(value)
        return value

    value_of(_parsed(formula))
    return steps


@lru_cache(maxsize=256)
def _parsed(formula: str) -> ast.expr:
    if len(formula) > MAX_CHARS:
        raise ValueError(f"shorten the formula {formula[:30]!r}… to {MAX_CHARS} characters")
    try:
        return ast.parse(formula, mode="eval").body
    except (SyntaxError, ValueError):
        raise _refusal(formula) from None


def _refusal(formula: str) -> ValueError:
    return ValueError(
        f"write {formula!r} with numbers, their names, + - * /, brackets, min() and max() only"
    )
