import pytest

from tests.support.telegram import telegram_group

ADDRESSED = ["/go@b_bot", "reply"]
EVERYTHING = ["plain", "@b_bot", "/go@c_bot", *ADDRESSED]


async def heard_by(group, listener, say):
    own = await group.post(listener, "mine")
    for text in EVERYTHING:
        await say(text, own["message_id"] if text == "reply" else None)
    return await group.texts(listener)


@pytest.mark.parametrize(
    ("sender_mode", "switches", "expected"),
    [
        (False, {}, EVERYTHING),
        (False, {"privacy": True, "admin": True}, EVERYTHING),
        (False, {"privacy": True}, ADDRESSED),
        (True, {"bot_to_bot": False, "admin": True}, ADDRESSED),
        (False, {"bot_to_bot": False, "admin": True}, []),
    ],
)
async def test_what_a_bot_hears_from_a_bot(group, sender_mode, switches, expected):
    sender = group.add_bot("@a_bot", bot_to_bot=sender_mode)

    async def say(text, parent):
        await group.post(sender, text, reply_to_message_id=parent)

    assert await heard_by(group, group.add_bot("@b_bot", **switches), say) == expected


@pytest.mark.parametrize(("privacy", "expected"), [(False, EVERYTHING), (True, ADDRESSED)])
async def test_what_a_bot_hears_from_a_person(group, privacy, expected):
    async def say(text, parent):
        group.server.say(group.room, group.owner, text, parent)

    listener = group.add_bot("@b_bot", bot_to_bot=False, privacy=privacy)
    assert await heard_by(group, listener, say) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["draft", "final", "rich"]),
        ({"deliver_edits": False}, ["draft", "rich"]),
        ({"deliver_rich": False}, ["draft", "final"]),
    ],
)
async def test_edits_and_rich_messages_follow_their_switches(settings, expected):
    async with telegram_group(**settings) as group:
        draft = (await group.post(group.agent, "draft"))["message_id"]
        await group.call(group.agent, "editMessageText", message_id=draft, text="final")
        await group.call(group.agent, "sendRichMessage", rich_message={"markdown": "rich"})
        await group.call(group.agent, "deleteMessage", message_id=draft)
        assert [update.text for update in await group.news()] == expected
        assert [post.text for post in group.server.history(group.room)] == ["rich"]


async def test_allowed_updates_are_sticky(group):
    await group.call(group.agent, "getUpdates", allowed_updates=["edited_message"])
    await group.call(group.agent, "getUpdates")
    cue = await group.chat.send(group.room, "first", nonce="n")
    await group.chat.edit(group.room, cue, "second")
    assert await group.texts(group.agent) == ["second"]
