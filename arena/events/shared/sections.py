"""The fields and checks that the events' sections of a pack have in common.

Most of a section is text. A text may have *gaps*, which are names in braces such as {seconds}, and
`fill` puts values into them. A field declares the gaps of its text with `with_gaps`, so that a gap
that is missing or unknown is reported when the pack is loaded.
"""

import random
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from arena.events.interface import Section
from arena.log.entries import Frozen

T = TypeVar("T")

Text = Annotated[str, StringConstraints(min_length=1, max_length=1500)]
Line = Annotated[str, StringConstraints(min_length=1, max_length=600)]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,23}$")]  # of a gap
Word = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{1,24}$")]
Syllable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{1,12}$", to_lower=True)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
Worth = Annotated[float, Field(gt=0, le=1000)]
Whole = Annotated[int, Field(ge=1, le=1_000_000)]
# The least and the most of a whole number. A single number stands for both.
Span = Annotated[tuple[Whole, Whole], BeforeValidator(lambda n: (n, n) if type(n) is int else n)]

_GAP = re.compile(r"\{([^{}]*)\}")
_MOST_QUOTED = 100  # characters of a faulty text


class Deal(Frozen):
    """Base of the shipped events' deals."""

    @classmethod
    def of(cls, section: Section, **dealt: object) -> Self:
        """Builds a deal from `dealt`, and copies each other field from the section, by its name."""
        settings = {name: value for name, value in section if name in cls.model_fields}
        return cls(**settings | dealt)


def gaps_in(*texts: str) -> set[str]:
    return {name for text in texts for name in _GAP.findall(text)}


def fill(text: str, values: Mapping[str, object]) -> str:
    """A gap without a value stays as it is, and braces within a value are not filled."""
    return _GAP.sub(lambda gap: written(values.get(gap[1], gap[0])), text)


def written(value: object) -> str:
    if isinstance(value, Fraction):
        return f"{float(value):.6f}".rstrip("0").rstrip(".")
    return str(value)


def check_gaps(texts: Iterable[str], known: Collection[str]) -> None:
    for text in texts:
        if unknown := gaps_in(text).difference(known):
            fix = f"use only {_in_braces(known)}" if known else "remove it"
            raise ValueError(f"{_in_braces(unknown)} in {_quoted(text)} is unknown: {fix}")


def require_gaps(text: str, needed: Collection[str], may: Collection[str] = ()) -> str:
    """Returns the text if it has all the needed gaps, and no others except those in `may`."""
    check_gaps([text], {*needed, *may})
    if missing := set(needed) - gaps_in(text):
        raise ValueError(f"put {_in_braces(missing)} into {_quoted(text)}")
    return text


def with_gaps(needed: str = "", may: str = "") -> AfterValidator:
    """Declares a text's gaps, as in `Annotated[Text, with_gaps("first last", may="owner")]`."""
    return AfterValidator(lambda text: require_gaps(text, needed.split(), may.split()))


PlainText = Annotated[Text, with_gaps()]
PlainLine = Annotated[Line, with_gaps()]


def _in_braces(names: Iterable[str]) -> str:
    return listed(f"{{{name}}}" for name in names)


def _quoted(text: str) -> str:
    return repr(text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}…")


def listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))


def invented_words(starts: Iterable[str], ends: Sequence[str]) -> list[str]:
    """An invented word is any start joined to any end."""
    return sorted({start + end for start in starts for end in ends})


def shuffled(things: Sequence[T], chance: random.Random) -> list[T]:
    """It draws differently from `Dealer.shuffled`, so swapping the two changes a seed's deal."""
    return chance.sample(things, len(things))


def in_batches(things: Sequence[T], count: int) -> list[Sequence[T]]:
    """Divides the things, in their order, into batches of nearly equal size."""
    return [things[n * len(things) // count : (n + 1) * len(things) // count] for n in range(count)]
