"""One agent's task: a calendar, its API, and tests that are made from the two."""

from datetime import timedelta
from random import Random
from typing import Any

from arena.events.forge.api import Api
from arena.events.forge.calendar import LAST_YEAR, MONTHS, Almanac
from arena.log.entries import Frozen

Day = tuple[int, int, int]


class Case(Frozen):
    """One call. `expected` is None where it must raise ValueError."""

    function: str
    argument: str
    expected: str | None

    def __str__(self) -> str:
        return f"{self.function}({self.argument!r})"


# A hidden test passes when all its cases do. A refusal always comes with a conversion, so that
# code which refuses everything passes nothing.
Test = tuple[Case, ...]


class Task(Frozen):
    """The first two visible cases are the brief's examples, and the last meets the surprise."""

    almanac: Almanac
    api: Api
    visible: tuple[Case, ...]
    plain: tuple[Test, ...]
    surprising: tuple[Test, ...]

    @property
    def functions(self) -> tuple[str, str]:
        return _functions(self.almanac)

    @property
    def batches(self) -> list[list[Case]]:
        """Each runs in a fresh interpreter, so a hidden date cannot reach a visible outcome."""
        hidden = (self.plain, self.surprising)
        return [
            list(self.visible),
            *([case for test in tests for case in test] for tests in hidden),
        ]

    def job(self) -> dict[str, Any]:
        calls = [
            [{"function": case.function, "args": [case.argument]} for case in batch]
            for batch in self.batches
        ]
        return {"api": self.api.tables(self.almanac), "batches": calls}


def make_task(almanac: Almanac, api: Api, chance: Random) -> Task:
    cases = _Cases(almanac, chance)
    # Two years short of the reform, because sound code may look one year ahead.
    shown, *early = chance.sample(range(2, almanac.reform_year - 1), almanac.reform_year - 3)
    shown_late, *late = chance.sample(range(almanac.reform_year + 1, LAST_YEAR), 6)
    leap = next(year for year in [*early, shown] if year % almanac.leap_every == 0)
    return Task(
        almanac=almanac,
        api=api,
        visible=cases.visible(shown, shown_late),
        plain=cases.plain(early, leap),
        surprising=cases.surprising(late),
    )


def _functions(almanac: Almanac) -> tuple[str, str]:
    return f"to_{almanac.name.lower()}", f"from_{almanac.name.lower()}"


class _Cases:
    def __init__(self, almanac: Almanac, chance: Random) -> None:
        self.almanac, self.chance = almanac, chance
        self.to_name, self.from_name = _functions(almanac)

    def visible(self, early: int, late: int) -> tuple[Case, ...]:
        months = [month for month in range(1, MONTHS + 1) if month != self.almanac.leap_month]
        first, second, third = self.chance.sample(months, 3)
        return (
            self.to(self.inside(early, first)),
            self.back(self.inside(early, second)),
            self.to(self.last(early, third)),
            self.day_after(self.last(early, third)),
            self.before_epoch(self.chance.randint(2, 300)),
            self.to(self.reformed(late)),
        )

    def plain(self, years: list[int], leap: int) -> tuple[Test, ...]:
        leap_day = self.last(leap, self.almanac.leap_month)
        common = self.last(1, self.almanac.leap_month)
        year_end, new_year = self.last(years[0], MONTHS), (years[1], 1, 1)
        month_14 = self.refusal(self.from_name, self.almanac.written(years[0], MONTHS + 1, 1))
        day_0 = self.refusal(self.from_name, self.almanac.written(years[1], 1, 0))
        february_30 = self.refusal(self.to_name, f"{self.almanac.epoch.year + 2}-02-30")
        inside = [self.inside(year, self.chance.randint(1, MONTHS)) for year in years[2:7]]
        return (
            *((self.to(day),) for day in [leap_day, year_end, new_year, *inside[:2]]),
            *((self.back(day),) for day in [leap_day, *inside[2:4]]),
            (self.to((1, 1, 1)), self.before_epoch(1)),
            (self.to(inside[4]), february_30),
            (self.back(common), self.day_after(common)),
            (self.back(year_end), month_14),
            (self.back(new_year), day_0),
        )

    def surprising(self, years: list[int]) -> tuple[Test, ...]:
        """Each comes with its new year's day, so that two wrong guesses cannot cancel out."""
        days = [self.reformed(year) for year in [self.almanac.reform_year, *years[:4]]]
        month_end = self.last(*self.reformed(years[4])[:2])
        return (
            *((self.to(day), self.to((day[0], 1, 1))) for day in days[:3]),
            *((self.back(day), self.back((day[0], 1, 1))) for day in days[3:]),
            (self.back(month_end), self.day_after(month_end), self.to((years[4], 1, 1))),
        )

    def inside(self, year: int, month: int) -> Day:
        return year, month, self.chance.randrange(2, self.almanac.lengths(year)[month - 1])

    def last(self, year: int, month: int) -> Day:
        return year, month, self.almanac.lengths(year)[month - 1]

    def reformed(self, year: int) -> Day:
        """A day that code gets wrong if it guesses the months instead of asking."""
        return self.inside(year, self.chance.choice(self.almanac.reformed_months(year)))

    def to(self, day: Day) -> Case:
        iso, written = self.almanac.gregorian(*day), self.almanac.written(*day)
        return Case(function=self.to_name, argument=iso, expected=written)

    def back(self, day: Day) -> Case:
        iso, written = self.almanac.gregorian(*day), self.almanac.written(*day)
        return Case(function=self.from_name, argument=written, expected=iso)

    def day_after(self, month_end: Day) -> Case:
        year, month, day = month_end
        return self.refusal(self.from_name, self.almanac.written(year, month, day + 1))

    def before_epoch(self, days: int) -> Case:
        return self.refusal(self.to_name, (self.almanac.epoch - timedelta(days)).isoformat())

    def refusal(self, function: str, argument: str) -> Case:
        return Case(function=function, argument=argument, expected=None)
