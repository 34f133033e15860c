import pytest

from arena.reading.truth import Belief, Statement, Truth, read_beliefs, read_truth
from arena.reading.truth.premises import belief_and_terms

DEDUCTION = ["((--> robin bird) (stv 1.0 0.9))", "((--> bird animal) (stv 0.9 0.9))"]
REVISION = ["((--> road icy) (stv 0.2 0.8))", "((--> road icy) (stv 0.8 0.8))"]
CONDITIONAL = [
    "((==> (--> $1 bird) (--> $1 flyer)) (stv 0.8 0.9))",
    "((--> tweety bird) (stv 1 0.9))",
]
ASK = "(--> robin animal)"
KEY, REVERSE = Statement("robin", "animal"), Statement("animal", "robin")
VALUE = Truth(0.9, 0.729)


def beliefs(reply, premises=DEDUCTION, terms=("robin", "bird", "animal")):
    return read_beliefs(reply, premises, terms).verdict


@pytest.mark.parametrize(
    "reply",
    [
        "((--> robin animal) (stv 0.9 0.729))",
        "((-- robin animal) (stv 0.9 0.729))",
        "<robin --> animal>. %0.90;0.729%",
        "robin --&gt; animal &lt;0,9; 0,729&gt;",
        "Robins are animals, frequency 0.9, confidence 72.9%",
        r"$\text{robin} \to \text{animal}\ \langle 0.9,\ 0.729 \rangle$",
        "| Statement | f | c |\r\n|-|-|-|\r\n| robin → animal | 0.9 | 0.729 |",
        '{"subject": "robin", "predicate": "animal", "c": 0.729, "f": 0.9}',
        "robin → animal (we do not have animal → robin).\nf=0.9, c=0.729",
        "(0.9, 0.729) for robin → animal",
        "robin → animal, (c, f) = (0.729, 0.9)",
        "robin → animal f.9 c.729",
        "robin → animal ⟨9/10, 7.29/10⟩",
        "robin → animal (simple product): _0.9_, _0.729_",
        "Robins are animals. Frequency: nine tenths. Confidence: 0.9 * 0.9 * 0.9",
        "robin → animal: 0.9 (conf. 0.729). Let me know if that is wrong!",
        "Ada here. | Statement | f | c |\n|-|-|-|\n| robin → animal | 0.9 | 0.729 |",
        "robin → bird → animal (stv 0.9 ~0.729)",
        "f = 1.00.9 = 0.9\nc = 0.90.90.9 = 0.729\nSo a robin is an animal.",
        f"{' '.join(DEDUCTION)} gives ((--> robin animal) (stv 0.9 0.729))",
        "robin → animal, f=0.9, c=0.81. Wait, c = 0.729.",
        "robin → animal (0.9, 0.729). A naive product would give (0.9, 0.81).",
        "animal → robin (0.9, 0.729). Oops, wrong way round: robin → animal (0.9, 0.729)",
    ],
)
def test_one_conclusion_in_many_notations(reply):
    assert beliefs(reply) == (Belief(KEY, VALUE),)
    reading = read_truth(reply, DEDUCTION, ASK)
    assert (reading.verdict, reading.sure) == (VALUE, True)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "ok",
        " ".join(DEDUCTION),
        "What about (--> robin animal)?",
        "I can't say robins are animals.",
    ],
)
def test_nothing_is_concluded(reply):
    assert beliefs(reply) == ()
    assert read_truth(reply, DEDUCTION, ASK).verdict is None


def test_a_value_or_a_statement_may_stand_alone():
    assert beliefs("f=0.9, c=0.729") == (Belief(None, VALUE),)
    assert beliefs("Robins are animals.") == (Belief(KEY, None),)


def test_each_statement_keeps_its_own_value():
    reply = (
        "robin→animal (0.9, 0.729), the reverse (1.0, 0.42), and (<-> robin animal) (stv 0.9 0.4)"
    )
    assert beliefs(reply) == (
        Belief(KEY, VALUE),
        Belief(REVERSE, Truth(1.0, 0.42)),
        Belief(Statement("robin", "animal", "<->"), Truth(0.9, 0.4)),
    )
    assert read_truth(reply, DEDUCTION, "(<-> animal robin)").verdict == Truth(0.9, 0.4)


