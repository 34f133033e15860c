"""What the two readers share: labelled replies, any text at all, and linear work."""

import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.reading.flags import read_flags, reasons_by_claim
from arena.reading.result import MAX_REPLY_CHARS
from arena.reading.truth import Truth, read_beliefs, read_truth
from tests.support.shared_data import needs_shared_data, rows

WRITTEN = Path(__file__).parents[2] / "scripts" / "data"
PREMISES = ["((--> robin bird) (stv 1.0 0.9))", "((--> bird animal) (stv 0.9 0.9))"]
ASK = "(--> robin animal)"
CLAIMS = [f"The {name} is a planet" for name in ["Sun", "Moon", "Earth", "comet", "star", "dog"]]
PIECES = [
    *["robin", "animals", "-->", "(stv", "0.9", ",5", "73%", "f =", "confidence", "1/0", "or"],
    *["2", "7", "#3", "last", "false", "true", "not", "except", "all", "wait", "answer:", "Moon"],
    *["\n", ". ", ",", "|", "(", ")", "{", "}", '":', "\\", "*", "✗", "İ", "٣", "\ue003", "\x1c"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25)


def written(kind):
    for question in tomllib.loads((WRITTEN / f"{kind}_tuned.toml").read_text("utf-8"))["question"]:
        yield from ({**question, "label": a, "reply": b} for a, b in question["replies"])


def outcome(row):
    label = row["label"] or []
    if "claims" in row:
        reading = read_flags(row["reply"], row["claims"])
        return sorted(reading.verdict or ()) == label, reading.sure
    reading = read_truth(row["reply"], row["premises"], row["ask"])
    read = [reading.verdict.f, reading.verdict.c] if reading.verdict else []
    expected = [label["f"], label["c"]] if isinstance(label, dict) else label
    return read == pytest.approx(expected, abs=0.0005), reading.sure


@pytest.mark.parametrize(
    "source",
    [written, pytest.param(lambda kind: rows(f"replies/{kind}.jsonl"), marks=needs_shared_data)],
)
@pytest.mark.parametrize(
    ("kind", "targets"), [("nal", (0.96, 0.99, 0.9)), ("claims", (0.94, 0.98, 0.85))]
)
def test_labelled_replies_stay_read(source, kind, targets):
    """The rules were tuned on these replies: this guards against regressions and no more."""
    outcomes = [outcome(row) for row in source(kind)]
    when_sure = [right for right, sure in outcomes if sure]
    assert sum(right for right, _ in outcomes) / len(outcomes) >= targets[0]
    assert sum(when_sure) / len(when_sure) >= targets[1]
    assert len(when_sure) / len(outcomes) >= targets[2]


@given(texts, st.sampled_from([" ", ""]))
def test_any_text_is_read_within_what_was_asked(pieces, joiner):
    reply = joiner.join(pieces)
    numbers = set(range(1, len(CLAIMS) + 1))
    assert (read_flags(reply, CLAIMS).verdict or set()) <= numbers
    assert reasons_by_claim(reply, CLAIMS).keys() <= numbers
    found = read_beliefs(reply, PREMISES, ["robin", "animal"]).verdict
    assert len(set(found)) == len(found)
    for statement in filter(None, (belief.statement for belief in found)):
        assert {statement.subject, statement.predicate} <= {"robin", "animal"}


@given(
    st.integers(0, 1000),
    st.integers(1, 999),
    st.sampled_from(["(stv {} {})", "%{};{}%", "⟨{}, {}⟩", "frequency {} and confidence {}"]),
    st.sampled_from(".,"),
)
def test_any_value_is_read_back(f, c, form, point):
    value = form.format(*(str(n / 1000).replace(".", point) for n in (f, c)))
    assert read_truth(f"robin → animal {value}", PREMISES, ASK).verdict == Truth(f / 1000, c / 1000)


@given(st.sets(st.integers(1, len(CLAIMS)), min_size=1), st.sampled_from([", ", " ", " and "]))
def test_any_flags_are_read_back(flags, joiner):
    assert read_flags(f"False: {joiner.join(map(str, flags))}", CLAIMS).verdict == flags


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


def test_text_past_the_cap_is_not_read():
    padding = "\n" * MAX_REPLY_CHARS
    assert read_flags(f"2{padding}4", CLAIMS).verdict == {2}
    assert read_truth(f"{padding}(stv 0.9 0.729)", PREMISES, ASK).verdict is None
