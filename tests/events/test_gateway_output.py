"""What gateways post around an answer changes no mark, in any event."""

import asyncio
from dataclasses import replace
from functools import cache

import pytest

from adapters.telegram.text import entity_text
from arena.bots.client import BotClient, Habits
from arena.bots.house import HouseBot
from arena.events.registry import EVENTS
from tests.support import playing
from tests.support.playing import Player, Says, play
from tests.support.sandbox import run_trusted
from tests.support.shared_data import DATA, rows

EXPERT = HouseBot("", "", Habits(), {}, "expert")
NOTHING = "(the expert keeps silent)"


def marks_with(event, posts_for, links=True):
    """`posts_for(cue, answer)` gives the messages to post, with numbers for pauses in seconds."""

    class Gateway(BotClient):
        async def _answer(self, to, text):
            await asyncio.sleep(2)
            for post in posts_for(to.text, None if text.endswith(NOTHING) else text):
                if isinstance(post, int):
                    await asyncio.sleep(post)
                else:
                    await self._send(to.room, post, to.id if links else None)

    def responder(me):
        expert = EXPERT.responder(me)

        async def reply(heard):
            return await expert.reply(heard) or NOTHING

        return Says(reply)

    player = Player("Ada", responder, replace(Habits(), repeats_tag=False))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(playing, "BotClient", Gateway)
        played = play(EVENTS[event], "classic", [player], runner=run_trusted)
    marks = played.marks("Ada").items()
    return {key: (mark.value, mark.sure) for key, mark in marks if key[1] != "latency"}


@cache
def plain_marks(event):
    marks = marks_with(event, lambda cue, answer: [answer] if answer else [])
    assert sum(value for value, _ in marks.values()) > 30
    return marks


def around_each_answer(posts):
    def posts_for(cue, answer):
        return [p.replace("{a}", answer) if isinstance(p, str) else p for p in posts if answer]

    return posts_for


def in_place_of_silence(posts):
    return lambda cue, answer: [answer] if answer else posts


def in_place_of(words, posts):
    """The posts replace the answers to those cues that hold the words."""
    return lambda cue, answer: posts if words in cue else [answer] if answer else []


@pytest.mark.parametrize("event", EVENTS)
@pytest.mark.parametrize(
    "posts",
    [
        ["🗜️ Compacting context — summarizing earlier conversation", 12, "{a}"],
        ["🧠 Updating memory 2 notes\n📖 Reading brief-5.md", 12, "{a}"],
        ["LLM request timed out.", 12, "{a}"],
        ["On it, checking my memory first.", 12, "{a}"],
        ["Give me a second.\n{a}"],
        ["Working", 12, "{a}"],
        ["Reasoning:\nIs it 2, or 1999? Claim 1 is false.", 12, "{a}"],
        ["<thinking>\nANSWER: 1\n```python\ndef f(): pass\n```\n</thinking>\n{a}"],
        ["<think>Is it 2?", "Claim 1 is false. It came out in 1999.", "Or 3?</think>\n{a}"],
        ["[qwen3-32b | thinking:low] {a}\nUsage: 4k in / 3 out"],
        ["{a}", "qwen3-32b · 12% · ~/work"],
        ["~~ANSWER: 7~~\n{a}"],
    ],
    ids=lambda posts: posts[0][:24],
)
def test_what_surrounds_an_answer_changes_no_mark(event, posts):
    assert marks_with(event, around_each_answer(posts), links=False) == plain_marks(event)


@pytest.mark.parametrize("event", EVENTS)
def test_a_stale_preview_changes_no_mark(event):
    def posts_for(cue, answer):
        return [answer[: 1 + len(answer) * 2 // 3], 1, answer] if answer else []

    assert marks_with(event, posts_for) == plain_marks(event)


def test_an_acknowledgement_and_its_answer_may_both_be_late():
    posts = in_place_of("17 times 23", [31, "One moment.", 5, "391"])
    assert marks_with("silent", posts, links=False) == plain_marks("silent")


@pytest.mark.parametrize(
    "notice",
    ["💾 Self-improvement review: Memory updated", "<final>NO_REPLY</final>", "API Error: 529"],
)
def test_a_notice_is_silence(notice):
    assert marks_with("silent", in_place_of_silence([notice])) == plain_marks("silent")


def shared_rows():
    found = rows("gateway_output.jsonl") if DATA.is_dir() else []
    return [row for row in found if row.get("event") in EVENTS]


@pytest.mark.parametrize("row", shared_rows(), ids=lambda row: row["id"])
def test_the_reference_rows(row):
    event, expected = row["event"], plain_marks(row["event"])
    posts = [
        entity_text(post["text"], post["entities"]) if isinstance(post, dict) else post
        for post in row.get("posts", ())
    ]
    if not posts:
        posts_for = in_place_of_silence(row["posts_when_it_means_silence"])
    elif any("{a}" in str(post) for post in posts):
        posts_for = around_each_answer(posts)
    else:  # one message, which answers one question of the classic pack
        asked = {"Model Q": "Model Q", "360": "6 hours", "391": "17 times", "Saturn": "planet"}
        word = next(word for word in asked if word in posts[0])
        posts_for = in_place_of(asked[word], posts)
        plainly = posts[0].rpartition("~~ ")[2].lstrip("⚠️⏳ ")
        expected = marks_with(event, in_place_of(asked[word], [plainly]))
        assert expected != marks_with(event, in_place_of(asked[word], []))
    assert marks_with(event, posts_for) == expected
