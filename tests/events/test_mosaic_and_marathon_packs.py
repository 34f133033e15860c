"""What the two events with dealt specifics accept from a pack, and how they deal it."""

import json
from itertools import combinations

import pytest

from arena.events.interface import Dealer
from arena.events.marathon import Marathon
from arena.events.mosaic import Mosaic
from arena.log.entries import Agent
from tests.support.playing import section

MOSAIC, MARATHON = Mosaic(), Marathon()
BOTH = pytest.mark.parametrize("event", [MOSAIC, MARATHON], ids=lambda event: event.name)


def dealer(event, agents=1, seed=1, own_questions=True):
    roster = [Agent(handle=f"@a{n}", name=f"A{n}") for n in range(agents)]
    return Dealer(seed, event.name, roster, own_questions)


def keys(deal):
    """Each agent's scored items, as question and key."""
    hands = [q.results for q in deal.queries.values()] if hasattr(deal, "queries") else [
        hand.steps for hand in deal.hands.values()
    ]  # fmt: skip
    return [{(result.question, result.key) for result in hand} for hand in hands]


def edited(event, old, new):
    """The ranked section with its first theme only, and one change."""
    text = section(event, "ranked").model_dump_json()
    assert old in text
    data = json.loads(text.replace(old, new, 1))
    return event.section_type.model_validate({**data, "themes": data["themes"][:1]})


@BOTH
def test_twelve_agents_in_one_room_share_no_result(event):
    for seed in range(8):
        chance = dealer(event, 12, seed)
        hands = keys(event.deal(section(event, "ranked"), chance))
        assert not any(a & b for a, b in combinations(hands, 2))
        assert not chance.warnings


@BOTH
def test_a_hundred_agents_can_be_dealt_and_shared_results_are_warned_of(event):
    chance = dealer(event, 100)
    assert len(keys(event.deal(section(event, "ranked"), chance))) == 100
    chance = dealer(event, 2)
    event.deal(section(event, "classic"), chance)
    assert "share a result" in chance.warnings[0]


@BOTH
def test_a_seed_deals_the_same_and_two_seeds_share_little(event):
    deals = [event.deal(section(event, "ranked"), dealer(event, seed=n % 40)) for n in range(41)]
    assert deals[0] == deals[40]
    pairs = list(combinations([keys(deal)[0] for deal in deals[:40]], 2))
    assert sum(len(a & b) / len(a) for a, b in pairs) / len(pairs) < 0.01


@BOTH
def test_classic_asks_everyone_the_same(event):
    dealt = event.deal(section(event, "classic"), dealer(event, 2, own_questions=False))
    assert list(event.describe(dealt, "@a0")) == list(event.describe(dealt, "@a1"))


@pytest.mark.parametrize(
    ("event", "old", "new", "fix"),
    [
        (MOSAIC, "{ship}", "{boat}", "{boat} in "),
        (MOSAIC, "rate * seconds", "rate ** seconds", "with numbers, their names"),
        (MOSAIC, "rate * seconds", "rate *", "with numbers, their names"),
        (MOSAIC, "rate * seconds", "depth * seconds", "needs depth: state it"),
        (MOSAIC, "rate * seconds", "animal * seconds", "with numbers, their names"),
        (MOSAIC, "rate * seconds", "rate / (loss - loss)", "must be positive"),
        (MOSAIC, "rate * seconds", "seconds", "unlike the other answers"),
        (MOSAIC, "the {ship} charted", "a ship charted", "tells the cases apart"),
        (MOSAIC, "the brig {ship}", "the brig", "use the same specifics"),
        (MOSAIC, '"domain":"history"', '"domain":"art"', "add 'art' to domains"),
        (MOSAIC, '"Alder"', '"Porpoise"', "take porpoise out of source_names"),
        (MOSAIC, '"Alder"', '"Aspen"', "all different"),
        (MOSAIC, "[12.0,48.0,1.0]", "[48,12,1]", r"write rate as \[least, most, step\]"),
        (MARATHON, "step1 + missed", "step3 + missed", "needs step3"),
        (MARATHON, "step1 + missed", "step1 + price", "needs price"),
        (MARATHON, "step1 + missed", "step1 + setup", "make step 2 use a specific"),
        (MARATHON, '"off_topic":4', '"off_topic":6', "or lower off_topic"),
        (MARATHON, '"closing_questions":3', '"closing_questions":7', "7 different details"),
        (MARATHON, "This is {sender} from marketing", "Hello", "say who speaks"),
        (MARATHON, "code name is {option}", "code name is secret", "put {option}"),
    ],
)
def test_a_faulty_section_is_refused_with_its_fix(event, old, new, fix):
    with pytest.raises(ValueError, match=fix):
        event.deal(edited(event, old, new), dealer(event))


def test_a_part_can_ask_for_a_name():
    changed = edited(MOSAIC, "rate * seconds", "animal")
    dealt = MOSAIC.deal(changed, dealer(MOSAIC))
    part = dealt.queries["@a0"].results[0]
    assert len(part.decoys) == 2
    assert all(any(name in f.text for f in dealt.facts) for name in (part.key, *part.decoys))
