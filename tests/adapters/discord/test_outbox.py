from datetime import UTC, datetime, timedelta

import pytest

from adapters.chat import InDoubtError, RefusedError
from adapters.discord import MAX_FILE_BYTES
from adapters.local.discord.model import Right


async def send_in_doubt(stage, referee, fault, text, **options):
    since = datetime.now(UTC)
    stage.local.faults(stage.referee).next.append(fault)
    with pytest.raises(InDoubtError):
        await referee.send(text, nonce="cue", **options)
    return since


async def test_a_nonce_makes_one_copy_in_each_room(stage, referee):
    other = stage.local.add_room("Other")
    stage.local.join(other, stage.referee)
    ids = [await referee.send("cue", room, nonce="same") for room in (stage.room, other) * 2]
    assert ids[:2] == ids[2:]
    assert stage.texts() == stage.texts(other) == ["cue"]


@pytest.mark.parametrize("fault", ["drop_before", "drop_after", "server_error"])
async def test_a_send_in_doubt_lands_once_after_its_nonce_has_expired(stage, referee, fault):
    text, mentions = "@logic_bot [K7] Well?\n", [stage.agent.author]
    since = await send_in_doubt(stage, referee, fault, text, mentions=mentions)
    for n in range(30):
        stage.say(text if n else "chatter")
    stage.local.expire_nonces()
    await stage.restart(referee, stage.referee)
    sent = await referee.send(text, nonce="cue", mentions=mentions, in_doubt_since=since)
    own = [post for post in stage.local.history(stage.room) if post.author == stage.referee.author]
    assert [post.id for post in own] == [sent]


async def test_an_earlier_message_with_the_same_text_is_not_taken_for_the_copy(stage, referee):
    await referee.send("ok")
    since = await send_in_doubt(stage, referee, "drop_before", "ok")
    await referee.send("ok", nonce="cue", in_doubt_since=since - timedelta(seconds=1))
    assert stage.texts() == ["ok", "ok"]


async def test_doubt_that_cannot_be_settled_posts_nothing(stage, referee):
    since = await send_in_doubt(stage, referee, "drop_after", "cue") - timedelta(minutes=10)
    stage.local.expire_nonces()
    stage.local.deny(stage.room, stage.referee, Right.READ_MESSAGE_HISTORY)
    with pytest.raises(RefusedError, match="Read Message History"):
        await referee.send("cue", nonce="cue", in_doubt_since=since)
    assert stage.texts() == ["cue"]


async def test_only_the_addressee_is_notified(stage, referee, channel):
    olga = stage.organiser.author.id
    text = f"@Logic_Bot, not @logic_bot2, `@logic_bot`, @olga, <@{olga}> or @everyone"
    sent = await referee.send(text, mentions=[stage.agent.author], reply_to=stage.say("hi"))
    message = await channel.fetch_message(int(sent))
    assert message.content == text.replace("@Logic_Bot", f"<@{stage.agent.author.id}>")
    assert [user.name for user in message.mentions] == ["logic_bot"]


async def test_a_file_over_the_limit_is_refused_before_it_is_sent(stage, referee):
    with pytest.raises(RefusedError, match="10 MiB"):
        await referee.chat.send_file(stage.room, "log", bytes(MAX_FILE_BYTES + 1), nonce="n")
