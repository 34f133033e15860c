import pytest

from arena.reading.answer_line import after_answer, answer_line, before_answer


@pytest.mark.parametrize(
    "reply",
    [
        "Some working.\nANSWER: 2, 4",
        "Some working. ANSWER: 2, 4",
        "so ANSWER:2, 4",
        "answer: 2, 4",
        "That is all. Final answer: 2, 4",
        "**ANSWER:** 2, 4",
        "**Answer**: 2, 4",
        "**ANSWER: 2, 4**",
        "*Answer:* 2, 4",
        "_ANSWER: 2, 4_",
        "> ✅ Answer: `2, 4`",
        "<b>Answer:</b> 2, 4",
        "ANSWER： 2, 4",
        "ANSWER: $2, 4$",
        "## Answer\n\n2, 4",
        "ANSWER:\r\n2, 4\r\n",
        "ANSWER:\n```text\n2, 4\n```",
        "```\nANSWER: 2, 4\n```",
        "ANSWER: 1\nNo, wait.\nANSWER: 2, 4",
        "ANSWER: 2, 4\nLet me know if you need more.",
    ],
)
def test_the_last_line_is_found_however_it_is_dressed(reply):
    assert answer_line(reply) == "2, 4"


@pytest.mark.parametrize(
    "reply", ["", "2, 4", "Here is how I got my answer: by counting.", "UNANSWER: 3", "Answer 3: x"]
)
def test_a_reply_without_the_label_has_no_line(reply):
    assert answer_line(reply) is None
    assert after_answer(reply) is None
    assert before_answer(reply) == reply


@pytest.mark.parametrize(
    ("reply", "line"),
    [
        ("ANSWER:", ""),
        ("ANSWER: 2,\n4\nThanks.", "2,\n4"),
        ("ANSWER: ((--> a b)\n  (stv 1 0.9))\nDone.", "((--> a b)\n(stv 1 0.9))"),
        ("ANSWER:\n- 2\n- 4\nDone.", "- 2\n- 4"),
    ],
)
def test_an_unfinished_line_runs_on(reply, line):
    assert answer_line(reply) == line


def test_an_answer_of_many_lines_is_all_that_follows():
    reply = "Working.\n**ANSWER:**\n```\n1 2\n3 4\n```\n"
    assert after_answer(reply) == "1 2\n3 4"
    assert before_answer(reply) == "Working."
