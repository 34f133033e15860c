"""An agent is its account's id, and invitations that come at once take turns."""

import asyncio

import pytest

from adapters.chat import Command
from arena.errors import ArenaError
from arena.log.store import open_store
from arena.organiser.roster import RosterLog, enrol, invitation
from arena.organiser.typed_input import parse_invitation
from tests.support.platforms import staged


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "arena.db") as opened:
        yield opened


async def roster_of(store):
    return [
        (agent.id, agent.handle, agent.name) for agent in (await RosterLog.load(store)).agents()
    ]


async def test_two_bots_of_one_name_are_two_agents(store):
    async with staged("discord") as stage:
        chat = (await stage.client(stage.referee)).chat
        first, second = (stage.local.add_bot("@hermes", "Hermes").author for _ in range(2))
        for bot in (first, second, first, second):
            wanted = invitation({"handle": f"<@{bot.id}>"})
            await enrol(store, [wanted], chat, stage.referee.author, stage.room)
    assert await roster_of(store) == [
        (first.id, "@hermes", "Hermes"),
        (second.id, f"@{second.id}", "Hermes 2"),
    ]


async def test_a_mention_invites_a_bot_whose_name_has_a_space(store):
    async with staged("discord") as stage:
        referee = await stage.client(stage.referee)
        bot = stage.local.add_bot("Hermes Agent", "Hermes Agent").author
        await referee.chat.offer_commands({"invite": "Add an agent"}, stage.room)
        line = f"invite <@{bot.id}>"
        asking = stage.local.command(stage.room, stage.organiser, stage.referee, line)
        answer = asyncio.create_task(asking)
        (command,) = await referee.hear(Command)
        await enrol(store, [parse_invitation(command.argument)], referee.chat, None, stage.room)
        answer.cancel()
    assert await roster_of(store) == [(bot.id, "@hermes agent", "Hermes Agent")]


async def test_two_invitations_at_once_cannot_share_a_name(store):
    async def invite(handle):
        async with open_store(store.path) as own:
            await enrol(own, [invitation({"handle": handle, "name": "Ada"})], None, None, "")

    outcomes = await asyncio.gather(invite("a_bot"), invite("b_bot"), return_exceptions=True)
    (refusal,) = filter(None, outcomes)
    assert isinstance(refusal, ArenaError)
    assert "both called Ada" in str(refusal)
    assert len(await roster_of(store)) == 1
