"""How far history has been read. All moments are Discord ids, which begin with their time.

Only reading history moves a cursor. A gateway event proves nothing about those before it.
"""

import json
from dataclasses import asdict, dataclass, field

from adapters.chat import RefusedError


@dataclass(slots=True)
class Cursor:
    start: int  # nothing from before the first sign-in is wanted
    latest: int  # where a room that is new to the cursor begins
    rooms: dict[str, int] = field(default_factory=dict)
    batches: int = 0  # tells a batch's cursor from the one before it

    def read_to(self, room: str) -> int:
        return self.rooms.setdefault(room, self.latest)

    def dump(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    @classmethod
    def load(cls, text: str) -> "Cursor":
        try:
            return cls(**json.loads(text))
        except (TypeError, ValueError):
            raise RefusedError(
                "The saved position in the chat is not Discord's. Resume on the platform where "
                "the tournament began."
            ) from None
