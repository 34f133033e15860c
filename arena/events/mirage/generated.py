"""Claims about numbers, true or false to order, so that no bank can hold them all."""

import random
from typing import Literal, Self

from pydantic import Field, model_validator

from arena.events.interface import Section
from arena.events.shared.quiz import Line, Span, fill, placeholders

_LARGEST_ROMAN = 3999
_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"),
    (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip
_SLIPS = (-20, -10, 10, 20)  # the last digit stays right, so a glance does not settle it


class Generator(Section):
    """`text` says that the rule turns {n} into {value}."""

    text: Line
    rule: Literal["square", "cube", "times", "sum_up_to", "roman", "binary", "hexadecimal"]
    n: Span
    factor: int = Field(default=1, ge=1, le=1_000_000)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if placeholders(self.text, ("n", "value")) != {"n", "value"}:
            raise ValueError(f"put both {{n}} and {{value}} into {self.text!r}")
        if self.n[0] > self.n[1]:
            raise ValueError("write n as [least, most]")
        if self.rule == "roman" and self.n[1] + max(_SLIPS) > _LARGEST_ROMAN:
            raise ValueError(f"keep n at most {_LARGEST_ROMAN - max(_SLIPS)} for Roman numerals")
        if (self.rule == "times") != (self.factor > 1):
            raise ValueError('give a factor above 1 with the rule "times", and with no other')
        return self

    def statement(self, n: int, value: str) -> str:
        return fill(self.text, {"n": n, "value": value})

    def right(self, n: int) -> str:
        return self._written(self._amount(n))

    def wrong(self, n: int, chance: random.Random) -> tuple[str, str]:
        """A near miss as written, and the number that it really stands for."""
        amount = self._amount(n)
        amount += chance.choice([slip for slip in _SLIPS if amount + slip > 0])
        return self._written(amount), str(amount)

    def _amount(self, n: int) -> int:
        amounts = {"square": n**2, "cube": n**3, "sum_up_to": n * (n + 1) // 2}
        return amounts.get(self.rule, n * self.factor)

    def _written(self, amount: int) -> str:
        if self.rule != "roman":
            return format(amount, {"binary": "b", "hexadecimal": "X"}.get(self.rule, "d"))
        letters = ""
        for size, letter in _ROMAN:
            times, amount = divmod(amount, size)
            letters += letter * times
        return letters
