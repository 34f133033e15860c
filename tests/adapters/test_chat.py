"""What every adapter promises, tried over real sockets on each platform."""

import asyncio
import logging

import pytest

from adapters.chat import (
    MAX_ATTACHMENT_BYTES,
    Attachment,
    ChatError,
    Command,
    Edit,
    InDoubtError,
    Membership,
    Message,
    RefusedError,
    UnavailableError,
)
from adapters.handles import parse_handle
from tests.support.platforms import PLATFORMS, staged

MISHAPS = ["rate_limit", "server_error", "drop_before", "drop_after", "repeat", "late"]


@pytest.fixture(params=PLATFORMS)
async def stage(request):
    async with staged(request.param) as made:
        yield made


@pytest.fixture
async def referee(stage):
    return await stage.client(stage.referee)


@pytest.fixture
async def agent(stage):
    return await stage.client(stage.agent)


async def test_a_bot_knows_itself_and_its_room(stage):
    chat = stage.chat(stage.referee.token)
    assert await chat.open() == stage.referee.author
    assert chat.platform == stage.platform
    info = await chat.room(stage.room)
    assert (info.id, info.title, info.problems) == (stage.room, "Arena", ())


async def test_bots_converse_with_mentions_and_links_and_never_hear_themselves(
    stage, referee, agent
):
    text = "@logic_bot [K7] Is f1*f2 the same as `<a --> b>`? 🦀"
    cue = await referee.send(text, mentions=[stage.agent.author])
    [heard] = await agent.hear()
    assert (heard.id, heard.room, heard.text) == (cue, stage.room, text)
    assert heard.author == stage.referee.author

    answer = "@referee_bot no:\n```python\nprint(1)\n```"
    await agent.send(answer, mentions=[stage.referee.author], reply_to=cue)
    [heard] = await referee.catch_up()
    assert (heard.text, heard.reply_to, heard.thread) == (answer, cue, None)
    assert stage.texts() == [text, answer]


async def test_a_link_to_a_message_that_is_gone_does_not_stop_a_send(stage, referee):
    await referee.send("still posted", reply_to="987654")
    assert stage.texts() == ["still posted"]


async def test_edits_follow_their_message_each_under_a_key_of_its_own(referee, agent, stage):
    sent = await agent.send("0. ▉")
    await referee.hear()
    for text in ("0.7 ▉", "0.729"):
        await agent.chat.edit(stage.room, sent, text)
        [edit] = await referee.hear(Edit)
        assert (edit.id, edit.text) == (sent, text)


