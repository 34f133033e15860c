from functools import partial

import pytest

from arena.reading.truth import Truth
from arena.reading.truth.belief import same, terms_of
from arena.reading.truth.features import Scene
from arena.reading.truth.premises import given_belief
from arena.reading.truth.ranker import _score, best_candidate
from arena.reading.truth.reply import parse
from arena.reading.truth.verdict import by_rules
from scripts.truth_training.composing import Example, composed
from scripts.truth_training.fitting import fitted

PREMISES = ["((--> wasp insect) (stv 0.8 0.9))", "((--> insect animal) (stv 0.7 0.6))"]
ASK = "(--> wasp animal)"


@pytest.mark.parametrize(
    ("label", "expected"),
    [(Truth(0.5, 0.4), Truth(0.3, 0.2)), (Truth(0.4, 0.5), Truth(0.2, 0.3)), (None, None)],
)
def test_the_model_learns_what_its_labels_say(label, expected):
    weights = fitted([Example("zig 0.5 zag 0.4", PREMISES, ASK, label)] * 5)
    asked = given_belief(ASK).statement
    read, is_asked = parse("zig 0.3 zag 0.2", PREMISES, terms_of(asked)), partial(same, asked)
    scene = Scene(read, by_rules(read, is_asked), is_asked)
    assert best_candidate(scene, weights).truth == expected


def test_a_composed_reply_holds_the_numbers_of_its_label():
    examples = list(composed([Example("(stv 0.56 0.3)", PREMISES, ASK, Truth(0.56, 0.3))], 2000))
    assert {example.label is None for example in examples} == {True, False}
    for reply, _, _, label in examples:
        assert label is None or (str(label.f) in reply and str(label.c) in reply)


def test_the_order_of_features_does_not_change_a_score():
    weights = {"words": {"a": 0.1, "b": 0.2, "c": 0.3}}
    assert _score(weights, [("words", "abc")]) == _score(weights, [("words", "cba")])
