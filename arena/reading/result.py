"""What every reader returns, and how much text it reads."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T", covariant=True)

# Above the 32,768 characters of Telegram's longest (rich) message.
MAX_REPLY_CHARS = 50_000


@dataclass(frozen=True, slots=True)
class Reading(Generic[T]):
    """The best guess, whether it can stand without a judge, and the words that decided it."""

    verdict: T
    sure: bool
    evidence: str
