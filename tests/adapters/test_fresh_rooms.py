"""Making a topic or a thread, over real sockets."""

import pytest

from adapters.chat import RefusedError
from adapters.local.discord.model import Right
from tests.support.platforms import PLATFORMS, staged


def forum(stage):
    room = stage.local.add_room("Forum", forum=True)
    for account in (stage.referee, stage.agent):
        stage.local.join(room, account, admin=stage.platform == "telegram")
    return room


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_an_agent_hears_a_fresh_room_and_answers_there(platform):
    async with staged(platform) as stage:
        room = forum(stage)
        referee = await stage.client(stage.referee, room)
        agent = await stage.client(stage.agent, room)
        assert not (await referee.chat.room(room)).why_no_fresh_room
        made = await referee.chat.make_room(room, "Second sitting")
        assert made.parent == room != made.id
        referee.rooms.append(made.id)

        cue = await referee.send("Are you there?", made.id)
        (heard,) = await agent.hear()
        assert (heard.room, heard.topic) == (room, made.id)
        await agent.send("Here.", heard.topic, reply_to=heard.id)
        (reply,) = await referee.hear()
        assert (reply.room, reply.reply_to) == (made.id, cue)


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_a_fresh_room_beside_a_topic_is_made_in_its_group(platform):
    async with staged(platform) as stage:
        room = forum(stage)
        chat = (await stage.client(stage.referee, room)).chat
        first = await chat.make_room(room, "Ada's room")
        second = await chat.make_room(first.id, "Second sitting")
        assert second.parent == room
        assert second.id != first.id


async def test_discord_makes_no_room_twice_across_a_restart():
    async with staged("discord") as stage:
        referee = await stage.client(stage.referee)
        made = await referee.chat.make_room(stage.room, "Second sitting")
        await stage.restart(referee, stage.referee)
        assert await referee.chat.make_room(stage.room, "Second sitting") == made


async def test_a_private_thread_is_followed_by_a_private_one():
    async with staged("discord") as stage:
        own = stage.local.add_private_thread(stage.room, "Logic's room")
        stage.local.join(own, stage.referee)
        referee, agent = await stage.client(stage.referee, own), await stage.client(stage.agent)
        made = await referee.chat.make_room(own, "Second sitting")
        await referee.send("Nobody has been let in.", made.id)
        await referee.send("Welcome, @logic_bot", made.id, mentions=[stage.agent.author])
        (heard,) = await agent.hear()
        assert (heard.room, heard.text) == (made.id, "Welcome, @logic_bot")


@pytest.mark.parametrize("fix", ["Topics are off", "Manage Topics", "Create Public Threads"])
async def test_what_stands_in_the_way_is_named_beforehand(fix):
    async with staged("discord" if "Threads" in fix else "telegram") as stage:
        room = stage.room
        if fix == "Manage Topics":
            stage.local.deny_topics(room := forum(stage), stage.referee)
        elif stage.platform == "discord":
            stage.local.deny(room, stage.referee, Right.CREATE_PUBLIC_THREADS)
        chat = (await stage.client(stage.referee, room)).chat
        assert fix in (await chat.room(room)).why_no_fresh_room
        with pytest.raises(RefusedError):
            await chat.make_room(room, "Second sitting")


async def test_a_private_room_is_hidden_on_discord_and_refused_on_telegram():
    async with staged("discord") as stage:
        referee, agent = await stage.client(stage.referee), await stage.client(stage.agent)
        made = await referee.chat.make_room(stage.room, "Logic's room", private=True)
        await referee.send("Nobody has been let in.", made.id)
        await referee.send("Welcome, @logic_bot", made.id, mentions=[stage.agent.author])
        assert [heard.text for heard in await agent.hear()] == ["Welcome, @logic_bot"]
    async with staged("telegram") as stage:
        chat = (await stage.client(stage.referee)).chat
        with pytest.raises(RefusedError, match="hides nothing"):
            await chat.make_room(forum(stage), "Logic's room", private=True)
