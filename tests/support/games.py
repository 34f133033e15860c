"""Whole tournaments in virtual time, run by the organiser's own code."""

from contextlib import asynccontextmanager, nullcontext
from functools import cache

from adapters.memory import MemoryGroup
from arena.bots.house import HOUSE
from arena.log.entries import Plan
from arena.organiser.commands import command_queue
from arena.organiser.connection import Connection
from arena.organiser.opening import open_tournament
from arena.organiser.tournament import Tournament
from arena.referee.clock import Timer
from arena.referee.together import with_background
from arena.simulation import instant_store, run_virtual
from tests.support.memory import MemoryStore
from tests.support.playing import MAIN, Player, bot_clients
from tests.support.sandbox import run_trusted

HOUSE_PLAYERS = [Player(bot.name, bot.responder, bot.habits) for bot in HOUSE]


@asynccontextmanager
async def virtual_connection(path, group=None):
    """With no path the log is kept in memory, which is several times quicker."""
    chat = (group or MemoryGroup()).join("@referee_bot", "Referee")
    async with instant_store(path) if path else nullcontext(MemoryStore()) as store:
        yield Connection(
            chat=chat, me=chat.me, room=MAIN, store=store, timer=Timer(), source="test",
            runner=run_trusted, commands=command_queue(),
        )  # fmt: skip


async def hold(connection, players, plan, *others, purpose="tournament"):
    """Play to the end, with the players' bots and any other coroutines beside it."""
    number = await open_tournament(connection, plan, [player.agent for player in players], purpose)
    tournament = await Tournament.load(connection, number)
    await with_background(tournament.play(), *bot_clients(connection.chat.group, players), *others)
    return tournament


def played(players, meddle=None, path=None, **plan):
    """The finished Tournament and its group. `meddle(group)` runs beside play."""

    async def run():
        group = MemoryGroup()
        async with virtual_connection(path, group) as connection:
            others = [meddle(group)] if meddle else []
            return await hold(connection, players, Plan(**{"seed": "7", **plan}), *others), group

    return run_virtual(run())


def finished_log(pack="classic"):
    """The entries of a whole tournament of the house bots. Copy it before changing it."""
    return _finished_log(pack)


@cache
def _finished_log(pack):
    return played(HOUSE_PLAYERS, pack=pack)[0].journal.entries
