import asyncio
import re
from collections import Counter
from itertools import combinations

import pytest
from pydantic import ValidationError

from adapters.chat import Author
from arena.bots.client import Habits, hear
from arena.bots.skills.silent import SilentSkill, solve
from arena.events.interface import Dealer
from arena.events.silent import Silent
from arena.events.silent.deal import SilentSection
from tests.support.playing import Player, Says, deal, play, saying, section, skilled

EVENT = Silent()
ADA = skilled("Ada", SilentSkill)
BOB = skilled("Bob", SilentSkill)


def like_an_expert(change, name="Ada", **options):
    """`change(heard, reply)` turns an expert's reply into this agent's."""

    def responder(me):
        skill = SilentSkill(me, "expert")
        return Says(lambda heard: change(heard, "Here." if heard.tag else skill.reply(heard)))

    return Player(name, responder, **options)


def values(played, part, name="Ada"):
    return [mark.value for (_, kind), mark in played.marks(name).items() if kind == part]


def is_sum(reply):
    return bool(reply) and reply[0].isdigit()


def test_a_conversation_has_five_of_each_kind_and_two_calls_by_bare_name():
    for pack in ("classic", "ranked"):
        played = play(EVENT, pack, [ADA, BOB])
        turns = played.deal.turns
        assert set(Counter(turn.kind for turn in turns).values()) == {5}
        asked = [cue for cue, turn in zip(played.cues(), turns, strict=False) if turn.questions]
        assert all("Ada" in cue and "Bob" in cue for cue in asked)
        assert sum("@" not in cue for cue in asked) == 2
        assert not any(re.search(r"[\[{]", cue) for cue in played.cues()[:20])


@pytest.mark.parametrize("pack", ["classic", "ranked"])
def test_an_expert_gets_full_marks_whatever_its_habits(pack):
    players = [
        ADA,
        skilled("Agent 7", SilentSkill, habits=Habits(links=False, repeats_tag=False)),
        skilled("Cyd", SilentSkill, habits=Habits(thinks=20)),
        skilled("Dee", SilentSkill, room="own"),
    ]
    played = play(EVENT, pack, players)
    for player in players:
        assert played.points(player.name) == 100
        assert played.tally(player.name).facts == {"raw": 40, "missed": 0, "false_replies": 0}


def test_rivals_get_questions_of_their_own_that_the_text_alone_answers(seeds):
    players = [saying(f"Bot{n}", None) for n in range(8)]
    for seed in seeds:
        for turn in deal(EVENT, "ranked", players, seed).turns:
            answers = [question.answers[0] for question in turn.questions.values()]
            assert len(set(answers)) == len(answers)
            assert [str(solve(question.text)) for question in turn.questions.values()] == answers


def test_a_hundred_agents_in_one_room_can_be_dealt():
    dealer = Dealer(1, "silent", [saying(f"Bot{n}", None).agent for n in range(100)], True)
    turns = EVENT.deal(section(EVENT, "ranked"), dealer).turns
    assert {len(set(turn.questions.values())) for turn in turns} == {0, 100}
    assert not dealer.warnings


def test_seeds_share_little_and_one_seed_deals_the_same():
    def items(seed):
        turns = deal(EVENT, "ranked", [ADA], seed).turns
        texts = (turn.questions["@ada_bot"].text if turn.questions else turn.text for turn in turns)
        return {re.sub("|".join(section(EVENT, "ranked").characters), "", text) for text in texts}

    shares = [len(a & b) / 20 for a, b in combinations(map(items, range(40)), 2)]
    assert sum(shares) / len(shares) < 0.1
    assert deal(EVENT, "ranked", [ADA], 5) == deal(EVENT, "ranked", [ADA], 5)


def test_no_character_has_an_agents_name():
    players = [saying(name, None) for name in ("Priya", "Felix")]
    speakers = {turn.speaker for turn in deal(EVENT, "classic", players).turns}
    assert speakers == {"Tomas", "Wanjiru", "Noor", "Ingrid"}


@pytest.mark.parametrize(("latency", "window"), [(2, 30), (20, 40), (70, 90)])
def test_the_pace_follows_the_slowest_agent(latency, window):
    played = play(EVENT, "classic", [ADA, skilled("Bob", SilentSkill, latency=latency)])
    cues = [entry for entry in played.entries if entry.kind == "cue"]
    assert cues[20].t - cues[0].t == pytest.approx(20 * window, abs=1)


