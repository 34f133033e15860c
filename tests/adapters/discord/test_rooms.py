import pytest

from adapters.chat import Membership, RefusedError
from adapters.local.discord.model import Intent, Right


@pytest.fixture
def own_room(stage):
    thread = stage.local.add_private_thread(stage.room, "Logic's room")
    stage.local.join(thread, stage.referee)
    stage.local.join(thread, stage.agent)
    return thread


async def test_a_private_thread_is_a_room_that_rivals_do_not_hear(stage, own_room):
    rival = stage.local.add_bot("@rival_bot", "Rival")
    stage.local.join(stage.room, rival)
    referee = await stage.client(stage.referee, stage.room, own_room)
    agent, outsider = await stage.client(stage.agent, own_room), await stage.client(rival)
    assert (await referee.chat.room(own_room)).problems == ()
    await referee.chat.close()
    await agent.send("mine")
    await stage.restart(referee, stage.referee)
    [heard] = await referee.catch_up()
    assert (heard.room, heard.thread, heard.text) == (own_room, None, "mine")
    assert await outsider.catch_up() == []
    with pytest.raises(RefusedError, match="private thread"):
        await outsider.chat.room(own_room)


@pytest.mark.parametrize("who", ["agent", "referee"])
async def test_leaving_a_private_thread_is_reported_for_that_room(stage, own_room, who):
    referee = await stage.client(stage.referee, stage.room, own_room)
    account = getattr(stage, who)
    for change, present in ((stage.local.leave, False), (stage.local.join, True)):
        change(own_room, account)
        [update] = await referee.hear(Membership)
        assert (update.room, update.member, update.present) == (own_room, account.author, present)


async def test_lost_and_regained_rights_are_reported(stage, referee):
    stage.local.deny(stage.room, stage.referee, Right.SEND_MESSAGES)
    [lost] = await referee.hear(Membership)
    with pytest.raises(RefusedError, match="Send Messages"):
        await referee.send("cue")
    stage.local.join(stage.room, stage.referee, admin=True)
    [regained] = await referee.hear(Membership)
    assert (lost.present, regained.present, regained.admin) == (False, True, True)


async def test_rights_lost_during_downtime_are_reported(stage, referee):
    await referee.chat.close()
    stage.local.leave(stage.room, stage.referee)
    await stage.restart(referee, stage.referee)
    [update] = await referee.catch_up()
    assert (update.member, update.present) == (stage.referee.author, False)


async def test_being_added_to_a_server_names_a_room(stage, referee):
    other = stage.local.add_room("Other")
    stage.local.join(other, stage.referee)
    assert (await referee.chat.room(other)).title == "Other"
    [update] = await referee.hear(Membership)
    assert (update.room, update.member, update.present) == (other, stage.referee.author, True)


async def test_each_missing_permission_is_named(stage, referee):
    stage.local.deny(stage.room, stage.referee, Right.READ_MESSAGE_HISTORY | Right.ATTACH_FILES)
    history, files = (await referee.chat.room(stage.room)).problems
    assert "Read Message History in #Arena" in history
    assert "Attach Files in #Arena" in files


async def test_a_room_may_be_given_as_its_link_or_mention(stage, referee):
    for pasted in (f"<#{stage.room}>", f" https://discord.com/channels/1/{stage.room}\n"):
        assert (await referee.chat.room(pasted)).id == stage.room
    with pytest.raises(RefusedError, match="Copy Channel ID"):
        await referee.chat.room("4242")


async def test_message_content_is_required_and_the_members_intent_is_not(stage):
    stage.local.switch_off(stage.referee, Intent.MEMBERS)
    referee = await stage.client(stage.referee)
    assert await referee.chat.find("@logic_bot", stage.room) == stage.agent.author
    stage.local.switch_off(stage.referee, Intent.MESSAGE_CONTENT)
    with pytest.raises(RefusedError, match="switch on Message Content Intent"):
        await stage.chat(stage.referee.token).open()
