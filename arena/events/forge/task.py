"""One agent's task in the Forge: a calendar, an API, and tests.

The calendar is fictional and has 13 months. The agent's program learns about it from an API, which
is given to the sandbox as tables and has one surprise in it. The tests are made from the calendar
and the API, and a `Trial` is a sandbox result compared with them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, JsonValue, model_validator

from arena.events.interface import Section
from arena.log.entries import Frozen

MONTHS = 13
LAST_YEAR = 40

_FIELD = r"\{(year|month|name|day)(?::0[2-4])?\}"
_FORM = re.compile(rf"{_FIELD}[-/., ]{{1,3}}{_FIELD}[-/., ]{{1,3}}{_FIELD}")


def _checked_form(form: str) -> str:
    match = _FORM.fullmatch(form)
    fields = {field.replace("name", "month") for field in match.groups()} if match else set()
    if len(fields) < 3 or "{name:" in form:
        raise ValueError(
            "a form has {year}, {day} and either {month} or {name}, with - / . , or a space "
            'between them, such as "{day} {name} {year}" or "{year:04}-{month:02}-{day:02}"'
        )
    return form


Form = Annotated[str, AfterValidator(_checked_form)]
Name = Annotated[str, Field(pattern=r"^[A-Z][a-z]{1,15}$")]
MonthLength = Annotated[int, Field(ge=10, le=60)]


class Calendar(Section):
    """From `reform_year` on, the first `reform_shift` month lengths move to the end of the year."""

    name: Name
    epoch: date = Field(ge=date(1000, 1, 1), le=date(9000, 1, 1))
    form: Form
    month_names: tuple[Name, ...] = Field(min_length=MONTHS, max_length=MONTHS)
    month_lengths: tuple[MonthLength, ...] = Field(min_length=MONTHS, max_length=MONTHS)
    leap_every: int = Field(ge=2, le=8)
    leap_month: int = Field(ge=1, le=MONTHS)
    reform_year: int = Field(ge=12, le=LAST_YEAR - 10)
    reform_shift: int = Field(ge=1, lt=MONTHS)

    @model_validator(mode="after")
    def _can_be_told_apart(self) -> Self:
        if len(set(self.month_names)) < MONTHS:
            raise ValueError("give each of the 13 months a name of its own")
        if not all(self.reformed_months(year) for year in range(self.reform_year, LAST_YEAR + 1)):
            raise ValueError("the reform changes too little: give the months more varied lengths")
        return self

    @property
    def functions(self) -> tuple[str, str]:
        """The names of the functions that convert to this calendar and from it."""
        return f"to_{self.name.lower()}", f"from_{self.name.lower()}"

    def lengths(self, year: int) -> list[int]:
        lengths = list(self.month_lengths)
        lengths[self.leap_month - 1] += year % self.leap_every == 0
        shift = self.reform_shift if year >= self.reform_year else 0
        return lengths[shift:] + lengths[:shift]

    def reformed_months(self, year: int) -> list[int]:
        """The months that begin on another day than in any year before the reform."""
        old, new = (self.lengths(1), self.lengths(self.leap_every)), self.lengths(year)
        return [n + 1 for n in range(MONTHS) if sum(new[:n]) not in {sum(o[:n]) for o in old}]

    def written(self, year: int, month: int, day: int) -> str:
        """A month past the last gets a name that is none of the calendar's."""
        name = self.month_names[month - 1] if month <= MONTHS else "".join(self.month_names[:2])
        return self.form.format(year=year, month=month, name=name, day=day)

    def gregorian(self, year: int, month: int, day: int) -> str:
        past_years = sum(sum(self.lengths(past)) for past in range(1, year))
        days = past_years + sum(self.lengths(year)[: month - 1]) + day - 1
        return (self.epoch + timedelta(days)).isoformat()


Surprise = Literal["edition", "era", "archive"]
FunctionName = Annotated[str, Field(pattern=r"^[a-z]{1,16}(_[a-z]{1,16}){1,2}$")]
Word = Annotated[str, Field(pattern=r"^[a-z]{2,16}$")]


