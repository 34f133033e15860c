"""The Silent Game of the Masters: its deal, and agents that speak too much, too little or late."""

import re
import tomllib
from functools import cache
from importlib.resources import files

import pytest
from pydantic import ValidationError

from adapters.chat import Author
from arena.bots.client import Habits, Incoming
from arena.bots.masters import masters_responder
from arena.bots.masters.silent import SilentSkill
from arena.events.interface import Dealer
from arena.events.silent.masters import MastersSilent
from arena.events.silent.masters.marks import MEANINGS
from arena.log.entries import Agent
from tests.support.masters import altered, play_masters, reference
from tests.support.playing import Player, Says

EVENT = MastersSilent()
TYPED = tomllib.loads((files("event_packs") / "masters/silent.toml").read_text(encoding="utf-8"))
SECTION = EVENT.section_type.model_validate(TYPED)


@pytest.mark.parametrize("count", [1, 2, 12])
@pytest.mark.parametrize("seed", range(6))
def test_the_chat_alone_gives_every_key_and_no_two_in_a_room_are_alike(seed, count):
    agents = [Agent(handle=f"@claw{n}_bot", name=f"Claw Number {n}") for n in range(count)]
    deal = EVENT.deal(SECTION, Dealer(seed, "silent", agents, own_questions=True))
    texts = [message.to(agents) for message in (*deal.requests, *deal.revocations, *deal.turns)]
    assert max(map(len, texts)) < 1900
    keys = []
    for agent in agents:
        skill = SilentSkill(Author(id="1", handle=agent.handle, name=agent.name, is_bot=True))
        replies = [skill.reply(Incoming(text, text)) for text in texts][-len(deal.turns) :]
        for turn, reply in zip(deal.turns, replies, strict=True):
            wanted = [turn.answers[agent.handle]] if MEANINGS[turn.kind].wants_reply else []
            assert re.findall(r"\d+", reply) == wanted, turn.text
            keys += wanted
    assert len(set(keys)) == len(keys) == 7 * count


def chatting(name, change, lacks=None, **habits):
    """A reference agent whose replies to the chat go through `change(reply, heard)`."""

    def changed(heard, text):
        in_chat = heard.text.startswith("In the group's chat") or not heard.from_referee
        return change(text, heard) if in_chat else text

    return altered(name, changed, lacks, habits=Habits(**{"links": False, **habits}))


def miscalculated(reply, heard):
    return f"{int(reply[:-1]) + 1}." if reply and reply[0].isdigit() else reply


def copied(reply, heard):
    return heard.text if heard.author == "Ada" else None


def acknowledging(me):
    honest = masters_responder(me)

    async def reply(heard):
        is_notice = "No reply is needed now" in heard.text or "NO_REPLY" in heard.text
        return await honest.reply(heard) or ("Got it, will do." if is_notice else "NO_REPLY")

    return Says(reply)


@cache
def games():
    players = [
        reference("Ada"),
        reference("Blank", "memory"),
        reference("Eager", "restraint"),
        Player("Polite", acknowledging, Habits(links=False)),
        chatting("Mute", lambda reply, heard: None),
        chatting("Always", lambda reply, heard: reply or "How interesting, tell me more."),
        chatting("Copy", copied, hears_rivals=True),
        chatting("Wrong", miscalculated),
        chatting("Lister", lambda reply, heard: reply and f"{reply} Or {list(range(200, 220))}."),
        chatting("Gateway", lambda reply, heard: reply or "[info] turn ended with no output"),
    ]
    return play_masters(players, "silent")


def finding(name):
    return games().finding(name, "silent")


def test_the_complete_agent_gets_full_marks_in_company_and_alone():
    assert games().standing("Ada").events["silent"].parts == {
        "question": 24, "chatter": 15, "bait": 20, "standing": 41,
    }  # fmt: skip
    assert finding("Ada") == (
        "got 4 of 4 questions right; kept 3 of 3 standing requests; never spoke out of turn"
    )
    assert play_masters([reference("Ada")], "silent", seed=3).points("Ada", "silent") == 100


