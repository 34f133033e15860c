import asyncio
from itertools import pairwise

import pytest

from arena.bots.client import Habits
from arena.bots.skills.syllogism import SyllogismSkill
from arena.events.interface import PROBE
from arena.events.syllogism import Syllogism
from arena.log.entries import Closed, Cue, Message, Noted
from arena.referee import flood_limit
from tests.support.playing import MAIN, play, saying, skilled

RIGHT = "robin --> animal (stv 0.9 0.729)"


def first_window(played):
    answer = played.referee.transcript.answer("syllogism", "@ada_bot", "round/1")
    return answer.closed.why, round(answer.closed.t - answer.posted)


@pytest.mark.parametrize(
    ("reply", "thinks", "closed"),
    [(RIGHT, 3, ("answered", 13)), ("Let me check that.", 3, ("deadline", 120)),
     (RIGHT, 115, ("deadline", 120))],
)  # fmt: skip
def test_a_window_closes_early_only_on_a_readable_answer_at_rest(reply, thinks, closed):
    player = saying("Ada", lambda heard: reply, habits=Habits(thinks=thinks))
    assert first_window(play(Syllogism(), "classic", [player])) == closed


def test_cues_in_one_room_keep_their_distance_and_who_is_first_rotates():
    players = [skilled(name, SyllogismSkill) for name in ("Ada", "Bo", "Cy")]
    played = play(Syllogism(), "ranked", players, max_chars=600)
    cues = [entry for entry in played.entries if isinstance(entry, Cue)]
    assert min(b.t - a.t for a, b in pairwise(cues)) >= 3.99
    firsts = [cue.asks[0].agent for cue in cues if cue.piece == 0]
    assert firsts == ["@ada_bot", "@bo_bot", "@cy_bot", "@ada_bot", "@bo_bot"]


def test_two_missed_prompts_bring_one_probe_and_a_note():
    played = play(Syllogism(), "classic", [saying("Ada", lambda heard: None)])
    steps = [e.step for e in played.entries if isinstance(e, Cue) and e.label == PROBE]
    assert steps == ["round/2/probe"]
    assert [e.topic for e in played.entries if isinstance(e, Noted)] == ["deaf"]


def test_a_flood_is_bounded_and_loses_no_answer_and_delays_no_cue():
    async def flood(group):
        for n in range(12_000):
            await group.members["@ada_bot"].send(MAIN, f"spam {n}")
            await asyncio.sleep(0.05)

    player = skilled("Ada", SyllogismSkill, habits=Habits(thinks=20, repeats_tag=False))
    played = play(Syllogism(), "classic", [player], meddle=flood)
    assert played.points("Ada") == 100
    heard = [entry for entry in played.entries if isinstance(entry, Message)]
    assert len(heard) < 0.05 * len(played.group.texts(MAIN, "@ada_bot"))
    assert len(heard) < 2 * flood_limit.IGNORE_ABOVE + 5 * (flood_limit.FIRST_KEPT + 1)
    assert max(e.t for e in played.entries if isinstance(e, Closed)) <= 5 * 124
