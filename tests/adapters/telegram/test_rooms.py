import asyncio

import pytest


@pytest.mark.parametrize(
    ("switches", "fixes"),
    [
        ({"admin": True}, []),
        ({}, ["Administrators"]),
        ({"admin": True, "privacy": True}, ["/setprivacy"]),
        ({"privacy": True}, ["Administrators", "/setprivacy"]),
    ],
)
async def test_a_room_reports_what_the_bot_lacks(group, switches, fixes):
    chat = await group.connect(group.add_bot("@new_bot", **switches).token)
    problems = (await chat.room(group.room)).problems
    assert len(problems) == len(fixes)
    assert all(fix in problem for fix, problem in zip(fixes, problems, strict=True))


async def test_a_muted_bot_is_told_so(group):
    group.server.mute(group.room, group.referee)
    (problem,) = (await group.chat.room(group.room)).problems
    assert "no right to post" in problem


async def test_finding_accounts(group):
    outsider = group.server.add_bot("@Far_Bot", "Far").author
    owner = group.owner.author
    wanted = {"@far_bot": outsider, "@olga": owner, f"@{owner.id}": owner, "@no_bot": None}
    assert {handle: await group.chat.find(handle, group.room) for handle in wanted} == wanted


async def test_one_adapter_serves_a_hundred_rooms_while_it_polls(group):
    rooms = [group.server.add_room(f"Room {n}") for n in range(100)]
    for room in rooms:
        group.server.join(room, group.referee)
    while await group.news():
        pass
    poll = asyncio.create_task(group.news(*rooms, wait=True))
    await asyncio.gather(*(group.chat.send(room, f"cue {room}", nonce="n") for room in rooms))
    assert all(group.server.history(room)[0].text == f"cue {room}" for room in rooms)
    await group.post(group.agent, "done")
    assert [message.text for message in await poll] == ["done"]


async def test_a_bots_handle_need_not_end_in_bot(group):
    assert (await group.chat.find(group.add_bot("@gif").author.handle, group.room)).is_bot
