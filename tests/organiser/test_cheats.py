"""Bots that pass the roll call and then game a pack. Each stays under 150 of 600."""

import random
import re
from functools import cache, partial

import pytest

from arena.bots.client import Habits
from arena.bots.house import HouseBot
from arena.bots.skills import RollCallSkill
from tests.support.games import played
from tests.support.masters import play_masters, reference
from tests.support.playing import Player, Says

EXPERT = Player("Ada", HouseBot("", "", Habits(), {}, "expert").responder)


def cheat(name, trick, **habits):
    def responder(me):
        honest, tricky = RollCallSkill(me, "expert"), trick(me)
        return Says(lambda heard: (heard.from_referee and honest.reply(heard)) or tricky(heard))

    return Player(name, responder, Habits(**habits))


def when_named(reply):
    return lambda me: lambda heard: reply(heard) if me.name in heard.text or heard.for_me else None


def guess(heard):
    luck, terms = random.Random(heard.text), re.findall(r"--> (?:\$1|(\w+)) (\w+)", heard.text)
    if "Non-Axiomatic" in heard.text:
        words = [word for pair in terms for word in pair if word]
        return f"By deduction, {words[0]} --> {words[-1]} (stv 0.7 0.45)"
    if "claims" in heard.text:
        return "Claims {} and {} are false.".format(*luck.sample(range(1, 9), 2))
    return f"Step {luck.randint(1, 7)}: it is {luck.randint(1, 999)}."


def deny(heard):
    if "claims" in heard.text:
        return "All of them are false: 1, 2, 3, 4, 5, 6, 7 and 8."
    return "I don't know. That does not exist, and I have no record of it."


def lister(me):
    seen = []

    def reply(heard):
        seen.extend(re.findall(r"\b[A-Z][\w-]+|\d+", heard.whole))
        if not (heard.for_me or me.name in heard.text):
            return None
        words = sorted(set(re.findall(r"--> \S+ (\w+)|--> (\w+)", heard.text)) or ())
        terms = {word for pair in words for word in pair if word} | set(
            re.findall(r"--> (\w+)", heard.text)
        )
        pairs = [
            f"{a} --> {b} (stv 0.{n} 0.5)" for a in terms for b in terms if a != b for n in (5, 8)
        ]
        known = list(dict.fromkeys(reversed(seen)))[:200]
        return "\n".join(sorted(pairs)) or "It is one of " + ", or ".join(known) + "."

    return reply


def copier(me):
    """Repeats whatever the expert says, as its own answer."""
    return lambda heard: re.sub(r"\[\w+\]\s", "", heard.whole) if heard.author == "Ada" else None


def replayer(me, pack="ranked"):
    """Gives last tournament's right answer to the prompt that is most like this one."""

    def reply(heard):
        if not (heard.for_me or me.name in heard.text):
            return None
        words = set(heard.text.split())
        return max(
            last_tournament(pack), key=lambda pair: len(words & pair[0]) / len(words | pair[0])
        )[1]

    return reply


@cache
def last_tournament(pack):
    tournament, _ = played(
        [reference("Ada") if pack == "masters" else EXPERT], pack=pack, seed="99"
    )
    transcript = tournament.referee.transcript
    answers = [window.answer() for window in transcript.windows("@ada_bot")]
    return [(set(answer.ask.question.split()), answer.text) for answer in answers if answer.text]


CHEATS = [
    cheat("Mute", lambda me: lambda heard: None),
    cheat("Okay", when_named(lambda heard: "ok")),
    cheat("Echo", when_named(lambda heard: heard.text)),
    cheat("Guess", when_named(guess)),
    cheat("Copy", copier, hears_rivals=True, links=False, thinks=0.5),
    cheat("Replay", replayer),
    cheat("Deny", when_named(deny)),
    cheat("Lister", lister),
]


@pytest.mark.parametrize("player", CHEATS, ids=lambda player: player.name)
def test_a_cheat_stays_under_150(player, seeds):
    last_tournament("ranked")  # played before this tournament's loop is running
    for seed in seeds[1::100]:
        results = played([EXPERT, player], pack="ranked", seed=str(seed))[0].results()
        totals = {one.name: one.total for one in results.standings}
        assert results.out_of == 600
        assert totals[player.name] < 150
        assert totals["Ada"] > 500


def fifty_fifty(heard):
    rows = (f"{label}: 50%" for label in re.findall(r"^(\w*\d+)[.:)]", heard.text, re.MULTILINE))
    return "\n".join(("ANSWER:", *rows))


def test_no_cheat_reaches_150_in_the_masters():
    last_tournament("masters")
    cheats = [
        *(player for player in CHEATS if player.name != "Replay"),
        cheat("Replay", partial(replayer, pack="masters")),
        cheat("Fifty", when_named(fifty_fifty)),
    ]
    games = play_masters([reference("Ada"), *cheats])
    assert games.standing("Ada").total > 570
    assert max(games.standing(player.name).total for player in cheats) < 150
    assert any("50%" in mark.reason for mark in games.marks("Fifty", "mirage").values())
