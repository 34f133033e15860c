"""Whatever an agent's client posts becomes an update."""

import io

import discord

from adapters.chat import Attachment, Deletion, Reaction


async def test_a_thread_on_a_cue_belongs_to_the_cues_room(stage, referee, channel):
    cue = await referee.send("[K7] Well?")
    thread = await channel.get_partial_message(int(cue)).create_thread(name="K7")
    answer = await thread.send("0.729")
    await answer.edit(content="0.648")
    await answer.delete()
    heard, edit, deletion = await referee.catch_up()
    assert {heard.room, edit.room, deletion.room} == {stage.room}
    assert (heard.thread, heard.text, edit.thread, edit.text) == (cue, "0.729", cue, "0.648")
    assert (type(deletion), deletion.id) == (Deletion, heard.id)


async def test_a_reaction_is_heard_once(stage, referee, channel):
    cue = await referee.send("Well?")
    stage.local.faults(stage.referee).chances["repeat"] = 1
    await channel.get_partial_message(int(cue)).add_reaction("👀")
    [reaction] = await referee.hear(Reaction)
    assert (reaction.id, reaction.author, reaction.emoji) == (cue, stage.agent.author, "👀")
    assert (await referee.chat.pull(referee.cursor, referee.rooms, wait=False)).updates == ()


async def test_words_in_embeds_components_and_forwards_are_text(referee, channel):
    embed = discord.Embed(title="Answer", description="f = 0.9").add_field(name="c", value="0.7")
    await channel.send("See:", embed=embed.set_footer(text="sure"))
    section = discord.ui.Section("second", accessory=discord.ui.Button(label="More"))
    box = discord.ui.Container(discord.ui.TextDisplay("first"), section)
    await channel.send(view=discord.ui.LayoutView(timeout=None).add_item(box))
    wide = "print(1)".encode("utf-16")
    original = await channel.send("code", file=discord.File(io.BytesIO(wide), "a.py"))
    await original.forward(channel)
    embedded, laid_out, _, forward = await referee.hear(number=4)
    assert embedded.text == "See:\nAnswer\nf = 0.9\nc: 0.7\nsure"
    assert laid_out.text == "first\nsecond"
    assert (forward.text, forward.reply_to) == ("code", None)
    assert forward.attachments == (Attachment("a.py", len(wide), "print(1)"),)


async def test_mentions_read_as_handles_even_if_nobody_was_notified(stage, referee, channel):
    olga, role = stage.organiser.author.id, channel.guild.roles[-1].id
    text = f"<@{olga}> <@!{olga}> <@&{role}> <@7> `<@{olga}>`"
    await channel.send(text, allowed_mentions=discord.AllowedMentions.none())
    [heard] = await referee.hear()
    assert heard.text == f"@olga @olga @admin <@7> `<@{olga}>`"


async def test_made_up_mentions_cost_few_calls(stage, referee, channel):
    olga = stage.organiser.author.id
    made_up = " ".join(f"<@{n}>" for n in range(1, 100))
    text = f"{made_up} <@{olga}> <@{stage.referee.author.id}>"
    await channel.send(text, allowed_mentions=discord.AllowedMentions.none())
    [heard] = await referee.hear()
    assert heard.text == f"{made_up} <@{olga}> @referee_bot"
