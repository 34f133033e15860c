"""The figures that could be the claimed value, and what the rules know about each."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field

from arena.reading.truth.belief import Statement
from arena.reading.truth.figures import Figure, is_operand, is_other_quantity, numbers_of
from arena.reading.truth.halves import Half
from arena.reading.truth.reply import IsAsked, Reply

_NEAR_CHARS = 45


@dataclass(slots=True)
class Place:
    """`form` tells a frequency from a confidence, and `setting` a claim from a remark.

    `value_end` identifies the value that the rules read the figure into.
    """

    figure: Figure
    value_end: int | None = None
    form: list[str] = field(default_factory=list)
    setting: list[str] = field(default_factory=list)


def places_in(read: Reply, is_asked: IsAsked) -> list[Place]:
    places = _described(read, _with_roles(read))
    offers = {offer.end: offer for offer in read.placed}
    echoes = {echo.end for echo in read.offers.echoes}
    starts = [mention.start for mention in read.mentions]
    owners = [_whose(read, mention.statement, is_asked) for mention in read.mentions]
    for place in places:
        if index := bisect_left(starts, place.figure.start):
            distance = min((place.figure.start - starts[index - 1]) // _NEAR_CHARS, 2)
            place.setting.append(f"after {owners[index - 1]} {distance}")
        if place.value_end is None:
            continue
        if offer := offers.get(place.value_end):
            place.setting += (
                f"of {_whose(read, offer.statement, is_asked)} {offer.beside}",
                f"weight {offer.weight}",
                f"corrects {offer.corrects} doubtful {offer.doubtful}",
            )
        else:
            place.setting.append("echo" if place.value_end in echoes else "no offer")
    return places


def _whose(read: Reply, statement: Statement | None, is_asked: IsAsked) -> str:
    if statement is None:
        return "none"
    if is_asked(statement):
        return "asked"
    return "premise" if read.offers.is_given(statement) else "other"


def _with_roles(read: Reply) -> list[Place]:
    """The figures, and any number that a value holds as a fraction or a whole number."""
    places = [Place(figure) for figure in read.figures]
    starts = [figure.start for figure in read.figures]
    for value in read.values:
        inside = places[bisect_left(starts, value.start) : bisect_left(starts, value.end)]
        if isinstance(value, Half):
            roles = [("half f" if value.is_frequency else "half c", value.candidates[0])]
        else:
            roles = [("value c", value.truth.c), ("value f", value.truth.f)]
        for role, number in roles:
            place = next((p for p in reversed(inside) if p.figure.value == number), None)
            if place is None:
                place = Place(Figure(number, value.end - 1, value.end))
                places.append(place)
            inside = [other for other in inside if other is not place]
            place.form.append(role)
            place.value_end = None if isinstance(value, Half) else value.end
    return sorted(places, key=lambda place: place.figure.end)


def _described(read: Reply, places: list[Place]) -> list[Place]:
    """Without operands, which are the bulk of shown working and never its result."""
    given = numbers_of(premise.truth for premise in read.premises)
    frequencies = {premise.truth.f for premise in read.premises if premise.truth}
    counts = Counter(place.figure.value for place in places)
    kept, used = [], set()
    for place in places:
        if place.form or place is places[-1] or not is_operand(read.text, place.figure):
            kept.append(place)
        else:
            used.add(place.figure.value)
    later: set[float] = set()
    lowest = 1.0
    for place in reversed(kept):
        n = place.figure.value
        source = f"given {n in frequencies}" if n in given else "new"
        place.form += (
            source,
            f"{source} {read.shape}",
            f"{source} times {min(counts[n], 3)}",
            f"{source} used {n in used}",
            f"new later {min(len(later) - (n in later), 4)}",
            f"{source} {read.shape} lower later {n > lowest}",
            f"round {n if n in (0, 0.5, 1) else ''}",
        )
        if place.value_end is None and is_other_quantity(read.text, place.figure):
            place.setting.append("other quantity")
        elif n not in given:
            later.add(n)
            lowest = min(lowest, n)
    return kept
