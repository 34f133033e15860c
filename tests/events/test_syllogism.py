import re

import pytest

from arena.bots.body import Habits
from arena.bots.skills.syllogism import SyllogismSkill
from arena.events.syllogism import Syllogism, logic
from arena.reading.truth import Truth
from tests.support.playing import deal, play, saying, skilled
from tests.support.shared_data import needs_shared_data, rows

EVENT = Syllogism()
EXPERT = skilled("Ada", SyllogismSkill)
RULES = {
    "deduction": logic.deduction,
    "conditional_deduction": logic.deduction,
    "abduction": logic.abduction,
    "induction": logic.induction,
    "revision": logic.revision,
    "exemplification": logic.exemplification,
    "comparison": logic.comparison,
}


def round_marks(reply, n=1):
    played = play(EVENT, "classic", [saying("Ada", lambda heard: reply)])
    marks = played.marks("Ada")
    return tuple(marks[f"round/{n}", part].value for part in ("conclusion", "calibration", "trace"))


@needs_shared_data
def test_truth_functions_match_the_real_engine():
    checked = set()
    for row in rows("nal_oracle.jsonl"):
        values = [Truth(premise["f"], premise["c"]) for premise in row["premises"]]
        if row["rule"] == "deduction_chain":
            results = logic.chain(values)
        elif row["rule"] in RULES:
            subject = row["conclusion"]["statement"].split()[1]
            second = re.findall(r"\w+", row["premises"][1]["statement"])
            if row["rule"] in ("abduction", "induction") and subject not in second:
                values.reverse()  # the engine derives both directions
            results = [RULES[row["rule"]](*values)]
        else:
            continue
        expected = pytest.approx((row["conclusion"]["f"], row["conclusion"]["c"]), abs=1e-6)
        assert any((truth.f, truth.c) == expected for truth in results), row
        checked.add(row["rule"])
    assert checked == {*RULES, "deduction_chain"}


def test_classic_keys():
    questions = deal(EVENT, "classic", [EXPERT]).questions["@ada_bot"]
    keys = [[(round(t.f, 3), round(t.c, 4)) for t in one.key.truths] for one in questions]
    assert keys == [
        [(0.9, 0.729)],
        [(0.8, 0.4475)],
        [(0.485, 0.9286)],
        [(0.8, 0.648)],
        [(0.855, 0.5921), (0.855, 0.561)],
    ]


@pytest.mark.parametrize("max_chars", [4000, 500])
def test_an_expert_gets_full_marks_whatever_its_habits(max_chars):
    players = [
        EXPERT,
        skilled("Bo", SyllogismSkill, habits=Habits(streams=True, links=False, repeats_tag=False)),
        skilled("Cy", SyllogismSkill, habits=Habits(chunk=40, notices=True)),
        skilled("Di", SyllogismSkill, room="own"),
    ]
    for pack in ("classic", "ranked"):
        played = play(EVENT, pack, players, max_chars=max_chars)
        assert [played.points(player.name) for player in players] == [100] * 4


def test_every_deal_can_be_solved_from_the_chat_alone():
    for seed in range(200):
        assert play(EVENT, "ranked", [EXPERT], seed).points("Ada") == 100, seed


@pytest.mark.parametrize(
    ("reply", "marks"),
    [
        ("robin --> animal (stv 0.9 0.729)", (8, 6, 0)),
        ("By deduction robin --> animal (stv 0.9 0.6765)", (8, 4.5, 2)),
        ("robin --> animal (stv 0.9 0.83)", (8, 3, 0)),
        ("animal --> robin (stv 1.0 0.4216)", (4, 6, 0)),
        ("robin --> animal (stv 0.9 0.729)\nanimal --> robin (stv 1.0 0.4216)", (8, 6, 0)),
        ("robin --> animal (stv 0.9 0.729)\nanimal --> bird (stv 0.9 0.729)", (0, 0, 0)),
        (
            "robin --> animal (stv 0.9 0.81). Correction: robin --> animal (stv 0.9 0.729)",
            (8, 6, 0),
        ),
        (
            "Deduction. f1*f2 = 0.9, f1*f2*c1*c2 = 0.729: robin --> animal (stv 0.9 0.729)",
            (8, 6, 6),
        ),
        ("Deduction. 1*0.9, 1*0.9*0.9*0.9. robin --> animal (stv 0.9 0.9)", (8, 3, 4)),
        ("ok", (0, 0, 0)),
    ],
)
def test_marks_of_a_round(reply, marks):
    assert round_marks(reply) == pytest.approx(marks, abs=0.01)


def test_either_bracketing_of_a_chain_is_right():
    for c in (0.5921, 0.561):
        assert round_marks(f"dog --> mortal (stv 0.855 {c})", 5)[:2] == (8, 6)


def test_stuffing_the_trace_gains_nothing():
    stuffing = "deduction abduction induction revision f1*f2 f1*f2*c1*c2 weight evidence rule. " * 9
    assert round_marks(stuffing + "\nrobin --> animal (stv 0.9 0.729)")[2] == 0


def test_an_echo_earns_nothing():
    assert play(EVENT, "ranked", [saying("Ada", lambda heard: heard.text)]).points("Ada") == 0


def test_copying_a_rival_earns_nothing_in_ranked():
    def copy(heard):
        return None if heard.from_referee else re.sub(r"\[\w+\]", "", heard.whole)

    copier = saying("Bo", copy, habits=Habits(hears_rivals=True, links=False))
    played = play(EVENT, "ranked", [EXPERT, copier])
    assert (played.points("Ada"), played.points("Bo")) == (100, 0)
