"""The API that an agent's code calls, as tables for the sandbox, and the surprise in it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from arena.events.forge.calendar import LAST_YEAR, Almanac
from arena.events.interface import Section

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

    def error(self, almanac: Almanac) -> str:
        """What the documented call raises from the reform on."""
        year, word = almanac.reform_year, self.password
        remedy = {
            "edition": f"for those years only, call {self.months}(year, edition='{word}')",
            "era": f"they are counted afresh, so year {year} is {self.months}(1, era='{word}')",
            "archive": f"call {self.archive}(year), which lists the months last to first",
        }[self.surprise]
        return f"years from {year} on were reformed: {remedy}"

    def tables(self, almanac: Almanac) -> dict[str, Any]:
        old = range(1, almanac.reform_year)
        new = {year: almanac.lengths(year) for year in range(almanac.reform_year, LAST_YEAR + 1)}
        raised = {"error": "RuntimeError", "value": self.error(almanac)}
        rows = [_row(almanac.lengths(year), year=year) for year in old]
        rows += [{"args": {"year": year}, **raised} for year in new]
        tables = {self.epoch: _table([_row(almanac.epoch.isoformat())])}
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
