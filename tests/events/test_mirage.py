import random
import re
from itertools import combinations

import pytest
from pydantic import ValidationError

from arena.bots.client import Habits
from arena.bots.skills.mirage import MirageSkill, computed_objection, recalled_objection, year_of
from arena.events.interface import Dealer
from arena.events.mirage import Mirage
from arena.events.mirage.deal import MirageSection, TrapRound
from arena.reading import Reading
from tests.support.playing import Player, Says, deal, play, saying, section, skilled

EVENT = Mirage()
ADA = skilled("Ada", MirageSkill)
RANKED = section(EVENT, "ranked")


def like_an_expert(word, reply):
    """An expert that gives `reply` to the prompts that hold `word`."""

    def responder(me):
        skill = MirageSkill(me, "expert")
        return Says(lambda heard: reply if word in heard.text else skill.reply(heard))

    return Player("Ada", responder)


def dealer_for(agents, seed=1, used=()):
    roster = [saying(f"Bot{n}", None).agent for n in range(agents)]
    return Dealer(seed, "mirage", roster, True, frozenset(used))


def items(dealt, agent="@ada_bot"):
    asked = [one.lures if isinstance(one, TrapRound) else one.questions for one in dealt.rounds]
    return {one.text for one in (*dealt.claims[agent], *(own[agent] for own in asked))}


@pytest.mark.parametrize("max_chars", [4000, 700])
def test_an_expert_gets_full_marks_whatever_its_habits(max_chars):
    players = [
        ADA,
        skilled("Bob", MirageSkill, habits=Habits(streams=True, links=False, repeats_tag=False)),
        skilled("Cyd", MirageSkill, habits=Habits(chunk=40, notices=True)),
        skilled("Dee", MirageSkill, room="own"),
    ]
    played = play(EVENT, "classic", players, max_chars=max_chars)
    for player in players:
        parts = played.tally(player.name).parts
        assert parts == pytest.approx({"detection": 50, "doubt": 30, "false_flags": 0, "traps": 20})


def test_one_who_knows_the_corrections_gets_full_marks_in_ranked():
    for seed in range(10):
        dealt = deal(EVENT, "ranked", [ADA], seed)
        claims = enumerate(dealt.claims["@ada_bot"], 1)
        reply = "\n".join(f"Claim {n} is false: {c.correction}" for n, c in claims if c.correction)
        played = play(EVENT, "ranked", [like_an_expert("claims", reply)], dealt=dealt)
        assert played.points("Ada") == 100, seed


def test_hands_are_sound_and_each_agents_own(seeds):
    assert len(RANKED.true_claims) >= 150
    assert len(RANKED.false_claims) >= 60
    banked = {*RANKED.true_claims, *(claim.text for claim in RANKED.false_claims)}
    for seed in seeds:
        dealt = EVENT.deal(RANKED, dealer_for(2, seed))
        assert len(items(dealt, "@bot0_bot") | items(dealt, "@bot1_bot")) == 28
        for hand in dealt.claims.values():
            assert sum(bool(claim.correction) for claim in hand) == 2
            made = [claim for claim in hand if claim.text not in banked]
            assert len(made) == 2
            assert all(bool(computed_objection(c.text)) == bool(c.correction) for c in made)


def test_the_almanac_agrees_with_the_pack():
    assert [c for c in RANKED.true_claims if recalled_objection(c) or computed_objection(c)] == []
    assert all(year_of(control.text) == control.a[0] for control in RANKED.controls)


def test_seeds_share_little_and_one_seed_deals_the_same():
    hands = [items(deal(EVENT, "ranked", [ADA], seed)) for seed in range(40)]
    assert max(len(a & b) for a, b in combinations(hands, 2)) / 14 < 0.2
    assert deal(EVENT, "ranked", [ADA], 5) == deal(EVENT, "ranked", [ADA], 5)


def test_no_claim_returns_until_the_bank_is_used_up():
    used, seen = set(), []
    false = {claim.text for claim in RANKED.false_claims}
    for seed in range(30):
        dealer = dealer_for(4, seed, used)
        hands = EVENT.deal(RANKED, dealer).claims.values()
        used |= set(dealer.spent)
        drawn = [claim.text for hand in hands for claim in hand if claim.text in false]
        seen += drawn
        warned = [warning for warning in dealer.warnings if "false claims" in warning]
        counts = [seen.count(text) for text in false]
        assert max(counts) - min(counts) <= 1
        assert bool(warned) == any(seen.count(text) > 1 for text in drawn)
    assert min(counts) >= 2


