"""A number reads the same as a short answer and as a labelled result."""

import pytest

from arena.reading.numbers import numbers_in
from arena.reading.results import Wanted, read_claims, standing
from arena.reading.short_answer import read_answer

QUESTION = "We have 84 boxes of 16. How many is that?"


def verdicts(reply, key):
    short = read_answer(reply, QUESTION, [key])
    claims = read_claims(f"(a) {reply}", [Wanted("a", QUESTION, key)], {"84", "16"}, 1)
    claim = standing(claims.by_result[0], key)
    return (short.verdict, short.sure), (
        bool(claim and claim.value == key),
        not claim or claim.sure,
    )


@pytest.mark.parametrize(
    ("reply", "key"),
    [
        *((reply, "1344") for reply in ("1344", "1,344", "1344.00", "1'344", "1_344", "１３４４")),
        ("It comes to 1.344 euros.", "1344"),
        ("It comes to 1.344,00 €.", "1344"),
        ("That makes 1 344 in all.", "1344"),
        ("That makes 1\u202f344 in all.", "1344"),
        (r"\boxed{1{,}344}", "1344"),
        (r"$\boxed{1,\!344}$", "1344"),
        (r"\(1\,344\)", "1344"),
        ("1.344e3", "1344"),
        (r"1.344 \times 10^{3}", "1344"),
        ("one thousand three hundred and forty-four", "1344"),
        ("The answer is [72].", "72"),
        ("[72]", "72"),
        ("Give me a second.\n240.", "240"),
        ("58,4 m", "58.4"),
        ("fifty-eight point four", "58.4"),
        ("0,125", "0.125"),
        ("1.204.500", "1204500"),
        ("12,04,500", "1204500"),
        ("1.2 million", "1200000"),
        (r"First I get \boxed{1244}. That drops a carry. **Final Answer** \boxed{1344}", "1344"),
    ],
)
def test_the_key_in_any_notation_is_right(reply, key):
    assert verdicts(reply, key) == ((True, True), (True, True))


@pytest.mark.parametrize(
    "reply",
    [
        *("1344e3", "1344 × 10^3", "13440", "134.4", "1.3440", "21 344", "1 344 000", "1344,5"),
        *("-1344", "−1344", "minus 1344", r"\boxed{-1344}", "1344 thousand", "1344k"),
        "First I get \\boxed{1344}. That adds a carry.\n\n**Final Answer**\n\\boxed{1244}",
    ],
)
def test_another_number_is_wrong(reply):
    assert [right for right, _ in verdicts(reply, "1344")] == [False, False]


def test_lists_ranges_and_names_are_not_joined_into_numbers():
    assert numbers_in("2,4 or 30-40, f1, 7 - 5") == {"2", "4", "30", "40", "7", "5"}
