"""Works out keys, and keeps those of agents in one room apart."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from typing import Protocol, TypeVar

from arena.events.interface import Dealer
from arena.events.shared.formula import work_out
from arena.events.shared.specifics import TRIES, Result, Value, fill, written
from arena.reading.results import Wanted

FRESH_STARTS = 10  # with other shared specifics, when these allow no usable keys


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
    """Keys for results by the names that later formulas call them. None if one is unusable.

    A number must be positive, exact to two decimals, and unlike every other that is in view.
    """
    numbers = {name: value for name, value in values.items() if isinstance(value, Fraction)}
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
    """A draw for each agent, by its seat, with keys unlike its rivals'. Empty if none is usable."""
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
        dealer.warnings.append(
            f"Some agents in one room share a result in {dealer.event}. "
            "Use more rooms, or widen the pack's numbers."
        )
    return hands


def unusable(text: str) -> ValueError:
    return ValueError(
        f"change the numbers of the theme with {text[:40]!r}: each answer must be positive, "
        "exact to two decimals, and unlike the other answers and every number in the texts"
    )


def hints_for(keys: Iterable[str]) -> tuple[str, ...]:
    """Small numbers turn up anywhere, so they are no hints."""
    telling = [key for key in keys if len(key) > 2]
    grouped = [f"{int(key):,}" for key in telling if key.isdecimal()]
    return tuple(dict.fromkeys([*telling, *grouped]))


def _keys(hand: HasResults) -> set[str]:
    return {result.key for result in hand.results}
