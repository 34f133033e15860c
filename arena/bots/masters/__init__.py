"""How a house bot plays the Masters. It sees only the chat's text.

With every faculty it is the complete reference agent. Without one, it shows what that faculty is
worth.
"""

from adapters.chat import Author
from arena.bots.client import Incoming
from arena.bots.masters.forge import ForgeSkill
from arena.bots.masters.marathon import MarathonSkill
from arena.bots.masters.mirage import MirageSkill
from arena.bots.masters.mosaic import MosaicSkill
from arena.bots.masters.silent import SilentSkill
from arena.bots.masters.syllogism import SyllogismSkill
from arena.bots.skills import Faculty, MastersSkill, RollCallSkill

# In the order in which they are asked. Any message can be taken for chat, so that skill is last.
SKILLS: tuple[type[MastersSkill], ...] = (
    SyllogismSkill,
    MirageSkill,
    MarathonSkill,
    ForgeSkill,
    MosaicSkill,
    SilentSkill,
)


class MastersResponder:
    def __init__(self, me: Author, lacks: Faculty | None = None) -> None:
        self._me, self._lacks = me, lacks
        self._roll_call = RollCallSkill(me, "expert")
        self._skills = [skill(me, lacks) for skill in SKILLS]
        self._conversation: str | None = None

    async def reply(self, heard: Incoming) -> str | None:
        if heard.conversation != self._conversation:
            self._conversation = heard.conversation
            self._skills = [
                type(skill)(self._me, self._lacks) if skill.kept_by == self._lacks else skill
                for skill in self._skills
            ]
        replies = [skill.reply(heard) for skill in (self._roll_call, *self._skills)]
        return next((reply for reply in replies if reply is not None), None)
