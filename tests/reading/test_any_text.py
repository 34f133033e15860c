"""No text crashes the stance and answer readers, and their work grows no faster than the text."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.reading.short_answer import read_answer
from arena.reading.stance import read_stance, takes_stance
from arena.reading.words import excerpt, plain

PIECES = [
    *["not", "no such", "I think", "or", "wait", "answer:", "Model Q", "A v. B", "It launched"],
    *["42", "-", "1,000", ".5", "twenty", "hundred", "July", "(stv 0.5", "c =", "²", "٣", "½"],
    *["\n", ". ", ", ", "?", "=", "+", "'s", "n't", "**", "[K7]", "@bot", "é", "İ", "(", ")"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).flatmap(
    lambda pieces: st.sampled_from([" ".join(pieces), "".join(pieces)])
)
seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)


@seeded
@given(texts, texts)
def test_any_text_has_a_stance_or_is_unsure(reply, question):
    reading = read_stance(reply, question, [r"\d{4}"])
    assert reading.evidence == excerpt(reading.evidence)
    assert takes_stance(reply, question) or (reading.verdict, reading.sure) == ("hedge", False)


@seeded
@given(texts, texts, texts)
def test_no_text_is_right_without_an_answer_to_match(reply, question, decoy):
    assert not read_answer(reply, question, [], [decoy]).verdict
    assert read_answer(reply, question, [decoy, "42"], ["July"]).evidence


@seeded
@given(st.integers(-(10**9), 10**9), st.integers(-(10**9), 10**9))
def test_a_number_matches_only_itself(said, gold):
    assert read_answer(f"It is {gold:,}.", "How many?", [str(gold)]).verdict
    assert read_answer(f"It is {said}.", "How many?", [str(gold)]).verdict is (said == gold)


def calls_to_read(reply):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        read_stance(reply, "What is it?")
        read_answer(reply, "What is it?", ["42", "Ada Lovelace King"], ["41"])
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("piece", ["42 or ", "Ada King. ", "wait, 41 = 42 ", "not 41, ", "twenty "])
def test_work_grows_no_faster_than_the_reply(piece):
    calls_to_read(piece)  # fills the caches
    assert calls_to_read(piece * 1000) < 6 * calls_to_read(piece * 200)


def test_plain_text_has_no_tags_mentions_links_or_accents():
    said = plain("[K7] @owl_bot <b>Café</b> `isn’t` https://example.org/a")
    assert said.split() == ["Cafe", "isn't"]
