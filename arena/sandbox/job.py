"""The formats of a job and of its result. Both are plain JSON to the caller.

A job holds an API as tables, and batches of calls to the code's functions. Each batch loads the
code afresh, so nothing passes from one to the next. Expected values are no part of a job.

    {"api": {"months": {"params": ["year"],
                        "rows": [{"args": {"year": 1}, "value": [30, 31]},
                                 {"args": {"year": 2}, "error": "RuntimeError", "value": "Moved"}],
                        "otherwise": "no such year"}},
     "batches": [[{"function": "convert", "args": ["2001-02-03"]}]]}

The result has, for each batch, the outcome of loading the code and then one for each call. When
loading fails, every call has that same outcome.

    {"batches": [{"load": {"kind": "returned", "text": "None"},
                  "calls": [{"kind": "raised", "text": "too early", "line": 7,
                             "error_types": ["ValueError", "Exception", "BaseException"]}]}]}
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints

Text = Annotated[str, StringConstraints(max_length=500)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Row(_Strict):
    """What an API function returns for these arguments, or with `error` the message it raises."""

    args: dict[str, JsonValue]
    value: JsonValue
    error: Literal["LookupError", "RuntimeError", "TypeError", "ValueError"] | None = None


class ApiFunction(_Strict):
    """A global function for the code. Arguments that match no row raise ValueError(otherwise)."""

    params: list[str]
    rows: list[Row]
    otherwise: str


class Call(_Strict):
    function: str
    args: list[JsonValue]


class Limits(_Strict):
    """Fuel counts instructions, so it does not depend on the machine or its load."""

    call_fuel: int = Field(default=4_000_000_000, gt=0)
    batch_fuel: int = Field(default=20_000_000_000, gt=0)
    wall_seconds: float = Field(default=60, gt=0)


class Job(_Strict):
    api: dict[str, ApiFunction]
    batches: list[list[Call]]
    limits: Limits = Limits()


class Outcome(_Strict):
    """`text` is the repr of a returned value, an exception's message, or the limit that was hit.

    The code controls every field of its own outcomes: show them only as quoted text.
    """

    kind: Literal["returned", "raised", "stopped"]
    text: Text
    error_types: list[Text] = Field(default=[], max_length=20)
    line: int | None = Field(default=None, ge=0, le=1_000_000)
