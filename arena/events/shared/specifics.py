"""Prose with gaps, and the names, words and numbers that are dealt into them."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from arena.events.interface import Section
from arena.events.shared.formula import names_in

Value = Fraction | str
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,23}$")]
Word = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{1,24}$")]
Text = Annotated[str, StringConstraints(min_length=1, max_length=1500)]
Number = Annotated[float, Field(ge=0, le=1e9)]
Span = tuple[Number, Number, Number]  # least, most and step
Syllable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{1,12}$", to_lower=True)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
Worth = Annotated[float, Field(gt=0, le=1000)]

LETTERS = "abcdefgh"  # label the parts of a question
TRIES = 60
MIN_NAMES = 40
_GAP = re.compile(r"\{([^{}]*)\}")


class Result(Section):
    ask: Text
    answer: Text  # a formula, or the name of a dealt word


class Specifics(Section):
    names: tuple[Name, ...] = Field(default=(), max_length=8)  # filled with invented names
    words: dict[Name, Annotated[tuple[Text, ...], Field(min_length=1)]] = Field(default={})
    numbers: dict[Name, Number | Span] = Field(default={})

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
        """Values that differ from those taken, as far as there is a choice. Adds them to it."""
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

    def check_names(self, themes: Iterable[Specifics]) -> None:
        if any(theme.names for theme in themes) and len(self.invented()) < MIN_NAMES:
            raise ValueError(f"add name_starts and name_ends that make at least {MIN_NAMES} names")


def gaps_in(*texts: str) -> set[str]:
    return {name for text in texts for name in _GAP.findall(text)}


def check_gaps(texts: Iterable[str], known: Iterable[str]) -> None:
    if unknown := gaps_in(*texts) - set(known):
        raise ValueError(f"{listed(unknown)} in braces is unknown: use only {listed(known)}")


def check_reachable(result: Result, known: Set[str], where: str) -> None:
    if unseen := names_in(result.answer) - known:
        raise ValueError(f"{result.answer!r} needs {listed(unseen)}: state it in {where}")


def fill(text: str, values: Mapping[str, Value]) -> str:
    return _GAP.sub(lambda gap: written(values[gap[1]]), text)


def written(value: Value) -> str:
    return value if isinstance(value, str) else f"{float(value):.6f}".rstrip("0").rstrip(".")


def listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))
