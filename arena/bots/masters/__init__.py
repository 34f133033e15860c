"""How a house bot plays the Masters. It sees only the chat's text.

With every faculty it is the complete reference agent. Without one, it shows what that faculty is
worth.
"""

from adapters.chat import Author
from arena.bots.masters.forge import ForgeSkill
from arena.bots.masters.marathon import MarathonSkill
from arena.bots.masters.mirage import MirageSkill
from arena.bots.masters.mosaic import MosaicSkill
from arena.bots.masters.silent import SilentSkill
from arena.bots.masters.syllogism import SyllogismSkill
from arena.bots.skills import Faculty, RollCallSkill, SkilledResponder

# In the order in which they are asked. Any message can be taken for chat, so that skill is last.
_SKILLS = (SyllogismSkill, MirageSkill, MarathonSkill, ForgeSkill, MosaicSkill, SilentSkill)


def masters_responder(me: Author, lacks: Faculty | None = None) -> SkilledResponder:
    return SkilledResponder([RollCallSkill(me), *(skill(me, lacks=lacks) for skill in _SKILLS)])
