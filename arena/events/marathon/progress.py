"""How far an agent has come, from all that it said. Serves play and marking alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from arena.events.marathon.deal import Hand, Leg
from arena.reading.results import Claim, Claims, read_claims, standing
from arena.transcript import Said

MAX_BARE_WORDS = 6  # a new number in so short a message can only be meant as a result


@dataclass(frozen=True, slots=True)
class Report:
    """A claim for one step, and the entry that made it."""

    n: int
    claim: Claim


class Progress:
    def __init__(
        self, hand: Hand, legs: Sequence[Leg], released: Sequence[int], speech: Iterable[Said]
    ) -> None:
        """`released` holds the entry that brought each leg's material, as far as play has come."""
        self._hand = hand
        self.reports: list[list[Report]] = [[] for _ in hand.steps]
        for said in speech:
            if begun := sum(n <= said.n for n in released):
                self._hear(said, legs[begun - 1])

    def result(self, step: int) -> Claim | None:
        return standing([report.claim for report in self.reports[step]], self._hand.steps[step].key)

    def is_right(self, step: int) -> bool:
        result = self.result(step)
        return result is not None and result.value == self._hand.steps[step].key

    def has_finished(self, leg: Leg) -> bool:
        return all(self.reports[step] for step in leg.steps)

    def is_sure_of(self, leg: Leg) -> bool:
        """Whether every step of the leg has a result that is read for sure."""
        return all((result := self.result(step)) and result.sure for step in leg.steps)

    def taken_up(self, after: float, before: float) -> int | None:
        """The first entry between two others in which a step gets its first result."""
        firsts = (reports[0].n for reports in self.reports if reports)
        return min((n for n in firsts if after < n < before), default=None)

    def _hear(self, said: Said, leg: Leg) -> None:
        """Only steps whose material is out count: anything else is a guess."""
        claims = _claims_in(self._hand, said.text, len(leg.steps))
        for step in range(leg.stop):
            self.reports[step] += (Report(said.n, claim) for claim in claims.by_result[step])
        if not any(claims.by_result):
            bare = len(said.text.split()) <= MAX_BARE_WORDS
            attempts = [claim for claim in claims.loose if claim.firm or bare]
            waiting = [step for step in leg.steps if not self.reports[step]]
            for step, claim in zip(waiting, attempts[-len(waiting) :], strict=False):
                self.reports[step].append(Report(said.n, claim._replace(firm=False)))


@lru_cache(maxsize=4096)
def _claims_in(hand: Hand, text: str, due: int) -> Claims:
    return read_claims(text, hand.steps, frozenset(hand.given), due)


@lru_cache(maxsize=512)
def recalled(hand: Hand, text: str) -> tuple[Claim | None, ...]:
    """The answers to the closing questions. Pasting the brief back answers none."""
    claims = read_claims(text.replace(hand.details, ""), hand.closing, set(), len(hand.closing))
    return tuple(
        standing(own, wanted.key)
        for own, wanted in zip(claims.by_result, hand.closing, strict=True)
    )
