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


def terms_of(statement: Statement | None) -> set[str]:
    return {statement.subject, statement.predicate} if statement else set()


def same(asked: Statement | None, statement: Statement) -> bool:
    """Similarity has no direction."""
    if asked is not None and statement.copula == asked.copula == "<->":
        return terms_of(statement) == terms_of(asked)
    return statement == asked
