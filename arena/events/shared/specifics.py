"""Deals names and numbers into a pack's prose, and works out the keys.

A pack's author writes prose with gaps in braces, and declares a *specific* for each gap: an
invented name, one of several words, or a number from a range. The answer to a question is a formula
over those specifics, which is worked out in exact fractions. A draw is thrown away if a key would
be awkward to write or could be confused with another number. Agents in one room are drawn again
until their keys differ, so that copying a rival gains nothing.
"""

import ast
import operator
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Protocol, Self, TypeVar

from pydantic import Field, model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.sections import Name, Text, Word, fill, listed, written
from arena.reading.results import Wanted

Value = Fraction | str  # of a specific

_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
}  # fmt: skip
_CHOICES = {"min": min, "max": max}
_LONGEST_FORMULA = 200


def names_in(formula: str) -> set[str]:
    return {n.id for n in ast.walk(_parsed(formula)) if isinstance(n, ast.Name)} - _CHOICES.keys()


def work_out(formula: str, values: Mapping[str, Value]) -> list[Fraction]:
    """Evaluate a formula. Returns every intermediate value, with the result last."""
    steps: list[Fraction] = []

    def value_of(node: ast.expr) -> Fraction:
        match node:
            case ast.Name(id=name) if isinstance(named := values.get(name), Fraction):
                value = named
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
    if len(formula) > _LONGEST_FORMULA:
        raise ValueError(f"shorten the formula {formula[:30]!r}… to {_LONGEST_FORMULA} characters")
    try:
        return ast.parse(formula, mode="eval").body
    except (SyntaxError, ValueError):
        raise _refusal(formula) from None


def _refusal(formula: str) -> ValueError:
    return ValueError(
        f"write {formula!r} with numbers, their names, + - * /, brackets, min() and max() only"
    )


Number = Annotated[float, Field(ge=0, le=1e9)]
Range = tuple[Number, Number, Number]  # least, most and step

LETTERS = "abcdefgh"  # label the parts of a question
TRIES = 60
FRESH_STARTS = 10  # new draws of the shared specifics, when a draw allows no usable keys
MIN_NAMES = 40


class Result(Section):
    ask: Text
    answer: Text  # a formula, or the name of a dealt word


class Specifics(Section):
    names: tuple[Name, ...] = Field(default=(), max_length=8)  # filled with invented names
    words: dict[Name, Annotated[tuple[Text, ...], Field(min_length=1)]] = Field(default={})
    numbers: dict[Name, Number | Range] = Field(default={})

    @property
    def declared(self) -> list[str]:
        return [*self.names, *self.words, *self.numbers]

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if twice := {name for name in self.declared if self.declared.count(name) > 1}:
            raise ValueError(f"declare {listed(twice)} only once among names, words and numbers")
        for name, span in self.numbers.items():
            if isinstance(span, tuple) and not (span[0] <= span[1] and span[2] >= 0.001):
                raise ValueError(f"write {name} as [least, most, step], with a step above 0")
        return self

    def draw(
        self,
        names: Iterable[str],
        chance: random.Random,
        invented: Sequence[str],
        taken: set[Value],
    ) -> dict[str, Value]:
        """Draw a value for each name, unlike those in `taken` if possible, and add it there."""
        values: dict[str, Value] = {}
        for name in sorted(names):
            for _ in range(TRIES):
                values[name] = self._one(name, chance, invented)
                if values[name] not in taken:
                    break
            taken.add(values[name])
        return values

    def _one(self, name: str, chance: random.Random, invented: Sequence[str]) -> Value:
        if name not in self.numbers:
            return chance.choice(self.words.get(name, invented))
        span = self.numbers[name]
        if not isinstance(span, tuple):
            return Fraction(str(span))
        least, most, step = (Fraction(str(bound)) for bound in span)
        return least + step * chance.randint(0, (most - least) // step)


class Invents(Section):
    """An invented name is a start and an end."""

    name_starts: tuple[Word, ...] = Field(default=(), max_length=200)
    name_ends: tuple[Word, ...] = Field(default=(), max_length=200)

    def invented(self) -> list[str]:
        return sorted({(a + b).capitalize() for a in self.name_starts for b in self.name_ends})

    def require_names(self, count: int) -> None:
        if len(self.invented()) < count:
            raise ValueError(f"add name_starts and name_ends that make at least {count} names")

    def check_names(self, themes: Iterable[Specifics]) -> None:
        if any(theme.names for theme in themes):
            self.require_names(MIN_NAMES)


def check_reachable(result: Result, known: Set[str], where: str) -> None:
    if unseen := names_in(result.answer) - known:
        raise ValueError(f"{result.answer!r} needs {listed(unseen)}: state it in {where}")


class HasResults(Protocol):
    @property
    def results(self) -> Sequence[Wanted]: ...


H = TypeVar("H", bound=HasResults)


def solved(
    results: Mapping[str, Result],
    labels: Iterable[str],
    values: Mapping[str, Value],
    given: Set[str],
) -> tuple[Wanted, ...] | None:
    """Work out the keys, or return None if one is unusable.

    `results` are under the names that later formulas use for them. A number must be positive, exact
    to two decimals, and unlike the other keys and the numbers that are `given` in the texts.
    """
    numbers = dict(values)
    wanted: list[Wanted] = []
    for (name, result), label in zip(results.items(), labels, strict=False):
        ask = fill(result.ask, values)
        if isinstance(word := values.get(result.answer), str):
            wanted.append(Wanted(label, ask, word))
            continue
        try:
            *working, key = work_out(result.answer, numbers)
        except ZeroDivisionError:
            return None
        seen = {*given, *(one.key for one in wanted)}
        if not 0 < key < 10**9 or (100 * key).denominator > 1 or written(key) in seen:
            return None
        numbers[name] = key
        on_the_way = {written(value) for value in working} - seen - {written(key)}
        wanted.append(Wanted(label, ask, written(key), tuple(sorted(on_the_way))))
    return tuple(wanted)


def hands_apart(dealer: Dealer, draw: Callable[[int, random.Random], H | None]) -> list[H]:
    """Draw a hand for each agent, with keys unlike its rivals'. Empty if no draw is usable."""
    hands: list[H] = []
    keys_by_room: dict[str, set[str]] = defaultdict(set)
    alike = False
    for seat, agent in enumerate(dealer.agents):
        if hands and not dealer.own_questions:
            hands.append(hands[0])
            continue
        chance, taken = dealer.random("hand", seat), keys_by_room[agent.room]
        usable: list[H] = []
        for _ in range(TRIES):
            if hand := draw(seat, chance):
                usable.append(hand)
                if taken.isdisjoint(_keys(hand)):
                    break
        if not usable:
            return []
        hands.append(min(usable, key=lambda hand: len(_keys(hand) & taken)))
        alike |= not taken.isdisjoint(_keys(hands[-1]))
        taken |= _keys(hands[-1])
    if alike:
        dealer.warn(
            f"Some agents in one room share a result in {dealer.event}. "
            "Use more rooms, or widen the pack's numbers."
        )
    return hands


def unusable(text: str) -> ValueError:
    return ValueError(
        f"change the numbers of the theme with {text[:40]!r}: each answer must be positive, "
        "exact to two decimals, and unlike the other answers and every number in the texts"
    )


def _keys(hand: HasResults) -> set[str]:
    return {result.key for result in hand.results}
