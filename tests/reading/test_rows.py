import pytest

from arena.reading.rows import read_rows


def colours(reply):
    return read_rows(reply, lambda row: next((c for c in ("red", "blue") if c in row), None))


@pytest.mark.parametrize(
    "reply",
    [
        "ANSWER:\nQ1: red\nQ2: blue",
        "ANSWER: Q1: red; Q2: blue",
        "ANSWER: Q1 red Q2 blue",
        "ANSWER: Q1: red\nANSWER: Q2: blue",
        "**Answer:**\n- **Q1:** red\n- **Q2:** blue",
        "```\nANSWER:\nq1 red\nq2 blue\n```",
        "| Query | Colour |\n|---|---|\n| Q1 | red |\n| Q2 | blue |",
        "| 1 | red |\n| 2 | blue |",
        "1. red\n2) blue",
        "### Question 1\nIt is red.\n\n### Question 2\nIt is blue.",
        "Q1 looks blue at first, and Q2 red.\nANSWER:\nQ1: red\nQ2: blue",
        "ANSWER: Q1: red; Q2: red\nSorry, a correction.\nANSWER: Q2: blue",
        "ANSWER: Q1: red; Q2: blue\nI nearly took Q2 for red.",
        "ANSWER:\nQ1: red\nQ2: blue\nQ1 took longest.",
    ],
)
def test_rows_are_found_however_they_are_laid_out(reply):
    assert colours(reply) == {1: "red", 2: "blue"}


def test_a_row_that_cannot_be_read_is_left_out():
    assert colours("ANSWER: Q1: green; Q12: blue\nFAQ3 red") == {12: "blue"}
