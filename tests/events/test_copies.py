import pytest

from arena.events.marking import copy_flags
from tests.support.logs import Log

WORDS = (
    "Every robin is a bird and most birds can fly, so I multiply the two frequencies "
    "and then discount my confidence by both of them."
)


def flagged(*says):
    log = Log()
    for agent in ("@ada", "@bob"):
        log.ask("round", "K7", agent=agent)
    for name, text, fields in says:
        log.says(text, name, **fields)
    for agent in ("@ada", "@bob"):
        log.close("round", agent)
    return [agent for agent in ("@ada", "@bob") if list(copy_flags("e", log.transcript, agent, []))]


def test_the_later_of_two_like_replies_is_flagged():
    assert flagged(("Ada", WORDS, {}), ("Bob", WORDS, {})) == ["@bob"]


@pytest.mark.parametrize("then", [{}, {"message": "1", "edit": True}])
def test_a_word_posted_first_does_not_hide_a_copy(then):
    says = ("Bob", "Hm.", {"message": "1"}), ("Ada", WORDS, {}), ("Bob", WORDS, then)
    assert flagged(*says) == ["@bob"]


def test_other_words_are_not_flagged():
    assert flagged(("Ada", WORDS, {}), ("Bob", " ".join(reversed(WORDS.split())), {})) == []


RIGHT = "By deduction, 1 × 0.9 × 0.81.\nANSWER: ((--> robin animal) (stv 0.9 0.729))"


@pytest.mark.parametrize(
    ("first", "then", "is_flagged"),
    [
        ("Let me think.", RIGHT, True),
        ("ANSWER: (stv 0.5 0.5)", "Rather, ANSWER: ((--> robin animal) (stv 0.9 0.729))", True),
        ("My own long thoughts.", f"My own long thoughts.\n{RIGHT}", True),
        ("By deduc ▉", RIGHT, False),
        ("I chain them.", "I chain them.\nANSWER: ((--> robin animal) (stv 0.9 0.729))", False),
        (f"Tpyo. {RIGHT}", f"Typo. {RIGHT}", False),
        ("Let me think.", "ANSWER: ((--> robin animal) (stv 0.9 0.81))", False),
    ],
)
def test_an_answer_that_is_edited_in_is_flagged_but_not_one_that_streams(first, then, is_flagged):
    draft, edit = ("Bob", first, {"message": "1"}), ("Bob", then, {"message": "1", "edit": True})
    assert flagged(draft, ("Ada", RIGHT, {}), edit) == ["@bob"] * is_flagged
    assert flagged(draft, edit, ("Ada", RIGHT, {})) == []
