import asyncio

import pytest

from adapters.chat import (
    MAX_ATTACHMENT_BYTES,
    Command,
    Membership,
    Message,
    RoomMovedError,
    UnavailableError,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/Invite@Referee_Bot  @a_bot\n@b_bot", ("invite", "@a_bot\n@b_bot")),
        ("/pause", ("pause", "")),
        ("/pause@agent_bot", None),
        ("say /pause", None),
        ("/usr/bin", None),
    ],
)
async def test_which_words_are_a_command(group, text, expected):
    group.server.say(group.room, group.owner, text)
    (update,) = await group.news()
    assert ((update.name, update.argument) if isinstance(update, Command) else None) == expected


async def test_an_anonymous_admin_commands_unless_it_could_be_a_bot(group):
    group.server.join(group.room, group.owner, anonymous=True)
    group.server.say(group.room, group.owner, "/abort")
    (command,) = await group.news()
    assert (command.author.is_bot, command.author.id) == (False, group.room)
    assert await group.chat.by_admin(command)
    group.server.join(group.room, group.agent, anonymous=True)
    await group.post(group.agent, "/abort")
    assert [await group.chat.by_admin(command) for command in await group.news()] == [False]


async def test_a_bot_that_is_an_admin_still_only_talks(group):
    group.server.join(group.room, group.agent, admin=True)
    await group.post(group.agent, "/abort@referee_bot")
    assert [type(update) for update in await group.news()] == [Message]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("\ufeffé = 1\r\n".encode(), "é = 1\r\n"),
        ("é = 1".encode("utf-16"), "é = 1"),
        (b"x" * MAX_ATTACHMENT_BYTES, "x" * MAX_ATTACHMENT_BYTES),
        (b"x" * (MAX_ATTACHMENT_BYTES + 1), None),
        (b"\x89PNG\0", None),
    ],
    ids=["bom", "utf-16", "at the limit", "over the limit", "binary"],
)
async def test_documents(group, content, text):
    agent = await group.connect(group.agent.token)
    await agent.send_file(group.room, "my café.py", content, nonce="n")
    ((file,),) = [message.attachments for message in await group.news()]
    assert (file.name, file.size, file.text) == ("my café.py", len(content), text)


async def test_a_failed_download_is_tried_again_but_not_for_ever(group, monkeypatch):
    agent = await group.connect(group.agent.token)
    await group.post(group.agent, "first")
    await agent.send_file(group.room, "a.py", b"x = 1", nonce="n")

    async def unreachable(url):
        raise UnavailableError("down")

    monkeypatch.setattr("adapters.telegram.api.Api.retrieve", staticmethod(unreachable))
    assert [message.text for message in await group.news()] == ["first"]
    for _ in range(6):
        with pytest.raises(UnavailableError):
            await group.news()
    assert (await group.news())[0].attachments[0].text is None


async def test_a_topic_is_a_thread_or_a_room_of_its_own(group):
    forum = group.server.add_room("Forum", forum=True)
    for account in (group.referee, group.owner):
        group.server.join(forum, account, admin=True)
    topic = group.server.add_topic(forum, group.owner, "Games")
    await group.news()
    group.server.say(topic, group.owner, "hello")
    (message,) = await group.news(forum)
    assert (f"{message.room}/{message.thread}", message.reply_to) == (topic, None)
    cue = await group.chat.send((await group.chat.room(topic)).id, "cue", nonce="n")
    group.server.say(forum, group.owner, "answer", reply_to=cue)
    (message,) = await group.news(topic)
    assert (message.room, message.thread, message.reply_to) == (topic, None, cue)


async def test_a_migration_is_heard_and_followed(group):
    new = group.server.migrate(group.room)
    assert [(update.room, update.to) for update in await group.news()] == [(group.room, new)]
    with pytest.raises(RoomMovedError) as moved:
        await group.chat.send(group.room, "hello", nonce="n")
    assert moved.value.to == (await group.chat.room(group.room)).id == new


async def test_each_change_of_membership_is_heard_once(group):
    group.server.leave(group.room, group.agent)
    group.server.join(group.room, group.agent)
    group.server.join(group.room, group.referee, admin=True)
    group.server.mute(group.room, group.referee)
    group.server.leave(group.room, group.referee)
    news = await group.news()
    assert {type(update) for update in news} == {Membership}
    assert [(update.member.handle, update.present, update.admin) for update in news] == [
        ("@agent_bot", False, False),
        ("@agent_bot", True, False),
        ("@referee_bot", True, False),
        ("@referee_bot", False, False),
    ]


async def test_a_reaction_is_heard_from_a_person_only(group):
    cue = await group.chat.send(group.room, "cue", nonce="n")
    assert (await group.call(group.agent, "setMessageReaction", message_id=cue))["ok"]
    group.server.react(group.room, group.owner, cue, "👍")
    assert [(u.id, u.author.handle, u.emoji) for u in await group.news()] == [(cue, "@olga", "👍")]


async def test_update_ids_that_restart_lose_nothing(group):
    group.server.restart_update_ids(group.referee, 5)
    for text in ("one", "two"):
        await group.post(group.agent, text)
        assert [message.text for message in await group.news()] == [text]


async def test_a_page_with_nothing_to_report_is_not_the_end(group):
    for _ in range(101):
        group.server.add_topic(group.room, group.owner, "Noise")
    await group.post(group.agent, "here")
    assert [message.text for message in await group.news()] == ["here"]


async def test_a_repeated_poll_is_held_but_catching_up_is_not(group):
    await group.news()
    for _ in range(3):
        assert await asyncio.wait_for(group.news(), 2.5) == []
    offset = int(group.cursor.split(":")[1])
    repeated = asyncio.create_task(group.call(group.referee, "getUpdates", offset=offset))
    assert not (await asyncio.wait([repeated], timeout=0.2))[0]
    group.server.say(group.room, group.owner, "news")
    assert (await repeated)["result"][0]["message"]["text"] == "news"


async def test_updates_that_another_poller_took_show_as_a_loss(group):
    group.server.say(group.room, group.owner, "taken")
    taken = (await group.call(group.referee, "getUpdates"))["result"][-1]
    await group.call(group.referee, "getUpdates", offset=taken["update_id"] + 1)
    group.server.say(group.room, group.owner, "next")
    batch = await group.chat.pull(group.cursor, [group.room], wait=False)
    assert ([update.text for update in batch.updates], batch.after_loss) == (["next"], True)


async def test_a_repeat_is_not_taken_for_a_loss(group):
    group.server.faults(group.referee).next = ["repeat"]
    for text in ("one", "two"):
        group.server.say(group.room, group.owner, text)
    await group.news()
    assert [update.text for update in await group.news()] == ["one"]
    group.server.say(group.room, group.owner, "three")
    assert not (await group.chat.pull(group.cursor, [group.room], wait=False)).after_loss


async def test_a_spectators_commands_cost_no_call(group, monkeypatch):
    monkeypatch.delattr("telegram.Bot.get_chat_member")
    for _ in range(40):
        group.server.say(group.room, group.owner, "/x  Paris")
    assert [command.text for command in await group.news()] == ["/x  Paris"] * 40


async def test_topic_1_is_the_general_topic(group):
    general = f"{group.room}/1"
    assert (await group.chat.room(general)).id == group.room
    await group.chat.send(general, "cue", nonce="n")
    group.server.say(group.room, group.owner, "answer")
    assert [(update.room, update.text) for update in await group.news(general)] == [
        (general, "answer")
    ]
