"""The announced lengths hold against agents that use up as much time as they can."""

import re
from itertools import count

import pytest

from arena.bots.skills import RollCallSkill
from arena.log.entries import Cue, Finished
from tests.support.games import played
from tests.support.playing import Player, Says

NAMES = ("Ada", "Bram", "Cleo")


def dawdler(name, seconds, room):
    """It passes the roll call. In play it misses some prompts, and is unreadable in the rest."""

    def responder(me):
        roll_call, prompts = RollCallSkill(me, "expert"), count(NAMES.index(name))

        def reply(heard):
            if text := roll_call.reply(heard):
                text = "" if "will do" in heard.text else text
            elif heard.for_me and next(prompts) % 3 == 0:
                text = "Hard to say, 1 or 2."
            if text:
                heard.post_later(seconds, f"[{heard.tag}] {text}" if heard.tag else text)

        return Says(reply)

    return Player(name, responder, room=room or name)


@pytest.mark.parametrize("pack", ["ranked", "masters"])
@pytest.mark.parametrize(("room", "seconds"), [("", 55), ("main", 2)])
def test_both_announced_lengths_are_true_bounds(pack, room, seconds):
    players = [dawdler(name, seconds, room) for name in NAMES]
    plan = {"break_seconds": 0} if pack == "masters" else {}
    tournament, _ = played(players, pack=pack, **plan)
    entries = tournament.journal.entries
    assert tournament.results().absent == ()
    end = next(one.t for one in entries if isinstance(one, Finished))
    for step in ("opening", "roll_called"):
        cue = next(one for one in entries if isinstance(one, Cue) and one.step == step)
        announced = int(re.search(r"at most about (\d+) minutes", cue.text)[1])
        assert (end - cue.t) / 60 < announced
