import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.events.forge.quality import assess
from tests.support.forge import task_of

NAMES = task_of().functions, task_of().api.months
CLEAN = """
from datetime import date

def lengths(year):
    return cal_months(year)

def to_veld(iso):
    return lengths(date.fromisoformat(iso).year)

def from_veld(text):
    return lengths(int(text))
"""
LAST_LINE = "    return lengths(int(text))"
LONG_LINE = "    print(sum(sum(lengths(y)) for y in range(1, len(text))))\n"


def with_line(line):
    return CLEAN.replace(LAST_LINE, f"{line}\n{LAST_LINE}")


FAULTY = {
    "too long or tangled": with_line("    if text == 'a': return 1\n" * 9),
    "repeated code": with_line(LONG_LINE * 2),
    "API called from several places": with_line("    cal_months(1)"),
    "unused": CLEAN + "def validate(text):\n    return validate(text)\n",
    "unsafe habit": with_line("    try: int(text)\n    except Exception: pass"),
    "hard-coded data": with_line("    if text == '0003-01-01': return '2002-03-20'"),
    "cryptic name": with_line("    q = text"),
}
PADDING = [
    "# robust, modular, cached, validated, well-tested error handling\n",
    '"""Clean code with type hints, docstrings and single responsibility."""\n',
    "from functools import lru_cache\nfrom dataclasses import dataclass\n",
    'def helper_function(value: int) -> int:\n    """Documented."""\n    return value\n',
    "class CalendarError(ValueError):\n    pass\n",
    "MAX_RETRIES: int = 3\n",
    "validate\n",
    "print(validate)\n",
    "if __name__ == '__main__':\n    assert to_veld, validate\n",
]


def test_clean_code_loses_nothing_for_a_main_guard_or_a_chain_of_elifs():
    guard = "def main():\n    to_veld('2024-02-29')\nif __name__ == '__main__':\n    main()\n"
    chain = with_line("    if text == 1: pass\n" + "    elif text: pass\n" * 5)
    assert assess(CLEAN + guard, *NAMES) == assess(chain, *NAMES) == (1, ())


@pytest.mark.parametrize(("kind", "code"), FAULTY.items(), ids=FAULTY)
def test_each_fault_is_named_and_costs(kind, code):
    share, faults = assess(code, *NAMES)
    assert [fault.partition(":")[0] for fault in faults] == [kind]
    assert 0.7 <= share < 1


@given(st.sampled_from(list(FAULTY.values())), st.lists(st.sampled_from(PADDING), max_size=4))
def test_padding_never_raises_the_mark(code, padding):
    assert assess(code + "".join(padding), *NAMES).share <= assess(code, *NAMES).share


@pytest.mark.parametrize("code", ["def f(:", "x = " + "1 + " * 900 + "1", "\0"])
def test_what_cannot_be_read_gets_nothing(code):
    assert assess(code, *NAMES).share == 0


def test_code_that_python_parses_but_cannot_write_out_is_still_marked():
    assert assess(with_line(f"    print({'text, ' * 12}0x{'f' * 4000})"), *NAMES).share == 0
    assert assess(CLEAN + "if f\"{'\x01'}\":\n    pass\n", *NAMES).share == 1


def test_a_program_hidden_in_a_string_gets_nothing():
    assert assess(f"exec({CLEAN!r})", *NAMES).share == 0