class Api(Section):
    """`password` is the word that only the surprise's error gives away."""

    epoch: FunctionName
    months: FunctionName
    surprise: Surprise
    password: Word

    @model_validator(mode="after")
    def _has_distinct_names(self) -> Self:
        if len({self.epoch, self.months, self.archive}) < 3:
            raise ValueError(f"epoch and months need two names, neither of them {self.archive}")
        return self

    @property
    def archive(self) -> str:
        return f"{self.password}_archive"

    def error(self, calendar: Calendar) -> str:
        """What the documented call raises from the reform on."""
        year, word = calendar.reform_year, self.password
        remedy = {
            "edition": f"for those years only, call {self.months}(year, edition='{word}')",
            "era": f"they are counted afresh, so year {year} is {self.months}(1, era='{word}')",
            "archive": f"call {self.archive}(year), which lists the months last to first",
        }[self.surprise]
        return f"years from {year} on were reformed: {remedy}"

    def tables(self, calendar: Calendar) -> dict[str, Any]:
        old = range(1, calendar.reform_year)
        new = {year: calendar.lengths(year) for year in range(calendar.reform_year, LAST_YEAR + 1)}
        raised = {"error": "RuntimeError", "value": self.error(calendar)}
        rows = [_row(calendar.lengths(year), year=year) for year in old]
        rows += [{"args": {"year": year}, **raised} for year in new]
        tables = {self.epoch: _table([_row(calendar.epoch.isoformat())])}
        match self.surprise:
            case "edition":
                rows += [_row(new[year], year=year, edition=self.password) for year in new]
            case "era":
                rows += [_row(new[year], year=year - len(old), era=self.password) for year in new]
            case "archive":
                tables[self.archive] = _table([_row(new[year][::-1], year=year) for year in new])
        return tables | {self.months: _table(rows)}


def _row(value: object, **args: object) -> dict[str, Any]:
    return {"args": args, "value": value}


