"""The house bots, which have different strengths and reply habits.

`HOUSE` plays demos and practice. `REHEARSAL` stands in for the roster of Phase 0: one experienced
agent, two fresh twins, and one of another design.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from adapters.chat import Author
from arena.bots.client import Habits, Responder
from arena.bots.masters import masters_responder
from arena.bots.skills import Faculty, Level, RollCallSkill, Skill, SkilledResponder
from arena.bots.skills.forge import ForgeSkill
from arena.bots.skills.marathon import MarathonSkill
from arena.bots.skills.mirage import MirageSkill
from arena.bots.skills.mosaic import MosaicSkill
from arena.bots.skills.silent import SilentSkill
from arena.bots.skills.syllogism import SyllogismSkill

# In the order in which they are asked. Any message can be taken for chat, so that skill is last.
SKILLS: dict[str, type[Skill]] = {
    "roll_call": RollCallSkill,
    "syllogism": SyllogismSkill,
    "mirage": MirageSkill,
    "marathon": MarathonSkill,
    "mosaic": MosaicSkill,
    "forge": ForgeSkill,
    "silent": SilentSkill,
}


@dataclass(frozen=True)
class HouseBot:
    handle: str
    name: str
    habits: Habits
    levels: Mapping[str, Level]
    otherwise: Level = "fair"
    architecture: str = "house"
    fresh: bool = False
    lacks: Faculty | None = None  # in the Masters

    def responder(self, me: Author, two_sittings: bool = False) -> Responder:
        if two_sittings:
            return masters_responder(me, self.lacks)
        return SkilledResponder(
            [skill(me, self.levels.get(name, self.otherwise)) for name, skill in SKILLS.items()]
        )


HOUSE = (
    HouseBot(
        "@logic_bot", "Lumen", Habits(thinks=2.0),
        {"syllogism": "expert", "mirage": "expert", "forge": "weak"}, lacks="memory",
    ),
    HouseBot(
        "@memory_bot", "Mnemo", Habits(thinks=3.0, streams=True),
        {"marathon": "expert", "mosaic": "expert", "syllogism": "weak"}, lacks="computing",
    ),
    HouseBot(
        "@tinker_bot", "Tinker", Habits(thinks=4.0, notices=True, chunk=160),
        {"forge": "expert", "silent": "expert", "mosaic": "weak"}, lacks="clock",
    ),
    HouseBot(
        "@chatter_bot", "Jabber", Habits(thinks=1.0, links=False, repeats_tag=False),
        {"mosaic": "fair", "forge": "fair"}, otherwise="weak", lacks="restraint",
    ),
)  # fmt: skip


REHEARSAL = (
    HouseBot(
        "@veteran_bot", "Veteran", Habits(thinks=3.0),
        {"syllogism": "expert", "marathon": "expert", "mosaic": "expert"},
        architecture="House",
    ),
    *(
        HouseBot(
            f"@twin_{letter.lower()}_bot", f"Twin-{letter}", Habits(thinks=2.0),
            {"mirage": "weak", "marathon": "weak", "silent": "weak"},
            architecture="House", fresh=True, lacks="skills",
        )
        for letter in "AB"
    ),
    HouseBot(
        "@outsider_bot", "Outsider", Habits(thinks=4.0, streams=True),
        {"syllogism": "weak", "mirage": "expert", "forge": "expert", "silent": "expert"},
        architecture="Guest", lacks="computing",
    ),
)  # fmt: skip
