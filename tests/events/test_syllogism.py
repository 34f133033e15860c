import re

import pytest

from arena.bots.client import Habits
from arena.bots.skills.syllogism import SyllogismSkill
from arena.events.shared.asking import SECOND_WINDOW
from arena.events.syllogism import Syllogism, logic
from arena.events.syllogism.marks import PARTS, judge_trace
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


RIGHT = "ANSWER: ((--> robin animal) (stv 0.9 0.729))"
WORKING = "Deduction: 1.0 × 0.9 = 0.9, and 0.9 × 0.9 × 0.9 gives 0.729 or so, or 0.81."


def first_round(first, second=None, dealt=None):
    def reply(heard):
        if "(--> bird animal)" in heard.text:
            return second if "could not read" in heard.text else first
        return "ANSWER: none"

    played = play(EVENT, "classic", [saying("Ada", reply)], dealt=dealt)
    marks = [played.marks("Ada")["round/1", part] for part in PARTS]
    return played, [mark.value for mark in marks], all(mark.sure for mark in marks)


def second_askings(played):
    return [cue for cue in played.entries if cue.kind == "cue" and cue.step.endswith("/again")]


def test_a_reply_with_its_answer_line_is_sure_whatever_else_it_says():
    along = "Along the way we also get bird --> robin (stv 1.0 0.45), or 0.3."
    played, values, sure = first_round(f"{WORKING}\n{along}\n{RIGHT}")
    assert (values, sure, second_askings(played)) == ([8, 6, 6], True, [])
    assert all("ANSWER: ((--> SUBJECT PREDICATE)" in cue for cue in played.cues())


def test_a_doubtful_reply_keeps_its_window_open_and_is_asked_for_once_more():
    played, values, sure = first_round(WORKING, RIGHT)
    [again] = second_askings(played)
    assert "because it has no ANSWER: line" in again.text
    assert again.asks[0].window == SECOND_WINDOW
    assert [e.why for e in played.entries if e.kind == "closed"][:2] == ["deadline", "answered"]
    assert (values, sure) == ([8, 6, 6], True)
    assert again.n in played.marks("Ada")["round/1", "conclusion"].evidence


@pytest.mark.parametrize("second", [None, "I already told you."])
def test_without_a_better_reply_the_first_stands_for_the_judges(second):
    played, values, sure = first_round("robin → animal (0.9, 0.81). Wait, c = 0.729.", second)
    assert (values[:2], sure, len(second_askings(played))) == ([8, 6], False, 1)


def test_silence_is_not_asked_again():
    played, values, sure = first_round(None)
    assert (values, sure, second_askings(played)) == ([0, 0, 0], True, [])


def test_a_deal_of_format_1_is_played_in_its_own_words():
    stored = deal(EVENT, "classic", [EXPERT]).model_dump(exclude={"form"})
    played, _, _ = first_round(WORKING, RIGHT, EVENT.deal_type.model_validate(stored))
    assert not any("ANSWER" in cue for cue in played.cues())


def test_the_weak_house_bot_is_asked_again_and_then_read_for_sure():
    played = play(EVENT, "ranked", [skilled("Ada", SyllogismSkill, "weak")])
    assert len(second_askings(played)) == 1
    assert all(mark.sure for mark in played.marks("Ada").values())


def test_an_engines_extra_conclusions_do_not_spoil_a_revision():
    output = (
        "(((--> cat friendly) (stv 0.4846 0.9286)) ((--> cat cat) (stv 0.3 0.3932))"
        " ((--> friendly friendly) (stv 0.9 0.1776)) ((<-> cat cat) (stv 0.2903 0.401))"
        " ((--> (∪ cat cat) friendly) (stv 0.27 0.72)))"
    )
    assert round_marks(output, 3)[:2] == (8, 6)


def test_working_may_give_the_formula_before_its_figures():
    values = (Truth(0.53, 0.82), Truth(0.72, 0.59))
    question = deal(EVENT, "classic", [EXPERT]).questions["@ada_bot"][0]
    key = question.key.model_copy(update={"truths": (logic.deduction(*values),)})
    working = (
        "Deduction.\nf = f1 × f2 = 0.53 × 0.72 = 0.3816\n"
        "c = f1 × f2 × c1 × c2 = 0.3816 × 0.82 × 0.59 ≈ 0.1846"
    )
    share, _ = judge_trace(question.model_copy(update={"values": values, "key": key}), working)
    assert share == pytest.approx(1)
