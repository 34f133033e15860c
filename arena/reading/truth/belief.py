"""What a reply can claim: a statement, a truth value, or both."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Truth:
    f: float
    c: float


@dataclass(frozen=True, slots=True)
class Statement:
    """Inheritance (`-->`) or similarity (`<->`) between two lower-case terms."""

    subject: str
    predicate: str
    copula: str = "-->"


@dataclass(frozen=True, slots=True)
class Belief:
    statement: Statement | None
    truth: Truth | None
