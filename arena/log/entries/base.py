"""What every entry has, and the values that several kinds share."""

from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Entry(Frozen):
    """The journal fills in `n`, `at` and `t` as it appends."""

    n: int = 0  # its number within the tournament, from 1
    at: AwareDatetime = datetime.fromtimestamp(0, UTC)  # for display only
    t: float = 0.0  # tournament seconds
    kind: str
    version: int = 1


class Agent(Frozen):
    """A competitor. Entries refer to it by its handle."""

    handle: str
    name: str
    id: str = ""  # empty until the platform or a first message has shown it
    kind: str = ""
    room: str = ""  # on the roster, empty means the main room
    architecture: str = ""
    fresh: bool = False

    @property
    def address(self) -> str:
        """Name and handle, because some gateways strip their own handle from what they hear."""
        return f"{self.name} ({self.handle})"


class MarkId(NamedTuple):
    event: str
    item: str
    agent: str
    part: str