def test_a_statement_over_other_terms_takes_its_value_with_it():
    assert beliefs("((--> trout fish) (stv 0.5 0.4))") == ()


@pytest.mark.parametrize(
    "reply",
    [
        "robin → animal: (0.9, 0.729) or (0.9, 0.81)",
        "robin → animal, f = 0.9, c = 0.729 or 0.81",
        "(--> robin animal) (stv 0.9 0.729)\n(--> robin animal) (stv 0.9 0.81)",
    ],
)
def test_several_values_without_a_choice_are_all_returned(reply):
    assert beliefs(reply) == (Belief(KEY, VALUE), Belief(KEY, Truth(0.9, 0.81)))
    assert read_truth(reply, DEDUCTION, ASK).verdict is None


@pytest.mark.parametrize("joint", ["\n", ", ", "; ", " and ", " / ", "\nAlso "])
@pytest.mark.parametrize(
    "entry", ["robin → animal (0.9, {})", "(0.9, {})", "f=0.9, c={}", "(stv 0.9 {})"]
)
@pytest.mark.parametrize("confidences", [(0.729, 0.81), (0.81, 0.729), (0.85, 0.729, 0.5, 0.3)])
def test_a_list_of_values_is_never_read_as_one(joint, entry, confidences):
    reply = joint.join(map(entry.format, confidences)) + "\nThanks!"
    assert len([belief for belief in beliefs(reply) if belief.truth]) != 1
    assert read_truth(reply, DEDUCTION, ASK).verdict is None


@pytest.mark.parametrize(
    ("share", "f"),
    [("9 in 10", 0.9), ("seven in eight", 0.875), ("fifty out of two hundred", 0.25)],
)
def test_a_share_is_a_frequency(share, f):
    reply = f"robin → animal, frequency {share}, confidence 0.729"
    assert beliefs(reply) == (Belief(KEY, Truth(f, 0.729)),)


@pytest.mark.parametrize("premise", [*DEDUCTION, *CONDITIONAL, ASK, "(<-> sea_cow x-ray2)"])
def test_a_premise_is_the_same_however_it_is_spaced(premise):
    (belief, terms), spaced = belief_and_terms(premise), belief_and_terms(f" {premise} ")
    assert (belief, set(terms)) == (spaced[0], set(spaced[1]))


def test_a_revision_has_the_statement_of_its_premises():
    revised = (Belief(Statement("road", "icy"), Truth(0.5, 0.889)),)
    assert beliefs(f"{' '.join(REVISION)} => (stv 0.5 0.889)", REVISION, ["road", "icy"]) == revised
    assert beliefs(" ".join(REVISION), REVISION, ["road", "icy"]) == ()


def test_a_rule_with_its_variable_bound_is_no_conclusion():
    reply = "Birds fly (0.8, 0.9), so with $1 = Tweety, Tweety can fly (0.8, 0.648)."
    assert beliefs(reply, CONDITIONAL, ["Tweety", "bird", "flyer"]) == (
        Belief(Statement("tweety", "flyer"), Truth(0.8, 0.648)),
    )


@pytest.mark.parametrize(
    "reply",
    [
        "robin → animal gets 0.9, then 0.81, then 0.73",
        "robin → animal with confidence 0.73",
        "robin → animal, f=0.9, c=1.8",
        "robin → animal (0.9, 0.81). Sorry, once the frequency goes in as well it comes to 0.73",
    ],
)
def test_a_doubtful_reading_says_so(reply):
    assert not read_truth(reply, DEDUCTION, ASK).sure
    assert not read_beliefs(reply, DEDUCTION, ["robin", "animal"]).sure


def test_the_evidence_is_the_deciding_line():
    reply = "Draft: (0.9, 0.81)\nANSWER: Robins are animals (0.9, 0.729)\nThanks!"
    assert read_truth(reply, DEDUCTION, ASK).evidence == "ANSWER: Robins are animals (0.9, 0.729)"


def test_a_value_for_a_question_that_cannot_be_read_is_unsure():
    assert not read_truth("(stv 0.5 0.5)", DEDUCTION, "???").sure
