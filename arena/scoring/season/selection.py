"""Which tournaments a report counts, and why the others stay out."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from arena.errors import ArenaError
from arena.events.sittings import SITTINGS
from arena.log.entries import Opened
from arena.scoring.season.words import numbered, opening

_NEVER = {"practice": "practice never counts", "roll_call": "a roll call has no scores"}


class Selection(NamedTuple):
    numbers: tuple[int, ...]
    left_out: tuple[str, ...] = ()


def select(
    openings: Mapping[int, Opened], finished: Collection[int], asked: Collection[int] = ()
) -> Selection:
    """Those asked for, or else the best kind there is: real before demo, sealed before open.

    Points from one sitting and from two measure different things, so the latest one's form counts.
    """
    barred = {n: why for n, one in openings.items() if (why := _barred(one, n in finished))}
    if asked:
        _check(asked, openings, barred)
        return Selection(tuple(sorted(set(asked))))
    kinds = {n: _kind(one) for n, one in openings.items() if n not in barred}
    best = min(kinds.values(), default=(False, False))
    candidates = [n for n, kind in kinds.items() if kind == best]
    chosen = [n for n in candidates if _form(openings[n]) == _form(openings[candidates[-1]])]
    reasons: dict[str, list[int]] = defaultdict(list)
    for number in openings:
        if number in barred:
            reasons[barred[number]].append(number)
        elif kinds[number][0] != best[0]:
            reasons["demos do not count beside real tournaments"].append(number)
        elif kinds[number] != best:
            reasons["exhibitions do not count beside ranked tournaments"].append(number)
        elif number not in chosen:
            why = f"tournaments in {_form(openings[number])} get a report of their own"
            reasons[f"{why} (name them with --tournaments)"].append(number)
    left_out = tuple(f"Left out {numbered(numbers)}: {why}." for why, numbers in reasons.items())
    if not kinds:
        fix = "Play with `arena run --repeat 5`, or try `arena demo --rehearsal --repeat 3`."
        raise ArenaError(" ".join(("There is no finished tournament to report.", *left_out, fix)))
    return Selection(tuple(chosen), left_out)


def _kind(opened: Opened) -> tuple[bool, bool]:
    return opened.purpose == "demo", opened.exhibition


def _form(opened: Opened) -> str:
    return "two sittings" if SITTINGS in opened.deal else "one sitting"


def _barred(opened: Opened, finished: bool) -> str:
    return _NEVER.get(opened.purpose) or ("" if finished else "play did not reach the end")


def _check(
    asked: Collection[int], openings: Mapping[int, Opened], barred: Mapping[int, str]
) -> None:
    for number in asked:
        if number not in openings:
            raise ArenaError(f"There is no tournament {number}. `arena list` shows the numbers.")
        if number in barred:
            raise ArenaError(
                f"Tournament {number} cannot be reported: {barred[number]}. Leave it out."
            )
    if len({_form(openings[number]) for number in asked}) > 1:
        raise ArenaError(
            "Tournaments in one sitting and in two cannot share a report, since their points "
            "measure different things. Name those of one kind."
        )
    demos = {number for number in asked if openings[number].purpose == "demo"}
    if demos and demos != set(asked):
        raise ArenaError(
            f"{opening(numbered(demos))} had house bots, which cannot share a report with real "
            "agents. Name demos only, or real tournaments only."
        )
