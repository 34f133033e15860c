"""The [setup] table of a framework's file: what an owner must do to let an agent hear the referee.

Each field is text that is printed as it stands, once its blanks, such as {referee}, are filled in.
Other braces, such as those of JSON, are left alone.
"""

import re
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

_BLANK = re.compile(r"\{([a-z_]+)\}")


class Setting(NamedTuple):
    """Where an agent is to play. Every field is a blank, and so is `chat`."""

    platform: str
    referee: str = "REFEREE_ID"
    room: str = "ROOM_ID"
    api_url: str = ""  # set for a server other than the platform's own
    token: str = "ITS_TOKEN"  # known only in practice
    gateway: str = "GATEWAY_URL"  # in practice, one address for the Bot API and the model

    def blanks(self) -> dict[str, str]:
        """`chat` is the group that holds the room, which may be only a topic of it."""
        return {**self._asdict(), "chat": self.room.partition("/")[0]}


def _checked(text: str) -> str:
    known = Setting("").blanks()
    if unknown := [name for name in _BLANK.findall(text) if name not in known]:
        choices = ", ".join(f"{{{name}}}" for name in known)
        raise ValueError(f"{{{unknown[0]}}} is no blank; use {choices}")
    return text.strip()


Text = Annotated[str, Field(max_length=4000), AfterValidator(_checked)]


class Setup(BaseModel):
    """Besides these fields it has one for each platform, under that platform's name."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)
    __pydantic_extra__: dict[str, Text]

    other_server: Text = ""  # follows the platform's text when the API is not the platform's own
    practice: Text = ""  # comes first in `arena practice`, to keep the agent's real settings safe
    # All that `arena practice` prints, for an agent whose model calls also go to {gateway}.
    through_gateway: Text = ""
    own_room: bool = False  # it would hear the house bots, so it practises apart from them
    # For builds that need different settings on the usual platform.
    # `--kind NAME-VARIANT` picks one.
    variants: dict[str, Text] = Field(default_factory=dict)

    def on(self, platform: str) -> str:
        return self.__pydantic_extra__.get(platform, "")


def filled(text: str, where: Setting) -> str:
    blanks = where.blanks()
    return _BLANK.sub(lambda blank: blanks[blank[1]], text)
