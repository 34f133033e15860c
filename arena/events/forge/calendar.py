"""A fictional calendar of 13 months, and the dates that it gives."""

import re
from datetime import date, timedelta
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from arena.events.interface import Section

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


class Almanac(Section):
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
