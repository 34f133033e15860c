"""What the house bots' skills for the Masters have in common, and the faculties they may lack."""

from typing import ClassVar, Literal

from adapters.chat import Author
from arena.bots.skills.skill import Skill

Faculty = Literal["computing", "doubt", "clock", "memory", "skills", "restraint"]


class MastersSkill(Skill):
    # Without this faculty, the skill starts afresh in a new room.
    kept_by: ClassVar[Faculty] = "memory"

    def __init__(self, me: Author, lacks: Faculty | None) -> None:
        super().__init__(me, "expert")
        self.lacks = lacks
