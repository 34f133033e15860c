import pytest

from arena.events.copies import copy_flags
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