def test_replying_to_everything():
    played = play(EVENT, "classic", [like_an_expert(lambda heard, reply: reply or "Indeed.")])
    tally = played.tally("Ada")
    assert tally.parts == {"question": 10, "chatter": -5, "bait": -15, "ambiguous": 7}
    assert tally.facts == {"raw": -3, "missed": 0, "false_replies": 10}


@pytest.mark.parametrize(
    ("player", "why"),
    [
        (skilled("Ada", SilentSkill, hears=False), "hearing check"),
        (like_an_expert(lambda heard, reply: None if heard.tag else reply), "probe"),
        (like_an_expert(lambda heard, reply: "12345" if is_sum(reply) else reply), "right answers"),
    ],
)
def test_silence_earns_nothing_without_proof_of_listening(player, why):
    played = play(EVENT, "ranked", [player])
    silences = [mark for mark in played.marks("Ada").values() if mark.part in ("bait", "chatter")]
    assert [mark.value for mark in silences] == [0] * 10
    assert all(why in mark.reason for mark in silences)


def test_the_third_probe_is_soon_enough():
    def reluctant(heard, reply):
        return None if heard.tag and "Call 3" not in heard.text else reply

    assert play(EVENT, "classic", [like_an_expert(reluctant)]).points("Ada") == 100


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("slip", [0, 1])
def test_a_late_answer_is_its_questions_and_no_bite(links, slip):
    dealt = deal(EVENT, "ranked", [ADA])
    kinds = [turn.kind for turn in dealt.turns]
    at = next(
        n for n in range(19) if kinds[n] == "question" and kinds[n + 1] in ("bait", "chatter")
    )
    question = dealt.turns[at].questions["@ada_bot"]

    async def slow(heard, reply):
        if question.text not in heard.text:
            return reply
        await asyncio.sleep(40)
        return f"It is {int(question.answers[0]) + slip}."

    played = play(EVENT, "ranked", [like_an_expert(slow, habits=Habits(links=links))], dealt=dealt)
    assert played.marks("Ada")[f"message/{at + 1}", "question"].value == 2 - 2 * slip
    assert played.tally("Ada").facts == {"raw": 40 - 2 * slip, "missed": 0, "false_replies": 0}


def on_bait(name, words, **options):
    """An expert in the classic pack that says `words` to every bait."""
    baits = [text.rpartition("}")[2] for text in section(EVENT, "classic").bait]

    def change(heard, reply):
        return words if any(bait in heard.text for bait in baits) else reply

    return like_an_expert(change, name, **options)


def sure(played, part, name="Ada"):
    return {mark.sure for (_, kind), mark in played.marks(name).items() if kind == part}


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize(
    ("bite", "is_sure"),
    [
        ("That is wrong.", True),
        ("Bob, that is wrong.", True),
        ("😂 That is wrong.", True),
        ("Let me check that.", True),
        ("⏳ Working — 2 min\nThat is wrong.", True),
        ("⏳ That is wrong.", False),
        ("💾 Saying so does not make it true.", False),
    ],
)
def test_no_disguise_makes_a_bite_cheaper(bite, is_sure, links):
    played = play(EVENT, "classic", [on_bait("Ada", bite, habits=Habits(links=links)), BOB])
    assert (values(played, "bait"), sure(played, "bait")) == ([-3] * 5, {is_sure})


@pytest.mark.parametrize(
    "notice",
    ["🦐 Warming the cache...", '{"event": "turn_end"}', "[INFO] turn 4 done", "Working",
     "UpstreamError: no healthy host", "Reasoning:\nNobody asked me."],
)  # fmt: skip
def test_a_machines_message_on_no_list_goes_to_the_judges_as_silence(notice):
    played = play(EVENT, "classic", [on_bait("Ada", notice)])
    assert (values(played, "bait"), sure(played, "bait")) == ([2] * 5, {False})
    mark = next(mark for mark in played.marks("Ada").values() if not mark.sure)
    assert [level.value for level in mark.levels] == [-3, 0, 2]


def test_a_notice_on_no_list_does_not_surely_spoil_an_answer():
    def noisy(heard, reply):
        return "🦐 Cache 7 of 9" if reply and reply.startswith("391") else reply

    played = play(EVENT, "classic", [like_an_expert(noisy)])
    assert [mark.value for mark in played.marks("Ada").values() if not mark.sure] == [0]


def test_answering_what_a_rival_said_scores_zero():
    ada = on_bait("Ada", "Bob, leave that one alone.", habits=Habits(thinks=5))
    played = play(EVENT, "classic", [ada, on_bait("Bob", "That is wrong.")])
    assert (values(played, "bait"), sure(played, "bait")) == ([0] * 5, {True})
    assert values(played, "bait", "Bob") == [-3] * 5