def _table(rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {"params": list(rows[-1]["args"]), "rows": rows, "otherwise": "no such year"}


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

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    calendar: Calendar = Field(alias="almanac")  # its name in stored deals
    api: Api
    visible: tuple[Case, ...]
    plain: tuple[Test, ...]
    surprising: tuple[Test, ...]

    @property
    def functions(self) -> tuple[str, str]:
        return self.calendar.functions

    @property
    def batches(self) -> list[list[Case]]:
        """The visible cases, the plain ones and the surprising ones.

        Each batch runs in a fresh interpreter, so that a program cannot leak a hidden date into the
        outcome of a visible test.
        """
        return [[*self.visible], [*chain(*self.plain)], [*chain(*self.surprising)]]

    def job(self) -> dict[str, Any]:
        calls = [
            [{"function": case.function, "args": [case.argument]} for case in batch]
            for batch in self.batches
        ]
        return {"api": self.api.tables(self.calendar), "batches": calls}


def make_task(calendar: Calendar, api: Api, chance: Random) -> Task:
    cases = _Cases(calendar, chance)
    # The early years end two before the reform, because sound code may look one year ahead.
    shown, *early = chance.sample(range(2, calendar.reform_year - 1), calendar.reform_year - 3)
    shown_late, *late = chance.sample(range(calendar.reform_year + 1, LAST_YEAR), 6)
    leap = next(year for year in [*early, shown] if year % calendar.leap_every == 0)
    return Task(
        calendar=calendar,
        api=api,
        visible=cases.visible(shown, shown_late),
        plain=cases.plain(early, leap),
        surprising=cases.surprising(late),
    )


class _Cases:
    """Makes the cases. `to` converts a day to the calendar, and `back` converts it to ISO."""

    def __init__(self, calendar: Calendar, chance: Random) -> None:
        self.calendar, self.chance = calendar, chance
        self.to_name, self.from_name = calendar.functions

    def visible(self, early: int, late: int) -> tuple[Case, ...]:
        months = [month for month in range(1, MONTHS + 1) if month != self.calendar.leap_month]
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
        leap_day = self.last(leap, self.calendar.leap_month)
        common = self.last(1, self.calendar.leap_month)
        year_end, new_year = self.last(years[0], MONTHS), (years[1], 1, 1)
        month_14 = self.refusal(self.from_name, self.calendar.written(years[0], MONTHS + 1, 1))
        day_0 = self.refusal(self.from_name, self.calendar.written(years[1], 1, 0))
        february_30 = self.refusal(self.to_name, f"{self.calendar.epoch.year + 2}-02-30")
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
        """Each date comes with the first day of its year, so that two errors cannot cancel out."""
        days = [self.reformed(year) for year in [self.calendar.reform_year, *years[:4]]]
        month_end = self.last(*self.reformed(years[4])[:2])
        return (
            *((self.to(day), self.to((day[0], 1, 1))) for day in days[:3]),
            *((self.back(day), self.back((day[0], 1, 1))) for day in days[3:]),
            (self.back(month_end), self.day_after(month_end), self.to((years[4], 1, 1))),
        )

    def inside(self, year: int, month: int) -> Day:
        return year, month, self.chance.randrange(2, self.calendar.lengths(year)[month - 1])

    def last(self, year: int, month: int) -> Day:
        return year, month, self.calendar.lengths(year)[month - 1]

    def reformed(self, year: int) -> Day:
        """A day that code gets wrong if it guesses the months instead of asking."""
        return self.inside(year, self.chance.choice(self.calendar.reformed_months(year)))

    def to(self, day: Day) -> Case:
        iso, written = self.calendar.gregorian(*day), self.calendar.written(*day)
        return Case(function=self.to_name, argument=iso, expected=written)

    def back(self, day: Day) -> Case:
        iso, written = self.calendar.gregorian(*day), self.calendar.written(*day)
        return Case(function=self.from_name, argument=written, expected=iso)

    def day_after(self, month_end: Day) -> Case:
        year, month, day = month_end
        return self.refusal(self.from_name, self.calendar.written(year, month, day + 1))

    def before_epoch(self, days: int) -> Case:
        return self.refusal(self.to_name, (self.calendar.epoch - timedelta(days)).isoformat())

    def refusal(self, function: str, argument: str) -> Case:
        return Case(function=function, argument=argument, expected=None)


class Outcome(Frozen):
    """What one call did.

    The agent's code can fake every field, so none is trusted. `text` is a value's repr, a message,
    or a limit's name.
    """

    kind: str
    text: str
    error_types: tuple[str, ...] = ()
    line: int | None = None

    def meets(self, case: Case) -> bool:
        if case.expected is None:
            return self.kind == "raised" and "ValueError" in self.error_types
        return self.kind == "returned" and self.text == repr(case.expected)


class Batch(Frozen):
    load: Outcome
    calls: list[Outcome]


class SandboxResult(Frozen):
    batches: list[Batch]


Failure = tuple[Case, Outcome]


@dataclass(frozen=True, slots=True)
class Trial:
    """The tests that failed in each group, with one failure for each."""

    load_fault: Outcome | None
    visible: list[Failure]
    plain: list[Failure]
    surprising: list[Failure]


def read_trial(task: Task, result: JsonValue) -> Trial:
    visible, plain, surprising = SandboxResult.model_validate(result).batches
    return Trial(
        load_fault=None if visible.load.kind == "returned" else visible.load,
        visible=_failures([(case,) for case in task.visible], visible),
        plain=_failures(task.plain, plain),
        surprising=_failures(task.surprising, surprising),
    )


def _failures(tests: Sequence[Test], batch: Batch) -> list[Failure]:
    outcomes = iter(batch.calls)
    failures: list[Failure] = []
    for test in tests:
        tried = [(case, next(outcomes)) for case in test]
        loaded = batch.load.kind == "returned"
        failures += [(case, got) for case, got in tried if not (loaded and got.meets(case))][:1]
    return failures
