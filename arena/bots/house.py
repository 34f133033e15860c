"""The house bots: four competitors with different strengths and reply habits."""

from collections.abc import Mapping
from dataclasses import dataclass

from adapters.chat import Author
from arena.bots.client import Habits, Responder
from arena.bots.masters import MastersResponder
from arena.bots.masters.skill import Faculty
from arena.bots.skills.forge import ForgeSkill
from arena.bots.skills.marathon import MarathonSkill
from arena.bots.skills.mirage import MirageSkill
from arena.bots.skills.mosaic import MosaicSkill
from arena.bots.skills.roll_call import RollCallSkill
from arena.bots.skills.silent import SilentSkill
from arena.bots.skills.skill import Level, Skill, SkilledResponder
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
            return MastersResponder(me, self.lacks)
        levels = (self.levels.get(name, self.otherwise) for name in SKILLS)
        return SkilledResponder(
            [s(me, level) for s, level in zip(SKILLS.values(), levels, strict=True)]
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
