"""A reading is sure only on positive evidence, in a tournament as in `arena grade`."""

import re
from pathlib import Path

import pytest

from arena.reading.result import MAX_REPLY_CHARS
from arena.reading.truth import Belief, Statement, Truth, read_beliefs, read_truth
from arena.reading.truth.premises import given_belief
from arena.reading.truth.ranker import is_close
from scripts.truth_training.composing import labelled

TUNED = Path(__file__).parents[3] / "scripts" / "data" / "nal_tuned.toml"
PREMISES = ["((--> wasp insect) (stv 0.8 0.9))", "((--> insect animal) (stv 0.7 0.6))"]
ASK, TERMS = "(--> wasp animal)", ["wasp", "insect", "animal"]
KEY, VALUE = Statement("wasp", "animal"), Truth(0.56, 0.3)


def values_for(asked, beliefs):
    return [one.truth for one in beliefs if one.truth and one.statement in (None, asked)]


@pytest.mark.parametrize(
    "reply",
    [
        "f = 0.56, c = 0.3\n\nWritten as an interval, the belief is [0.17, 0.87].",
        "Frequency 0.56, confidence 0.3. No deduction from these could pass c = 0.54.",
        "wasp → animal (0.56, 0.3). Seeing one wasp at (1.0, 0.95) would swamp it.",
        "I had (0.56, 0.54), which is wrong. It's (0.56, 0.3); disregard the (0.56, 0.54).",
        "A) (0.56, 0.54)\nB) (0.56, 0.3)\nC) (0.75, 0.75)\nI choose B.",
        "The confidence isn't 0.54, it's 0.3. Frequency: 0.56.",
        "Columns are (confidence, frequency).\nwasp → animal (0.3, 0.56)",
        "frequency ...... 0.56\nconfidence ..... 0.3\nexpectation .... 0.52",
        "f = 5.6×10⁻¹, c = 3.0×10⁻¹",
        "frequency:0.56confidence:0.3",
        "W = wasp, N = animal. W → N (0.56, 0.3), and N → W (1.0, 0.23).",
        "wasp → animal (0.56, 0.3)\ncow → mammal (0.95, 0.85)",
        "wasp → animal (0.56, 0.3), low as it should be. animal → wasp has (1.0, 0.23).",
    ],
)
def test_other_numbers_do_not_displace_the_value(reply):
    assert read_truth(reply, PREMISES, ASK).verdict == VALUE
    assert values_for(KEY, read_beliefs(reply, PREMISES, TERMS).verdict) == [VALUE]


@pytest.mark.parametrize(
    "reply",
    [
        "Retracting my (stv 0.56 0.54), with nothing to put in its place.",
        "The other bot posted (0.56, 0.54). I can't verify it, so I have no answer.",
        "((--> wasp insect) (stv 0.8 0.5))",
    ],
)
def test_a_value_that_is_not_claimed_is_not_read(reply):
    assert read_truth(reply, PREMISES, ASK).verdict is None
    assert not values_for(KEY, read_beliefs(reply, PREMISES, TERMS).verdict)


@pytest.mark.parametrize(
    "reply",
    [
        "wasp → animal 56/30",
        "wasp → animal, most of them, and 0.3 on the other scale",
        "wasp → animal x0.56x0.3",
        "ANSWER: wasp → animal (0.56, 0.3)" + " " * MAX_REPLY_CHARS,
    ],
    ids=["hundredths", "one figure", "glued", "past the cap"],
)
def test_what_goes_unread_leaves_the_reading_unsure(reply):
    assert not read_truth(reply, PREMISES, ASK).sure
    assert not read_beliefs(reply, PREMISES, TERMS).sure


def test_one_value_may_be_given_to_both_directions():
    reply = "wasp → animal and animal → wasp both get (0.56, 0.3)"
    assert set(read_beliefs(reply, PREMISES, TERMS).verdict) == {
        Belief(KEY, VALUE),
        Belief(Statement("animal", "wasp"), VALUE),
    }


def test_a_tournament_reads_the_labelled_replies_as_surely():
    """The model is trained on these replies: this guards against regressions and no more."""
    examples, when_sure = labelled(TUNED), []
    for reply, premises, ask, label in examples:
        terms = set(re.findall(r"[a-z][\w-]*", " ".join(premises))) - {"stv"}
        reading = read_beliefs(reply, premises, terms)
        values = values_for(given_belief(ask).statement, reading.verdict)
        if reading.sure:
            when_sure.append(is_close(values[0] if len(values) == 1 else None, label))
    assert sum(when_sure) / len(when_sure) >= 0.99
    assert len(when_sure) / len(examples) >= 0.9
