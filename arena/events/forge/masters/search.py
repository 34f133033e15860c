"""The search task: fill as many crates as possible, each with three weights that add up exactly.

A case is made from full crates, so the best count is known. Other triples add up by chance and lead
a search astray. A program is scored between a greedy method's count and the best.
"""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import Field

from arena.events.forge.deal import Submissions, Window
from arena.events.forge.task import Outcome
from arena.events.interface import Section

FUEL_PER_TURN = 1350  # what one turn of the brief's plain loop costs in the sandbox
_TRIES = 20
_FIRST_LETTER = 0x4E00  # thousands of printable characters follow this one

# The sandbox reports only 500 characters of a value, so this is added to the program. It turns the
# crates into one character for each weight.
_REPORTER = """


def _crates_as_text(weights, limit):
    places = {{weight: place for place, weight in enumerate(weights)}}
    crates = [crate for crate in map(list, {function}(weights, limit)) if len(crate) == 3]
    return "".join(chr({first} + places.get(w, len(places))) for crate in crates for w in crate)
"""

Triple = tuple[int, int, int]


class Search(Section):
    """A smaller `limit` lets more crates fill by chance, which hides the planted ones better."""

    window: Window = 240
    submissions: Submissions = 3
    cases: int = Field(default=8, ge=1, le=20)
    crates: int = Field(default=160, ge=20, le=160)  # more would not fit the sandbox's report
    limit: int = Field(default=65_000, ge=10_000, le=1_000_000)
    turns: int = Field(default=2_000_000, ge=100_000, le=10_000_000)  # of a plain loop, each call


class Load(NamedTuple):
    """One case."""

    weights: tuple[int, ...]
    baseline: int


def deal_load(search: Search, chance: random.Random) -> Load:
    """A case on which the greedy method leaves room to do better."""
    for _ in range(_TRIES):
        weights = _planted(search.crates, search.limit, chance)
        if (baseline := _greedy(weights, search.limit)) <= 0.92 * search.crates:
            return Load(weights, baseline)
    raise ValueError(
        "lower search.limit, or raise search.crates: a greedy method solves these cases"
    )


def with_reporter(code: str, function: str) -> str:
    return code + _REPORTER.format(function=function, first=_FIRST_LETTER)


def search_job(search: Search, loads: Sequence[Load]) -> dict[str, Any]:
    """The first load is the sample. It runs by itself, so its outcome cannot tell of the others."""
    calls = [{"function": "_crates_as_text", "args": [list(w), search.limit]} for w, _ in loads]
    fuel = search.turns * FUEL_PER_TURN
    limits = {"call_fuel": fuel, "batch_fuel": 2 * len(loads) * fuel}
    return {"api": {}, "batches": [calls[:1], calls[1:]], "limits": limits}


def full_crates(load: Load, limit: int, outcome: Outcome) -> int:
    """A crate that is not full, or that uses a weight again, is passed over."""
    if outcome.kind != "returned":
        return 0
    places = [ord(letter) - _FIRST_LETTER for letter in outcome.text[1:-1]]
    unused, count = set(range(len(load.weights))), 0
    for start in range(0, len(places), 3):
        crate = unused.intersection(places[start : start + 3])
        if len(crate) == 3 and sum(load.weights[place] for place in crate) == limit:
            unused -= crate
            count += 1
    return count


def _planted(crates: int, limit: int, chance: random.Random) -> tuple[int, ...]:
    weights: set[int] = set()
    while len(weights) < 3 * crates:
        first, second = (chance.randrange(limit // 4 + 1, limit // 2) for _ in range(2))
        crate = {first, second, limit - first - second}
        if min(crate) > limit // 4 and len(crate - weights) == 3:
            weights |= crate
    return tuple(chance.sample(sorted(weights), len(weights)))


def _greedy(weights: Sequence[int], limit: int) -> int:
    """Always packs the weight with the fewest options, in the crate whose weights have fewest."""
    options: dict[int, set[Triple]] = {}
    for triple in _triples(sorted(weights), limit):
        for weight in triple:
            options.setdefault(weight, set()).add(triple)
    count = 0
    while options:
        scarcest = min(options.values(), key=len)
        crate = min(sorted(scarcest), key=lambda triple: sum(len(options[w]) for w in triple))
        count += 1
        for spoilt in set.union(*(options[weight] for weight in crate)):
            for weight in spoilt:
                options[weight].remove(spoilt)
                if not options[weight]:
                    del options[weight]
    return count


def _triples(weights: list[int], limit: int) -> Iterator[Triple]:
    present = set(weights)
    for place, least in enumerate(weights):
        for middle in weights[place + 1 :]:
            if (most := limit - least - middle) <= middle:
                break
            if most in present:
                yield least, middle, most
