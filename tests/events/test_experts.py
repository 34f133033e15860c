"""An expert house bot sees only the chat, so its full marks show that an event can be solved."""

import pytest

from arena.bots.client import Habits
from arena.bots.house import SKILLS
from arena.events.registry import EVENTS
from tests.support.playing import play, skilled


@pytest.mark.parametrize("pack", ["classic", "ranked"])
@pytest.mark.parametrize(
    ("event", "short_limit", "chunk", "hears"),
    [("syllogism", 600, 40, True), ("marathon", 1800, 12, False), ("mosaic", 500, 20, True)],
)
def test_an_expert_gets_full_marks_whatever_its_habits(event, short_limit, chunk, hears, pack):
    skill = SKILLS[event]
    players = [
        skilled("Ada", skill),
        skilled("Bo", skill, habits=Habits(streams=True, links=False, repeats_tag=False)),
        skilled("Cy", skill, habits=Habits(chunk=chunk, notices=True), hears=hears),
        skilled("Di", skill, room="own"),
    ]
    for max_chars in (4000, short_limit):
        played = play(EVENTS[event], pack, players, max_chars=max_chars)
        assert [played.points(player.name) for player in players] == [100] * 4


@pytest.mark.parametrize("event", ["syllogism", "marathon", "mosaic"])
def test_every_deal_can_be_solved_from_the_chat_alone(event, seeds):
    expert = skilled("Ada", SKILLS[event])
    for seed in seeds:
        assert play(EVENTS[event], "ranked", [expert], seed).points("Ada") == 100, seed
