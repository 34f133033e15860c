"""How far the judging has come, and how well the judges agree."""

from collections.abc import Iterable, Sequence
from statistics import variance

from arena.log.entries import Frozen, Mark
from arena.scoring.scoresheet import JUDGES, Scoresheet

WIDEST = 3  # disagreements that the results name


class Disagreement(Frozen):
    event: str
    item: str
    agent: str
    part: str
    values: tuple[float, ...]
    out_of: float


class Judging(Frozen):
    cards: int
    done: dict[str, int]  # by judge
    closed: bool
    blind: bool
    alpha: float | None
    widest: tuple[Disagreement, ...]


def judging_of(sheet: Scoresheet) -> Judging:
    cards = sheet.cards()
    judged = [(card, sheet.by_people(card)) for card in cards]
    apart = [(card, values) for card, values in judged if len(set(values)) > 1]
    apart.sort(key=lambda pair: (min(pair[1]) - max(pair[1])) / span(pair[0]))
    return Judging(
        cards=len(cards),
        done={j: sum(j in sheet.verdicts.get(card.id, {}) for card in cards) for j in JUDGES},
        closed=sheet.judging_closed,
        blind=not any(one.watched or one.owns_agent for one in sheet.declarations.values()),
        alpha=alpha(
            [(value - low(card)) / span(card) for value in values] for card, values in judged
        ),
        widest=tuple(
            Disagreement(**card.id._asdict(), values=tuple(sorted(values)), out_of=card.out_of)
            for card, values in apart[:WIDEST]
        ),
    )


def low(mark: Mark) -> float:
    """The least that the mark can be."""
    return min(0.0, mark.value or 0.0, *(level.value for level in mark.levels))


def span(mark: Mark) -> float:
    return (mark.out_of - low(mark)) or 1.0


def alpha(units: Iterable[Sequence[float]]) -> float | None:
    """Krippendorff's alpha for interval data. None where nothing varies or nothing is paired."""
    paired = [unit for unit in units if len(unit) > 1]
    values = [value for unit in paired for value in unit]
    if len(set(values)) < 2:
        return None
    within_units = sum(len(unit) * variance(unit) for unit in paired) / len(values)
    return round(1 - within_units / variance(values), 4)
