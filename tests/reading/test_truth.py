import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.reading.truth import Belief, Statement, Truth, read_beliefs, read_truth

DEDUCTION = ["((--> robin bird) (stv 1.0 0.9))", "((--> bird animal) (stv 0.9 0.9))"]
REVISION = ["((--> road icy) (stv 0.2 0.8))", "((--> road icy) (stv 0.8 0.8))"]
ASK = "(--> robin animal)"
KEY, REVERSE = Statement("robin", "animal"), Statement("animal", "robin")
VALUE = Truth(0.9, 0.729)
RAMBLING = "Maybe (0.9, 0.81)? No. animal --> bird (stv 0.2 0.3), and along the way 0.45.\n"
NOTATIONS = [
    "((--> robin animal) (stv 0.9 0.729))",
    "(--> Robin Animal) (STV .9 .729)",
    "((-- robin animal) (stv 0.9 0.729))",
    "((Inheritance robin animal) (stv 0.90, 0.729))",
    "<robin --> animal>. %0.90;0.729%",
    "robin --&gt; animal &lt;0,9; 0,729&gt;",
    "robin → animal, f = 0.9, c = 0.729",
    "Robins are animals, frequency 0.9, confidence 72.9%",
    r"$\text{robin} \to \text{animal}\ \langle 0.9,\ 0.729 \rangle$",
    r"robin \-\-\> animal \(stv 0\.9 0\.729\)",
    "(0.9, 0.729) for robin → animal",
    '{"subject": "robin", "predicate": "animal", "c": 0.729, "f": 0.9}',
]


def beliefs(reply, premises=DEDUCTION, terms=("robin", "bird", "animal")):
    return read_beliefs(reply, premises, terms)


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("frame", ["{}", RAMBLING + "ANSWER: {}", RAMBLING + "**Answer:**\n`{}`"])
def test_the_common_notations_are_read_for_sure(notation, frame):
    reading = beliefs(frame.format(notation))
    assert (reading.verdict, reading.sure) == ((Belief(KEY, VALUE),), True)


@pytest.mark.parametrize(
    "reply",
    [
        "| Statement | f | c |\r\n|-|-|-|\r\n| robin → animal | 0.9 | 0.729 |",
        "f = f1 × f2 = 1.0 × 0.9 = 0.9\nc = 0.9 × 0.9 × 0.9 ≈ 0.729\nSo a robin is an animal.",
        f"{' '.join(DEDUCTION)} gives ((--> robin animal) (stv 0.9 0.729))",
        "ANSWER: robin → animal (0.5, 0.5)\nNo.\nANSWER: robin → animal (0.9, 0.729)",
        "It follows that robin → animal.\nANSWER: (stv 0.9 0.729)",
        "ANSWER: robin → animal\n(stv 0.9 0.729)",
    ],
)
def test_working_and_premises_are_set_aside(reply):
    reading = beliefs(reply)
    assert (reading.verdict, reading.sure) == ((Belief(KEY, VALUE),), True)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 1000), st.integers(0, 1000), st.sampled_from(["{:g}", "{:.4f}"]))
def test_any_value_on_an_answer_line_is_read_back_even_a_premises(f, c, digits):
    for truth in (Truth(f / 1000, c / 1000), Truth(0.9, 0.9)):
        value = f"{digits.format(truth.f)} {digits.format(truth.c)}"
        reading = read_truth(f"ANSWER: ({ASK} (stv {value}))", DEDUCTION, ASK)
        assert (reading.verdict, reading.sure) == (truth, True)


@pytest.mark.parametrize("reply", ["", "ok", " ".join(DEDUCTION), RAMBLING + "ANSWER: none"])
def test_nothing_is_concluded(reply):
    assert (beliefs(reply).verdict, beliefs(reply).sure) == ((), True)


def test_a_value_or_a_statement_may_stand_alone():
    assert beliefs("f=0.9, c=0.729").verdict == (Belief(None, VALUE),)
    assert beliefs("Robins are animals.").verdict == (Belief(KEY, None),)


def test_each_statement_keeps_its_own_value():
    reply = "robin→animal (0.9, 0.729), animal→robin (1.0, 0.42), (<-> robin animal) (stv 0.9 0.4)"
    assert beliefs(reply).verdict[:2] == (Belief(KEY, VALUE), Belief(REVERSE, Truth(1.0, 0.42)))
    assert read_truth(reply, DEDUCTION, "(<-> animal robin)").verdict == Truth(0.9, 0.4)


def test_a_statement_over_other_terms_takes_its_value_with_it():
    assert beliefs("((--> trout fish) (stv 0.5 0.4))").verdict == ()


def test_a_revision_has_the_statement_of_its_premises():
    reading = beliefs(f"{' '.join(REVISION)} => (stv 0.5 0.889)", REVISION, ["road", "icy"])
    assert reading.verdict == (Belief(Statement("road", "icy"), Truth(0.5, 0.889)),)


@pytest.mark.parametrize("joint", ["\n", ", ", " and ", " or "])
@pytest.mark.parametrize("entry", ["robin → animal (0.9, {})", "(stv 0.9 {})"])
@pytest.mark.parametrize("label", ["", "ANSWER: "])
def test_a_list_of_values_is_no_choice(joint, entry, label):
    reply = label + joint.join(map(entry.format, (0.81, 0.729)))
    reading = read_truth(reply, DEDUCTION, ASK)
    assert reading.verdict != VALUE
    assert not reading.sure or (label and joint == "\n")


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        ("robin → animal, f=0.9, c=0.81. Wait, c = 0.729.", VALUE),
        ("robin → animal (0.9, 0.729). A naive product would give (0.9, 0.81).", VALUE),
        ("ANSWER: robin → animal (0.9, 0.81)\nTypo: c = 0.729", VALUE),
        ("ANSWER: robin → animal, f = 0.9, c = 0.729 or 0.81", VALUE),
        ("robin → animal, f=0.9, c=1.8", Truth(0.9, 1.8)),
        ("robin → animal with confidence 0.73", None),
        ("ANSWER: ((--> SUBJECT PREDICATE) (stv F C))", None),
    ],
)
def test_a_doubtful_reading_says_so(reply, guess):
    reading = read_truth(reply, DEDUCTION, ASK)
    assert (reading.verdict, reading.sure) == (guess, False)


def test_a_value_for_a_question_that_cannot_be_read_is_unsure():
    assert not read_truth("(stv 0.5 0.5)", DEDUCTION, "???").sure


@pytest.mark.parametrize("working", ["By inheritance → robins breathe.", "robin <-> similarity"])
def test_the_name_of_a_copula_beside_an_arrow_is_no_statement(working):
    reading = read_truth(f"{working}\nrobin → animal (0.9, 0.729)", DEDUCTION, ASK)
    assert (reading.verdict, reading.sure) == (VALUE, True)


@pytest.mark.parametrize(
    ("term", "written"), [("sea_bird", "Sea birds"), ("sea-bird", "sea-birds"), ("can", "cans")]
)
def test_a_term_may_hold_another_term_or_be_a_word_of_the_grammar(term, written):
    premises = [premise.replace("robin", term) for premise in DEDUCTION]
    reading = beliefs(f"{written} can be animals (0.9, 0.729)", premises, [term])
    assert reading.verdict == (Belief(Statement(term, "animal"), VALUE),)