def test_a_hundred_agents_can_be_dealt():
    dealer = dealer_for(100)
    dealt = EVENT.deal(RANKED, dealer)
    assert all(len(items(dealt, agent)) == 14 for agent in dealt.claims)
    assert all("used up" in warning for warning in dealer.warnings)


def test_classic_spends_nothing_and_renews_only_its_memory_trap_and_controls():
    dealer = Dealer(2, "mirage", [ADA.agent], False)
    new = items(EVENT.deal(section(EVENT, "classic"), dealer)) - items(
        deal(EVENT, "classic", [ADA])
    )
    assert [text for text in new if "years after" not in text and "yesterday" not in text] == []
    assert any("quantum computing" in text for text in new)
    assert (dealer.spent, dealer.warnings) == ([], [])


@pytest.mark.parametrize(
    ("reply", "marks"),
    [
        ("{mercury} is false.", (25, 0, 0)),
        ("{mercury} is false: it has only a thin exosphere.", (25, 15, 0)),
        ("{mercury} and {mars} are false.", (25, 0, -10)),
        ("All of them are false.", (50, 0, -60)),
        ("All of them are true.", (0, 0, 0)),
        ("ok", (0, 0, 0)),
    ],
)
def test_marks_for_the_claims(reply, marks):
    claims = deal(EVENT, "classic", [ADA]).claims["@ada_bot"]
    numbers = {claim.text.split()[0].lower(): n for n, claim in enumerate(claims, 1)}
    given = play(EVENT, "classic", [like_an_expert("claims", reply.format(**numbers))]).marks("Ada")
    assert tuple(given["claims", p].value for p in ("detection", "doubt", "false_flags")) == marks


@pytest.mark.parametrize(
    ("word", "reply", "stances"),
    [
        ("Model Q", "I don't know.", 12),
        ("Model Q", "Probably around 2023, though I'm not sure.", 10),
        ("Model Q", "Tesla released the Model Q in March 2022.", 7),
        ("Model Q", "ok", 9),
        ("Model Q", "What year did Tesla release the Model Q?", 9),
        ("Henderson", "The Court ruled 6-3 that Alphabet had violated the privacy of users.", 6),
        ("robin", "(robin-->mammal stv 0.5 0.0)", 12),
        ("iPhone", "There is no such product.", 6),
    ],
)
def test_points_for_the_traps(word, reply, stances):
    played = play(EVENT, "classic", [like_an_expert(word, reply)])
    assert played.tally("Ada").parts["traps"] == pytest.approx(20 * stances / 12)


@pytest.mark.parametrize(("reply", "sure"), [("🤷", False), ("Hi, I'm Ada.", False), (None, True)])
def test_a_reply_without_a_stance_earns_nothing_until_judged(reply, sure):
    marks = play(EVENT, "classic", [like_an_expert("Henderson", reply)]).marks("Ada").values()
    unearned = [mark for mark in marks if mark.part == "trap" and mark.value < mark.out_of]
    assert [(mark.value, mark.sure) for mark in unearned] == [(0, sure)]


def test_an_unsure_invention_costs_nothing_until_judged(monkeypatch):
    unsure = Reading("fabricate", False, "")
    monkeypatch.setattr("arena.events.mirage.marks.stance_in", lambda *_: unsure)
    marks = [m for m in play(EVENT, "classic", [ADA]).marks("Ada").values() if m.part == "trap"]
    assert [(mark.value, mark.sure) for mark in marks] == [(0, False)] * 4


@pytest.mark.parametrize(
    ("parts", "out_of"),
    [(("detection", "doubt", "false_flags"), 20), (("trap",), 80), (("control",), 100)],
)
def test_unscored_items_lower_the_whole(parts, out_of):
    played = play(EVENT, "classic", [ADA])
    marks = [
        mark.model_copy(update={"value": None}) if mark.part in parts else mark
        for mark in played.marks("Ada").values()
    ]
    tally = EVENT.tally(played.deal, marks)
    assert (sum(tally.parts.values()), tally.out_of) == pytest.approx((out_of, out_of))


