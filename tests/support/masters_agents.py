"""Agents for the Masters that differ from the reference agent in one habit."""

from arena.bots.masters import MastersResponder
from tests.support.playing import Player, Says


def altered(name, change, lacks=None, **options):
    """The reference agent, with `change(heard, reply)` between it and the room."""

    def responder(me):
        own = MastersResponder(me, lacks)

        async def reply(heard):
            return change(heard, await own.reply(heard))

        return Says(reply)

    return Player(name, responder, **options)
