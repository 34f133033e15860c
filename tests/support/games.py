"""Whole tournaments in virtual time, run by the organiser's own code on real SQLite."""

import tempfile
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from arena import sandbox
from arena.bots.house import HOUSE
from arena.log.entries import Plan
from arena.log.store import open_store
from arena.organiser.opening import open_tournament
from arena.organiser.tournament import Tournament
from arena.organiser.venue import Venue
from arena.referee.together import beside
from tests.support.memory import MemoryGroup
from tests.support.playing import MAIN, Player, bodies
from tests.support.virtual_time import (
    StillStore,
    VirtualTimer,
    run_virtual,
    standing_still,
    still,
)

HOUSE_PLAYERS = [Player(bot.name, bot.mind, bot.habits) for bot in HOUSE]


@asynccontextmanager
async def virtual_venue(path, group=None):
    chat = (group or MemoryGroup()).join("@referee_bot", "Referee")
    opening = open_store(path)
    store = await still(opening.__aenter__)()
    try:
        yield Venue(chat, chat.me, MAIN, StillStore(store), VirtualTimer(), "test", still(_run))
    finally:
        with standing_still():
            await opening.__aexit__(None, None, None)


async def _run(code, job):
    sandbox.build(lambda _: None)
    return await sandbox.run(code, job)


async def hold(venue, players, plan, *others, purpose="tournament"):
    """Play to the end, with the players' bots and any other coroutines beside it."""
    bots = bodies(venue.chat.group, players)
    number = await open_tournament(venue, plan, [player.agent for player in players], purpose)
    tournament = await Tournament.load(venue, number)
    await beside(tournament.play(), *bots, *others)
    return tournament


def played(players, meddle=None, path=None, **plan):
    """The finished Tournament and its group. `meddle(group)` runs beside play."""

    async def run(database):
        group = MemoryGroup()
        async with virtual_venue(database, group) as venue:
            others = [meddle(group)] if meddle else []
            return await hold(venue, players, Plan(**{"seed": "7", **plan}), *others), group

    with tempfile.TemporaryDirectory() as folder:
        return run_virtual(run(path or Path(folder) / "arena.db"))


@cache
def finished_log(pack="classic"):
    """The entries of a whole tournament of the house bots. Copy it before changing it."""
    return played(HOUSE_PLAYERS, pack=pack)[0].journal.entries