async def test_the_longest_message_fits_with_its_mentions(stage, referee):
    start = "@logic_bot " * 10
    text = start + "🦀" * ((referee.chat.limits.max_chars - len(start)) // 2)
    await referee.send(text, mentions=[stage.agent.author])
    assert stage.texts() == [text]
    with pytest.raises(RefusedError, match="long"):
        await referee.send("x" * 5000)


async def test_files_come_with_their_text_if_they_have_any(stage, referee, agent):
    files = {
        "a.py": (b"\xef\xbb\xbfprint('\xc3\xa9')", "print('é')"),
        "b.png": (b"\x89PNG\x00\xff", None),
        "c.txt": (b"x" * (MAX_ATTACHMENT_BYTES + 1), None),
    }
    for name, (content, text) in files.items():
        await agent.chat.send_file(stage.room, name, content, nonce=name)
        [heard] = await referee.hear()
        assert heard.attachments == (Attachment(name, len(content), text),)
        assert stage.local.history(stage.room)[-1].file == (name, content)


async def test_only_a_cursor_confirms(stage, referee):
    stage.say("one")
    first = await referee.chat.pull(referee.cursor, referee.rooms, wait=False)
    again = await referee.chat.pull(referee.cursor, referee.rooms, wait=False)
    assert [update.text for update in first.updates] == ["one"]
    assert again.updates == first.updates
    assert (await referee.chat.pull(first.cursor, referee.rooms, wait=False)).updates == ()


async def test_a_restart_brings_what_was_not_stored_under_the_same_keys(stage, referee):
    stage.say("stored")
    await referee.hear()
    stage.say("pulled")
    lost = await referee.chat.pull(referee.cursor, referee.rooms, wait=False)
    await referee.chat.close()
    stage.say("missed")
    await stage.restart(referee, stage.referee)
    news = await referee.catch_up()
    assert [update.text for update in news] == ["pulled", "missed"]
    assert news[:1] == list(lost.updates)


async def test_an_edit_during_downtime_arrives_though_its_message_was_heard(stage, referee, agent):
    sent = await agent.send("draft")
    await referee.hear()
    await referee.chat.close()
    await agent.chat.edit(stage.room, sent, "better")
    await agent.chat.edit(stage.room, sent, "final")
    await stage.restart(referee, stage.referee)
    last = (await referee.catch_up())[-1]
    assert (type(last), last.id, last.text) == (Edit, sent, "final")


async def test_a_cancelled_pull_loses_nothing(stage, referee):
    for n in range(8):
        pulling = asyncio.create_task(referee.pull(wait=True))
        stage.say(str(n))
        for _ in range(3 * n):
            await asyncio.sleep(0)
        pulling.cancel()
        await asyncio.wait([pulling])
    await referee.catch_up()
    assert [u.text for u in referee.log.values() if type(u) is Message] == list("01234567")


async def test_every_message_is_heard_under_one_key_amid_mishaps(stage, referee, monkeypatch):
    monkeypatch.setattr("adapters.discord.connection._RETRY_PAUSES", (0, 0, 0))
    stage.local.faults(stage.referee).chances.update(dict.fromkeys(MISHAPS, 0.15))
    said = []
    for round_number in range(10):
        said += [stage.say(f"{round_number}.{n}") for n in range(3)]
        await referee.hear(number=3)
    assert sorted(u.id for u in referee.log.values() if type(u) is Message) == sorted(said)


@pytest.mark.parametrize(("fault", "copies"), [("drop_before", 0), ("drop_after", 1)])
async def test_a_dropped_send_is_in_doubt(stage, referee, fault, copies):
    stage.local.faults(stage.referee).next.append(fault)
    with pytest.raises(InDoubtError):
        await referee.send("cue")
    assert stage.texts() == ["cue"] * copies


@pytest.mark.parametrize("fault", ["rate_limit", "server_error"])
async def test_a_send_that_was_turned_away_lands_once_when_repeated(stage, referee, fault):
    faults = stage.local.faults(stage.referee)
    faults.next.append(fault)
    await referee.insist("cue")
    assert (stage.texts(), faults.next) == (["cue"], [])


async def test_handles_are_found_as_people_paste_them(stage, referee):
    for handle in ("@logic_bot", "@Logic_Bot"):
        assert await referee.chat.find(handle, stage.room) == stage.agent.author
    assert await referee.chat.find("@logic_b", stage.room) is None
    link = referee.chat.invite_link(stage.agent.author)
    assert link.startswith("https://")
    assert "logic_bot" in link or stage.agent.author.id in link


@pytest.mark.parametrize("admin", [True, False])
async def test_a_command_says_who_gave_it_and_is_answered(stage, referee, admin):
    person = stage.local.add_person("@pat", "Pat")
    stage.local.join(stage.room, person, admin=admin)
    await referee.chat.offer_commands({"invite": "Add an agent"}, stage.room)
    asking = asyncio.create_task(
        stage.local.command(stage.room, person, stage.referee, "invite @logic_bot")
    )
    [command] = await referee.hear(Command)
    assert (command.name, command.room) == ("invite", stage.room)
    assert await referee.chat.find(parse_handle(command.argument), stage.room) == stage.agent.author
    assert (command.author, await referee.chat.by_admin(command)) == (person.author, admin)
    await referee.chat.answer(command, "Invited.")
    assert await asking == "Invited."


async def test_what_a_bot_writes_is_never_a_command(stage, referee, agent):
    stage.local.join(stage.room, stage.agent, admin=True)
    await referee.chat.offer_commands({"abort": "Stop"}, stage.room)
    await agent.send("/abort@referee_bot")
    news = await referee.catch_up()
    assert [type(update) for update in news if type(update) is not Membership] == [Message]


async def test_an_agent_that_leaves_and_returns_is_reported(stage, referee):
    for change, present in ((stage.local.leave, False), (stage.local.join, True)):
        change(stage.room, stage.agent)
        [update] = await referee.hear(Membership)
        assert (update.member, update.present) == (stage.agent.author, present)
        assert update.room == stage.room


async def test_a_referee_that_is_removed_is_told_and_refused(stage, referee):
    stage.local.leave(stage.room, stage.referee)
    [update] = await referee.hear(Membership)
    assert (update.member, update.present) == (stage.referee.author, False)
    with pytest.raises(RefusedError, match=r"(?i)add"):
        await referee.send("anyone?")


@pytest.mark.parametrize("token", ["123456:wrong-secret", "123456:wrong\nsecret", ""])
async def test_a_wrong_token_is_refused_without_being_shown(stage, token):
    chat = stage.chat(token)
    with pytest.raises(RefusedError, match="token") as refusal:
        await chat.open()
    assert "secret" not in str(refusal.value)
    await chat.close()


@pytest.mark.parametrize("room", ["4242", "not a room", ""])
async def test_a_missing_room_is_refused(referee, room):
    with pytest.raises(RefusedError):
        await referee.chat.room(room)
    with pytest.raises(RefusedError):
        await referee.chat.send(room, "hello", nonce="n")


async def test_an_outage_is_reported_and_outlived(stage, referee, monkeypatch):
    monkeypatch.setattr("adapters.discord.inbox._RECONNECT_TIMEOUT", 0.02)
    port = int(stage.local.url.rpartition(":")[2])
    await stage.local.stop()
    with pytest.raises(UnavailableError):
        await referee.pull(wait=False)
    with pytest.raises((UnavailableError, InDoubtError)):
        await referee.send("lost")
    stage.say("meanwhile")
    await stage.local.start(port)
    assert [message.text for message in await referee.hear()] == ["meanwhile"]


async def test_a_chat_that_is_not_open_fails_plainly_and_closes_safely(stage):
    chat = stage.chat(stage.referee.token)
    await chat.close()
    with pytest.raises(ChatError):
        await chat.pull(None, [stage.room], wait=False)


async def test_no_log_holds_the_token_and_nothing_is_printed(stage, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    client = await stage.client(stage.referee)
    stage.local.faults(stage.referee).next.extend(["rate_limit", "drop_after"])
    await client.insist("cue")
    await client.chat.close()
    assert stage.referee.token not in caplog.text
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
    assert capfd.readouterr() == ("", "")
