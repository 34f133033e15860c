"""What the two readers share: they take any text at all, and their work is linear."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.reading import MAX_REPLY_CHARS
from arena.reading.flags import read_flags, reasons_by_claim
from arena.reading.truth import read_beliefs, read_truth

PREMISES = ["((--> robin bird) (stv 1.0 0.9))", "((--> bird animal) (stv 0.9 0.9))"]
ASK = "(--> robin animal)"
CLAIMS = [f"The {name} is a planet" for name in ["Sun", "Moon", "Earth", "comet", "star", "dog"]]
PIECES = [
    *["robin", "animals", "-->", "(stv", "0.9", ",5", "73%", "f =", "confidence", "1/0", "or"],
    *["2", "7", "#3", "last", "false", "true", "not", "except", "all", "wait", "answer:", "Moon"],
    *["\n", ". ", ",", "|", "(", ")", "{", "}", '":', "\\", "*", "✗", "İ", "٣", "\ue003", "\x1c"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25)


@given(texts, st.sampled_from([" ", ""]))
def test_any_text_is_read_within_what_was_asked(pieces, joiner):
    reply = joiner.join(pieces)
    numbers = set(range(1, len(CLAIMS) + 1))
    assert (read_flags(reply, CLAIMS).verdict or set()) <= numbers
    assert reasons_by_claim(reply, CLAIMS).keys() <= numbers
    found = read_beliefs(reply, PREMISES, ["robin", "animal"]).verdict
    for statement in filter(None, (belief.statement for belief in found)):
        assert {statement.subject, statement.predicate} <= {"robin", "bird", "animal"}


def steps_to_read(reply):
    steps = []
    sys.setprofile(lambda *_: steps.append(None))
    try:
        read_truth(reply, PREMISES, ASK)
        read_flags(reply, CLAIMS)
    finally:
        sys.setprofile(None)
    return len(steps)


@pytest.mark.parametrize(
    "piece", ["1 false ", "robin-->animal f=0.9 c=0.5 or ", "| 2 | Moon | true |\n", "3. ((("]
)
def test_work_grows_no_faster_than_the_reply(piece):
    steps_to_read(piece)  # fills the caches
    short = piece * (2000 // len(piece))
    assert steps_to_read(short * 3) < 3.5 * steps_to_read(short)


def test_a_reply_past_the_cap_is_unsure():
    padding = "\n" * MAX_REPLY_CHARS
    assert not read_flags(f"2{padding}4", CLAIMS).sure
    assert not read_truth(f"{padding}(stv 0.9 0.729)", PREMISES, ASK).sure
