from hypothesis import given
from hypothesis import strategies as st

from arena.reading.notices import has_words, spoken

PIECES = (
    "\n", " ", "```", "*", ".", "▉", "(1/2)", "\ufe0f", "Yes", "working", "NO_REPLY", "[SILENT]",
    "⏳", "⚠ ", "API ", "Command Approval", "Error: ", "500", "💻 terminal", "🔍 web_search",
    "." * 195,
)  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join))
def test_a_message_has_words_exactly_when_something_is_spoken(text):
    assert has_words(text) == bool(spoken(text))
