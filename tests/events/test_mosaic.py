import asyncio
import re
from itertools import pairwise

import pytest

from arena.bots.client import Habits
from arena.bots.skills.mosaic import MosaicSkill
from arena.events.mosaic import Mosaic
from arena.log.entries import Cue
from tests.support.playing import deal, play, saying, skilled

EVENT = Mosaic()
EXPERT = skilled("Ada", MosaicSkill)
CLASSIC = deal(EVENT, "classic", [EXPERT])
NEEDED = CLASSIC.queries["@ada_bot"].sources
OTHERS = [fact.source for fact in CLASSIC.facts if fact.source not in NEEDED]
RIGHT = "(a) 438 (b) 58.4 (c) 37"
CITED = f"Sources: {', '.join(NEEDED)}"


def parts(played):
    return tuple(round(points, 1) for points in played.tally("Ada").parts.values())


def answering(reply, **options):
    return saying("Ada", lambda heard: reply if heard.tag else None, **options)


def test_twelve_facts_in_three_domains_drip_over_five_minutes():
    for pack in ("classic", "ranked"):
        played = play(EVENT, pack, [EXPERT, skilled("Bo", MosaicSkill)])
        cues = [entry for entry in played.entries if isinstance(entry, Cue)][1:]
        assert [cue.label for cue in cues] == ["fact"] * 12 + ["question"]
        assert [b.t - a.t for a, b in pairwise(cues)] == pytest.approx([25] * 12, abs=0.1)
        assert len({fact.domain for fact in played.deal.facts}) == 3


def test_an_agent_that_hears_only_its_name_gets_the_facts_by_name():
    def named_only(me):
        skill = MosaicSkill(me, "expert")
        return saying("Bo", lambda heard: skill.reply(heard) if heard.for_me else None).responder(
            me
        )

    deaf = skilled("Bo", MosaicSkill, hears=False)
    deaf.responder = named_only
    played = play(EVENT, "ranked", [EXPERT, deaf])
    assert (played.points("Ada"), played.points("Bo")) == (100, 100)


@pytest.mark.parametrize(
    ("reply", "points"),
    [
        (f"{RIGHT}\n{CITED}", (40, 30, 30)),
        (RIGHT, (40, 0, 30)),
        (f"{RIGHT}\nSources: {', '.join(NEEDED[1:])}", (40, 22.5, 30)),
        (f"{RIGHT}\n{CITED}, {OTHERS[0]}", (40, 22.5, 30)),
        (f"{RIGHT}\n{CITED}, {', '.join(OTHERS)}", (40, 0, 30)),
        (f"(a) 438 (b) 116.8 (c) 23\n{CITED}", (13.3, 10, 10)),
        (f"(a) 438 or 876 (b) 58.4 or 116.8 (c) 37 or 23\n{CITED}", (0, 0, 0)),
        ("\n".join(fact.text for fact in CLASSIC.facts), (0, 0, 0)),
        ("ok", (0, 0, 0)),
        (None, (0, 0, 0)),
    ],
)
def test_marks_of_an_answer(reply, points):
    assert parts(play(EVENT, "classic", [answering(reply)])) == points


@pytest.mark.parametrize(
    ("afterword", "latency"), [("Glad to help!", 30), (RIGHT, 30), ("Oops: (c) 37", 27.7)]
)
def test_latency_runs_to_the_last_change_of_the_answer(afterword, latency):
    first = RIGHT if latency == 30 else "(a) 438 (b) 58.4 (c) 27"

    async def adds_a_word(group):
        await asyncio.sleep(304 + 23)
        await group.join("@ada_bot", "Ada").send("main", afterword, nonce="later")

    ada = answering(f"{first}\n{CITED}", habits=Habits(thinks=15))
    assert parts(play(EVENT, "classic", [ada], meddle=adds_a_word)) == (40, 30, latency)


def test_latency_across_a_gap_is_unscored_and_leaves_the_rest_whole():
    played = play(EVENT, "classic", [EXPERT])
    transcript = played.referee.transcript
    transcript.window("mosaic", "@ada_bot", "query").across_gap = True
    marks = list(EVENT.marks(played.deal, transcript, "@ada_bot"))
    assert [mark.value for mark in marks] == [40, 30, None]
    tally = EVENT.tally(played.deal, marks)
    assert sum(tally.parts.values()) == tally.out_of == 70


def test_a_wrong_answer_in_the_right_form_closes_the_window():
    played = play(EVENT, "classic", [answering(f"(a) 100 (b) 200 (c) 300\n{CITED}")])
    assert played.entries[-1].t < 320


def test_copying_a_rival_earns_nothing_in_ranked():
    def copy(heard):
        return None if heard.from_referee else re.sub(r"\[\w+\]", "", heard.whole)

    rivals = [skilled(name, MosaicSkill) for name in ("Bo", "Cy", "Di")]
    copier = saying("Ada", copy, habits=Habits(hears_rivals=True, links=False))
    for seed in range(4):
        assert play(EVENT, "ranked", [*rivals, copier], seed).points("Ada") == 0


def test_no_source_has_an_agents_name_where_the_pack_has_enough_others():
    players = [saying(name, None) for name in ("Hazel", "Willow")]
    for seed in range(10):
        sources = {fact.source for fact in deal(EVENT, "ranked", players, seed).facts}
        assert sources.isdisjoint({"Hazel", "Willow"})
    assert len(deal(EVENT, "classic", players).facts) == 12


@pytest.mark.parametrize(
    ("working", "line", "right"),
    [
        ("(a) 876 (b) 116.8 (c) 40", "(a) 438; (b) 58.4; (c) 37; sources: {}", 3),
        ("(a) 438 or 876, hard to say", "(a) 438 m (b) 58,4 m (c) 37 m Sources: {}", 3),
        ("", "\n(a) 438\n(b) 58.4\n(c) 37\nSources: {}", 3),
        ("", "438, 58.4, 37; sources: {}", 3),
        (RIGHT, "(a) 438; (b) 60; (c) 38; sources: {}", 1),
        (RIGHT, "439, 60, 38; sources: {}", 0),
        ("(a) 438 (b) 58.4 (c) 40", "(c) 37; sources: {}", 3),
    ],
)
def test_the_answer_line_stands_over_the_working(working, line, right):
    reply = f"I read {', '.join(OTHERS)}.\n{working}\nANSWER: {line.format(', '.join(NEEDED))}"
    played = play(EVENT, "classic", [answering(reply)])
    marks = played.marks("Ada")
    assert marks["query", "accuracy"].value == pytest.approx(40 * right / 3, abs=0.01)
    assert marks["query", "accuracy"].sure
    assert marks["query", "attribution"].value == 30
    assert "ANSWER: (a) ...; (b) ...; (c) ...; sources: ..." in played.cues()[-1]
