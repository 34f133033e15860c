"""Players and programs for tests of the Forge."""

from arena.bots.skills.forge import ForgeSkill
from arena.events.forge import Forge
from arena.log.entries import Ran
from tests.support.playing import deal, saying, skilled

EXPERT = skilled("Ada", ForgeSkill)


def task_of(pack="classic", seed=1):
    return deal(Forge(), pack, [EXPERT], seed).tasks["@ada_bot"]


def sending(name, *programs):
    """A player that answers each prompt with its next program, and repeats the last."""
    left = list(programs)

    def reply(heard):
        if heard.for_me:
            return f"```python\n{left.pop(0) if len(left) > 1 else left[0]}\n```"
        return None

    return saying(name, reply)


def programs_of(played, name="Ada"):
    agent = f"@{name.lower()}_bot"
    return [e.code for e in played.entries if isinstance(e, Ran) and e.scope == agent]
