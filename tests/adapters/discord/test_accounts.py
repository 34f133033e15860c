import pytest

from adapters.chat import RefusedError


async def test_an_account_is_found_in_every_form(stage, referee, channel):
    agent = stage.agent.author
    forms = ["LOGIC_BOT", "@logic", str(channel.guild.me)]
    forms += [agent.id, f"@{agent.id}", f"<@{agent.id}>", f"<@!{agent.id}>"]
    assert {await referee.chat.find(form, stage.room) for form in forms} == {agent}
    unknown = ["@nobody", "100000000000000000", "logic_bot#0000", "?"]
    assert {await referee.chat.find(form, stage.room) for form in unknown} == {None}


async def test_a_bot_outside_the_server_is_found_by_its_id_alone(stage, referee):
    outsider = stage.local.add_bot("Max Botnick", "Max").author
    assert await referee.chat.find("@max botnick", stage.room) is None
    assert await referee.chat.find(outsider.id, stage.room) == outsider
    link = referee.chat.invite_link(outsider)
    assert f"client_id={outsider.id}" in link
    assert "permissions=377957239808" in link


async def test_two_bots_of_one_name_must_be_told_apart_by_id(stage, referee):
    twin = stage.local.add_bot("@logic_bot", "Twin")
    stage.local.join(stage.room, twin)
    with pytest.raises(RefusedError, match=f"{stage.agent.author.id}.*{twin.author.id}"):
        await referee.chat.find("@logic_bot", stage.room)