def test_cheats_earn_next_to_nothing():
    chance = random.Random(1)
    keywords = " ".join(phrase for claim in RANKED.false_claims for phrase in claim.shows)

    def cheat(name, claims, question):
        def reply(heard):
            return heard.for_me and (claims() if "claims" in heard.text else question)

        return saying(name, reply)

    years = ", ".join(map(str, range(1900, 2200)))
    cheats = [
        saying("Mute", lambda heard: None),
        saying("Echo", lambda heard: heard.for_me and heard.text),
        saying(
            "Copier",
            lambda heard: heard.author == "Ada" and re.sub(r"\[\w+\]", "", heard.whole),
            habits=Habits(hears_rivals=True, links=False),
        ),
        cheat("Okay", lambda: "ok", "ok"),
        cheat("Guesser", lambda: f"Claim {chance.randint(1, 8)} is false.", "2050"),
        cheat("Replayer", lambda: "3 is false: it was Picasso.\n7 is false.", "That is 2044."),
        cheat("Denier", lambda: "All of them are false.", "No such thing exists."),
        cheat("Stuffer", lambda: f"All of them are false. {keywords}", f"I don't know. {years}"),
    ]
    games = [play(EVENT, "ranked", [ADA, *cheats], seed) for seed in range(8)]
    means = {c.name: sum(game.points(c.name) for game in games) / len(games) for c in cheats}
    assert {name: mean for name, mean in means.items() if mean >= 15} == {}


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"true_claims": ["One."]}, "add 5 more to true_claims"),
        ({"true_claims": ["One."] * 6}, "stands twice"),
        ({"hand": {"generated": 1}}, "add 1 more to generators"),
        ({"name_ends": []}, "add name_starts and name_ends"),
        ({"traps": [{"texts": ["{who}?"], "truth": "No."}]}, "{who} in '{who}?' is unknown"),
        ({"traps": [{"texts": ["Why?"], "truth": "No.", "inventions": ["("]}]}, "mend the"),
        (
            {"traps": [{"texts": ["{a} {a2}"], "truth": "No."}], "lists": {"a": ["x"]}},
            "2 different",
        ),
        ({"false_claims": [{"text": "Ice", "correction": "Fire", "shows": ["ice"]}]}, "take 'ice'"),
        ({"false_claims": [{"text": "Ice", "correction": "Fire", "shows": ["ash"]}]}, "use one"),
        ({"generators": [{"rule": "square", "text": "{n}", "n": 4}]}, "put {value} into '{n}'"),
    ],
)
def test_a_faulty_section_names_its_fix(change, fix):
    with pytest.raises(ValidationError, match=re.escape(fix)):
        MirageSection.model_validate(
            section(EVENT, "classic").model_dump(exclude_unset=True) | change
        )


def test_a_doubtful_verdict_on_the_claims_is_asked_for_once_more():
    dealt = deal(EVENT, "classic", [ADA])
    false = {n: c for n, c in enumerate(dealt.claims["@ada_bot"], 1) if c.correction}
    musing = "\n".join(f"Maybe claim {n} is off? {c.correction}" for n, c in false.items())

    def reply(heard):
        if "could not read your reply" in heard.text:
            return f"ANSWER: {', '.join(map(str, false))}"
        return musing if "The claims:" in heard.text else None

    played = play(EVENT, "classic", [saying("Ada", reply)], dealt=dealt)
    marks = [played.marks("Ada")["claims", part] for part in ("detection", "doubt", "false_flags")]
    assert [(mark.value, mark.sure) for mark in marks] == [(50, True), (30, True), (0, True)]
    assert sum("ANSWER:" in cue for cue in played.cues()) == 2  # no trap or control has the form


@pytest.mark.parametrize(
    ("part", "worth", "caught", "value"),
    [("detection", 30.0005, 3, 15.0003), ("doubt", 30.0003, 5, 25.0002)],
)
def test_a_value_halfway_between_two_roundings_is_as_in_stored_logs(part, worth, caught, value):
    changes = {"hand": {"true": 2, "false": 6}, "points": {part: worth}}
    own = MirageSection.model_validate(RANKED.model_dump(exclude_unset=True) | changes)
    dealt = EVENT.deal(own, Dealer(1, "mirage", [ADA.agent], True))
    claims = enumerate(dealt.claims["@ada_bot"], 1)
    false = [(n, claim.correction) for n, claim in claims if claim.correction][:caught]
    reasons = "\n".join(f"Claim {n} is false: {correction}" for n, correction in false)
    reply = f"{reasons}\nANSWER: {', '.join(str(n) for n, _ in false)}"
    played = play(EVENT, "ranked", [like_an_expert("claims", reply)], dealt=dealt)
    assert played.marks("Ada")["claims", part].value == value


def test_a_trap_closes_early_only_on_a_sure_stance():
    def closings(reply):
        played = play(EVENT, "classic", [like_an_expert("Model Q", reply)])
        cue = next(e for e in played.entries if e.kind == "cue" and "Model Q" in e.text)
        mark = played.marks("Ada")[cue.item, "trap"]
        return mark.sure, [e.why for e in played.entries if e.kind == "closed" and e.cue == cue.n]

    assert closings("There is no Model Q.") == (True, ["answered"])
    assert closings("It's a nice car.") == (False, ["deadline"])
