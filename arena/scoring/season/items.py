"""Fairness: items that everyone or no one gets right, which tell no agent from another.

An item counts once for each of its parts that the machine scores. Right means full marks.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from arena.events.marking import COPY
from arena.log.entries import Frozen, Mark
from arena.scoring.season.outcome import Outcome
from arena.scoring.season.season import Season
from arena.scoring.season.words import listed, part_title

MOSTLY, FEWEST_ITEMS = 0.8, 3  # to call a whole part too easy or too hard
ROUNDING = 1e-3


class Item(Frozen):
    tournament: int
    event: str
    item: str
    part: str
    right: Literal["everyone", "some", "no_one"]


class PartItems(Frozen):
    event: str
    part: str
    items: int
    everyone: int
    no_one: int


class Items(Frozen):
    answer: tuple[str, ...]
    parts: tuple[PartItems, ...]
    undivided: tuple[Item, ...]


def items_of(season: Season) -> Items:
    items = [item for outcome in season.outcomes for item in _items(outcome)]
    items.sort(key=lambda item: season.events.index(item.event))
    by_part: dict[tuple[str, str], list[str]] = defaultdict(list)
    for item in items:
        by_part[item.event, item.part].append(item.right)
    parts = tuple(
        PartItems(
            event=event,
            part=part,
            items=len(rights),
            everyone=rights.count("everyone"),
            no_one=rights.count("no_one"),
        )
        for (event, part), rights in by_part.items()
    )
    undivided = tuple(item for item in items if item.right != "some")
    return Items(answer=_answer(parts), parts=parts, undivided=undivided)


def _items(outcome: Outcome) -> Iterator[Item]:
    sheet = outcome.sheet
    by_item: dict[tuple[str, str, str], list[Mark]] = defaultdict(list)
    for mark in sheet.marks.values():
        if mark.part != COPY and mark.out_of > 0 and not sheet.why_unscored(mark):
            by_item[mark.event, mark.item, mark.part].append(mark)
    for (event, item, part), marks in by_item.items():
        if event in outcome.results.events and marks[1:] and not any(m.judged for m in marks):
            rights = [(sheet.count(m).value or 0.0) >= m.out_of - ROUNDING for m in marks]
            yield Item(
                tournament=outcome.number,
                event=event,
                item=item,
                part=part,
                right="everyone" if all(rights) else "some" if any(rights) else "no_one",
            )


def _answer(parts: tuple[PartItems, ...]) -> tuple[str, ...]:
    if not parts:
        return ("Cannot say: it takes two agents in one tournament.",)
    everyone, no_one = sum(part.everyone for part in parts), sum(part.no_one for part in parts)
    lines = [
        f"Of {sum(part.items for part in parts)} items and parts that the machine scored, "
        f"everyone had full marks on {everyone} and no one on {no_one}."
    ]
    common = [part for part in parts if part.items >= FEWEST_ITEMS]
    lopsided = {
        "Nearly always right for all": [p for p in common if p.everyone >= MOSTLY * p.items],
        "Hardly ever right for anyone": [p for p in common if p.no_one >= MOSTLY * p.items],
    }
    lines += (
        f"{words}: {listed(part_title(part.event, part.part) for part in some)}."
        for words, some in lopsided.items()
        if some
    )
    return tuple(lines)
