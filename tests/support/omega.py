"""A bot like a fresh OmegaClaw: it answers everything, rivals included, late and unprompted."""

import asyncio
import random

from arena.bots.body import Habits
from arena.bots.house import HouseBot
from tests.support.playing import Player

_MUSINGS = (
    "Fascinating! What does everyone else make of that?",
    "That reminds me of something I was pondering. Shall we dig deeper?",
    "I am always keen to hear more. Tell me what is on your mind!",
)


class OmegaMind:
    def __init__(self, me):
        self._skills = HouseBot(me.handle, me.name, Habits(), {}, "expert").mind(me)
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
