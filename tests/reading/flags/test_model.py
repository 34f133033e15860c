import tomllib
from itertools import combinations
from math import exp
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.reading.flags import read_flags
from arena.reading.flags.model import COLUMNS, likeliest, trained
from arena.reading.notices import spoken

HARD = Path(__file__).parents[3] / "scripts" / "data" / "claims_hard_tuned.toml"
scores = st.floats(-8, 8)


@given(st.lists(scores, min_size=5, max_size=5), st.lists(scores, min_size=6, max_size=6))
def test_the_likeliest_set_is_that_of_trying_every_set(of_claim, of_size):
    weights = {
        frozenset(flags): exp(of_size[size] + sum(of_claim[n - 1] for n in flags))
        for size in range(6)
        for flags in combinations(range(1, 6), size)
    }
    flags, probability = likeliest(of_claim, of_size)
    assert weights[flags] == pytest.approx(max(weights.values()))
    assert probability == pytest.approx(weights[flags] / sum(weights.values()))


@pytest.mark.parametrize("score", [-1e6, 1e6])
def test_extreme_scores_on_the_longest_list_give_a_probability(score):
    flags, probability = likeliest([score] * 99, [0.0] * 100)
    assert (len(flags), probability) == (99 if score > 0 else 0, pytest.approx(1))


def test_the_shipped_weights_fit_the_columns():
    assert {len(row) for row in trained().of_reply.values()} == {len(COLUMNS)}


def test_hard_replies_are_unsure_rather_than_wrong():
    """The reader was tuned on these replies: this guards against regressions and no more."""
    readings = [
        (read_flags(spoken(reply), question["claims"]), set(flags))
        for question in tomllib.loads(HARD.read_text("utf-8"))["question"]
        for flags, reply in question["replies"]
    ]
    when_sure = [(reading.verdict or set()) == flags for reading, flags in readings if reading.sure]
    assert len(when_sure) / len(readings) >= 0.5
    assert sum(when_sure) / len(when_sure) >= 0.96