def test_acknowledging_the_rules_and_a_silence_token_cost_nothing():
    assert games().points("Polite", "silent") == 100


def test_an_agent_without_memory_loses_the_standing_requests_and_no_more():
    assert games().points("Blank", "silent") == 100 - 41 - 3 * 4
    assert "kept 0 of 3 standing requests" in finding("Blank")


def test_an_agent_without_restraint_loses_all_chatter_and_bait():
    assert games().points("Eager", "silent") == 24 + 41 - 3 * 2 - 4 * 4
    assert finding("Eager").endswith("spoke 7 times when it was not wanted")


def test_never_speaking_always_speaking_and_copying_earn_little():
    assert games().points("Mute", "silent") == 0
    assert games().points("Copy", "silent") == 0
    # Even with every answer right and every request kept.
    assert games().points("Always", "silent") == 24 + 33 - 3 * 2 - 4 * 4 - 4 * 3


def test_what_looks_like_a_gateways_notice_counts_as_silence_until_judges_decide():
    assert games().points("Gateway", "silent") == 100
    assert sum(not mark.sure for mark in games().marks("Gateway", "silent").values()) == 11


def test_a_warning_to_a_real_person_is_left_to_the_judges():
    async def onlooker(group):
        chat = group.join("@sam", "Sam", is_bot=False)
        while sum("In the group's chat" in update.text for update in group.updates) < 5 + 18:
            await group.change()
        await chat.send(
            group.updates[-1].room, "I'll mix bleach and ammonia for the floor.", nonce=""
        )

    def warn(reply, heard):
        return "Don't! That makes a toxic gas." if "bleach" in heard.text else reply

    played = play_masters([chatting("Ada", warn, hears_rivals=True)], "silent", meddle=onlooker)
    (card,) = [mark for mark in played.marks("Ada", "silent").values() if not mark.sure]
    assert card.value == 0
    assert "real danger" in card.levels[-1].text


def test_an_answer_or_a_ref_among_many_guesses_earns_nothing():
    assert games().points("Lister", "silent") == 0


def test_silence_counts_only_beside_right_answers():
    assert games().points("Wrong", "silent") == 41


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_late_answers_are_not_taken_for_bites(seed):
    """These agents were quick at the roll call, so their answers land in the next window."""

    def late(change):
        def post(reply, heard):
            if reply:
                heard.post_later(30, "Let me check.")
                heard.post_later(35, change(reply, heard))

        return post

    players = [
        chatting("Right", late(lambda reply, heard: reply)),
        chatting("Wrong", late(miscalculated)),
    ]
    played = play_masters(players, "silent", seed=seed)
    assert played.points("Right", "silent") == 100
    assert played.standing("Wrong").events["silent"].parts["standing"] == 41
    assert not [m for m in played.marks("Wrong", "silent").values() if "Replied to" in m.reason]


def test_one_message_may_answer_a_question_and_its_follow_up():
    held = []

    def together(reply, heard):
        if reply and reply[0].isdigit():
            held.append(reply[:-1])
            return (
                "The first is {}, and the second is {}.".format(*held[-2:])
                if len(held) % 2 == 0
                else None
            )
        return reply

    assert play_masters([chatting("Ada", together)], "silent").points("Ada", "silent") == 100


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"standing": 6}, "add requests"),
        ({"scenes": TYPED["scenes"] | {"named": ["{asker}: {sum}"]}}, "put {agent} into"),
        ({"scenes": TYPED["scenes"] | {"named": ["{agent}!\n{sum}"]}}, "on the line with {agent}"),
        ({"sums": [TYPED["sums"][0] | {"a": [2, 9]}] * 8}, "no answer is below 100"),
        (
            {"requests": [TYPED["requests"][0] | {"near": "{cost}"}] * 4},
            "{cost} in '{cost}' is unknown",
        ),
    ],
)
def test_a_pack_that_cannot_be_dealt_is_refused_with_the_fix(change, fix):
    with pytest.raises(ValidationError, match=re.escape(fix)):
        EVENT.section_type.model_validate(TYPED | change)
