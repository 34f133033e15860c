"""What a reply can say of a claim, and where it says so."""

from dataclasses import dataclass
from enum import IntEnum


class Call(IntEnum):
    TRUE = 0
    UNSURE = 1
    FALSE = 2

    @property
    def opposite(self) -> "Call":
        return Call.TRUE if self == Call.FALSE else Call.FALSE


# An enum's members are slow to look up, and these are compared at every turn.
TRUE, UNSURE, FALSE = Call.TRUE, Call.UNSURE, Call.FALSE


@dataclass(slots=True)
class Verdict:
    """A `faint` word is often only part of an explanation, and gives way to a plain one.

    A `seeming` doubt, as in "3 looks wrong", gives way to "it is true", or to a bare "it isn't",
    which `denies` it.
    """

    call: Call
    start: int
    end: int
    faint: bool
    is_verb: bool = False
    negated: bool = False
    seeming: bool = False
    denies: bool = False
