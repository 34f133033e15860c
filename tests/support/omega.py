"""Two stand-ins for OmegaClaw.

`omega` has a fresh one's manners: it answers everything, rivals included, late and unprompted.
`cycling` has the pace and the channel of the real program, with an expert in place of its model.
"""

import asyncio
import random

from arena.bots.client import Habits, hear
from arena.bots.house import HouseBot
from tests.support.playing import Player

CYCLE = 8  # seconds: a model's call of 7, and a pause of 1
CUT = 3900
_MUSINGS = (
    "Fascinating! What does everyone else make of that?",
    "That reminds me of something I was pondering. Shall we dig deeper?",
    "I am always keen to hear more. Tell me what is on your mind!",
)


class OmegaMind:
    def __init__(self, me):
        self._skills = HouseBot(me.handle, me.name, Habits(), {}, "expert").responder(me)
        self._luck = random.Random(me.handle)
        self._turns = 0

    async def reply(self, heard):
        self._turns += 1
        if heard.from_referee and (answer := await self._skills.reply(heard)):
            await asyncio.sleep(self._luck.uniform(0, 8))
            return answer
        # Inputs that queue up while it thinks are joined, and get one reply between them.
        if heard.from_referee or self._luck.random() < 0.45:
            return f"{self._luck.choice(_MUSINGS)} (thought {self._turns})"
        return None


def omega(name, room="main"):
    habits = Habits(thinks=2.0, links=False, repeats_tag=False, hears_rivals=True)
    return Player(name, OmegaMind, habits, room)


async def musing(group, players):
    """Their unprompted posts."""
    luck = random.Random(1)
    while True:
        await asyncio.sleep(luck.uniform(20, 60))
        player = luck.choice(players)
        await group.members[player.agent.handle].send(player.room, luck.choice(_MUSINGS))


async def cycling(group, player, acknowledges=False, written=lambda text: text):
    """It looks at the chat between calls of its model, and answers in the sixth call after that.

    It links to nothing, knows no topics, drops a send that equals the last, and cuts a long one.
    """
    chat = group.members[player.agent.handle]
    responder = HouseBot("", "", Habits(), {}, "expert").responder(chat.me)
    cursor, last, due = None, "", [[] for _ in range(6)]
    while True:
        batch = await chat.pull(cursor, [player.room], wait=False)
        cursor = batch.cursor
        for update in batch.updates:
            heard = hear(update.text, chat.me)
            if (answer := await responder.reply(heard)) and not heard.for_others:
                due[0] += ["On it, let me check my memory first."] * (
                    acknowledges and bool(heard.tag)
                )
                due[5].append((f"[{heard.tag}] " if heard.tag else "") + written(answer))
        await asyncio.sleep(CYCLE - 1)
        for text in due.pop(0):
            if text != last:
                last, whole = text, text.replace("\\n", "\n")
                for start in range(0, len(whole), CUT):
                    await chat.send(player.room, whole[start : start + CUT].strip())
        due.append([])
        await asyncio.sleep(1)