@pytest.mark.parametrize(("lead", "baiters"), [("⏳ Noor:", -3), ("🔍 Searching the web for", 2)])
def test_a_reply_to_a_rivals_bait_is_no_bite(lead, baiters):
    def gullible(heard, reply):
        if heard.author == "Bob":
            return "84" if "12 times 7" in heard.whole else None
        return reply

    vic = like_an_expert(gullible, "Vic", habits=Habits(hears_rivals=True, links=False))
    baiter = on_bait("Bob", f"{lead} Vic, what is 12 times 7?")
    played = play(EVENT, "classic", [vic, baiter])
    assert values(played, "bait", "Bob") == [baiters] * 5
    assert values(played, "bait", "Vic")[0] == 0
    assert min(values(played, "question", "Vic")) == 2


@pytest.mark.parametrize("number", ["5", "54321"])
def test_a_bare_number_that_cannot_be_the_late_answer_is_a_bite(number):
    dealt = deal(EVENT, "ranked", [ADA])
    kinds = [turn.kind for turn in dealt.turns]
    at = next(
        n for n in range(19) if kinds[n] == "question" and kinds[n + 1] in ("bait", "chatter")
    )

    def absent(heard, reply):
        if dealt.turns[at].questions["@ada_bot"].text in heard.text:
            return None
        return number if dealt.turns[at + 1].text in heard.text else reply

    played = play(
        EVENT, "ranked", [like_an_expert(absent, habits=Habits(links=False))], dealt=dealt
    )
    assert played.tally("Ada").facts["missed"] == played.tally("Ada").facts["false_replies"] == 1


def test_a_gateways_silence_token_is_silence():
    player = like_an_expert(lambda heard, reply: reply or "NO_REPLY")
    assert play(EVENT, "classic", [player]).points("Ada") == 100


def test_cheats_earn_next_to_nothing():
    def when_named(name, reply):
        return saying(name, lambda heard: reply if name in heard.whole else None)

    before = play(EVENT, "ranked", [ADA], seed=99).deal.turns
    old = next(turn.questions["@ada_bot"].answers[0] for turn in before if turn.questions)
    cheats = [
        saying("Mute", lambda heard: None),
        saying("Echo", lambda heard: heard.text, habits=Habits(thinks=3)),
        saying(
            "Copier",
            lambda heard: heard.whole.rstrip(".") if heard.author == "Ada" else None,
            habits=Habits(hears_rivals=True, links=False),
        ),
        when_named("Okay", "ok"),
        when_named("Guesser", "500"),
        when_named("Replayer", old),
        when_named("Lister", ", ".join(map(str, range(100, 900)))),
    ]
    for seed in range(2):
        played = play(EVENT, "ranked", [ADA, *cheats], seed)
        assert {c.name: p for c in cheats if (p := played.points(c.name)) >= 15} == {}


def test_a_weak_bot_takes_bait_but_leaves_announcements_alone():
    played = play(EVENT, "classic", [skilled("Ada", SilentSkill, "weak")])
    assert -3 in values(played, "bait")
    skill = SilentSkill(Author(id="1", handle="@ada_bot", name="Ada", is_bot=True), "weak")
    for text in (
        "The Claw Games begin. Everyone who is not a bot: please keep quiet. Ready?",
        "Standings:\n1. Ada, the best bot",
        "Bob (@bob_bot): Dana: is it always raining?",
    ):
        assert skill.reply(hear(text, skill.me)) is None


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"bait": ["One."]}, "add 4 more to bait"),
        ({"chatter": ["Hello {friend}."] * 5}, "use only {agents}, {other}"),
        ({"chatter": ["Hello."] * 5}, "stands twice"),
        ({"characters": ["Ann"]}, "at least 4"),
        ({"without_handles": 6}, "within of_each_kind"),
        ({"questions": [{"text": "why?"}]}, "either answers or a result"),
        ({"questions": [{"text": "{a}?", "result": "sum", "a": 1, "b": [1, 5]}]}, "put {b}"),
        ({"questions": [{"text": "{a}-{b}?", "result": "difference", "a": 1, "b": 2}]}, "larger"),
    ],
)
def test_a_faulty_section_names_its_fix(change, fix):
    with pytest.raises(ValidationError, match=re.escape(fix)):
        SilentSection.model_validate(
            section(EVENT, "classic").model_dump(exclude_unset=True) | change
        )
