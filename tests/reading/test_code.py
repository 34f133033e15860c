import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.reading.code import read_code
from tests.support.sandbox import sample_programs
from tests.support.shared_data import needs_shared_data

HEAD = "from datetime import date\n\nEPOCH = date(2000, 3, 20)"
BODY = 'def days(iso):\n    """Days since\nthe epoch."""\n    when = date.fromisoformat(iso)'
TAIL = "    return (when - EPOCH).days"
CODE = f"{HEAD}\n\n\n{BODY}\n{TAIL}"


def fenced(code, language="python"):
    return f"```{language}\n{code}\n```"


REPLIES = {
    "fenced": f"[K7] Here it is:\n{fenced(CODE)}\nThat's all.",
    "no language": fenced(CODE, ""),
    "fences on the code's lines": f"[K7] ```{CODE}```",
    "never closed": f"```py\n{CODE}",
    "tildes": f"~~~python\n{CODE}\n~~~",
    "in a list": "1. Code:\n" + "\n".join("   " + line for line in fenced(CODE).split("\n")),
    "windows": "\ufeff" + fenced(CODE).replace("\n", "\r\n"),
    "hard spaces": fenced(CODE.replace("    ", "\u00a0" * 4)),
    "two messages": f"{fenced(HEAD)}\nand the function:\n{fenced(BODY + chr(10) + TAIL)}",
    "split inside a function": f"{fenced(HEAD + chr(10) * 3 + BODY)} (1/2)\n{fenced(TAIL)} (2/2)",
    "split and opened again": f"```python\n{HEAD}\n\n\n{BODY}\n{fenced(TAIL)}",
    "split and stripped by the chat": fenced(CODE.replace("    when =", "when =")),
    "stripped before its last line": fenced(CODE.replace("    return", "return")),
    "cut inside a word": fenced(CODE.replace("fromiso", "from\niso")),
    "usage after": fenced(CODE) + "\n" + fenced("n = days('2001-01-01')\nprint(n)"),
    "usage by import": fenced(CODE) + "\n" + fenced("from solution import days\nn = days('')"),
    "output and shell": fenced("pip list", "sh") + fenced(CODE) + fenced("KeyError: 'x'", ""),
    "tests after": fenced(CODE) + fenced("import pytest\ndef test_days():\n    assert days"),
    "a replaced draft": fenced("import os\ndef days(iso:") + "\nSorry, again:\n" + fenced(CODE),
    "bare": f"@referee_bot [K7] {CODE}",
    "bare in prose": f"Sure, here's mine:\n\n{CODE}\n\nNote: done\nfor now, it (mostly) works.",
}


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_the_program_is_found(reply):
    assert read_code(reply) == CODE


@pytest.mark.parametrize(
    "reply",
    ["", "Let me check that", "I will def do it: import duties first", fenced("sleep 6", "")],
)
def test_talk_is_no_submission(reply):
    assert read_code(reply, [("notes.txt", "nothing yet")]) is None


def test_a_syntax_error_is_still_a_submission():
    assert read_code(fenced("def days(iso)\n    return 1")) == "def days(iso)\n    return 1"


def test_a_split_after_a_decorator_keeps_it():
    head, tail = "from functools import cache\n@cache", "def days(iso):\n    return 1"
    assert read_code(f"{fenced(head)}\n{fenced(tail)}") == f"{head}\n{tail}"


def test_a_correction_that_leans_on_the_draft_runs_after_it():
    correction = "def days(iso):\n    return EPOCH.day"
    assert read_code(fenced(CODE) + fenced(correction)) == f"{CODE}\n\n\n{correction}"


def test_the_newest_attached_program_wins_over_tests_notes_and_text():
    files = [
        ("a.py", "def old(): pass"),
        ("Solution.PY", "\ufeff" + CODE.replace("\n", "\r\n")),
        ("test_solution.py", "def check(): pass"),
        ("notes.md", fenced("def idea(): pass")),
    ]
    assert read_code(fenced("def excerpt(): pass"), files) == CODE


def test_a_program_is_found_in_a_text_file():
    assert read_code("attached", [("message.txt", REPLIES["fenced"])]) == CODE


@needs_shared_data
@pytest.mark.parametrize("program", sample_programs())
def test_sample_programs_survive_every_way_of_sending(program):
    lines = program.split("\n")
    chunks = ["\n".join(lines[start : start + 17]) for start in range(0, len(lines), 17)]
    replies = [fenced(program), f"Here you go:\n{program}\nHope it's right."]
    for reply in [*replies, "\n".join(map(fenced, chunks))]:
        assert behaviour(read_code(reply)) == behaviour(program)


def behaviour(code):
    """Without blank lines, and without the main guard, which is never run."""
    kept = "\n".join(line for line in code.partition("if __name__")[0].split("\n") if line)
    return ast.dump(ast.parse(kept))


PIECES = ["```", "```python\n", "\n", "    ", "def f(x):", "class A:", '"""', "(", "x = 1", "\0"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_any_text_gives_a_definition_or_nothing(text):
    code = read_code(text)
    assert code is None or any(word in code for word in ("def ", "class ", "lambda"))
