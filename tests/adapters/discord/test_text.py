from hypothesis import given
from hypothesis import strategies as st

from adapters.chat import Author
from adapters.discord.text import MAX_CONTENT, pieces, with_handles, with_mentions

MAX = Author("1585938104332582916", "@max botnick", "Max", is_bot=True)
SHORT = Author("1585938104332582917", "@max", "Max", is_bot=True)
HANDLES = {int(author.id): author.handle for author in (MAX, SHORT)}


def test_the_longest_handle_wins_and_addresses_are_left_alone():
    content = with_mentions("@Max Botnick, @max. a@max @max.b", [SHORT, MAX])
    assert content == f"<@{MAX.id}>, <@{SHORT.id}>. a@max @max.b"


def test_each_account_is_mentioned_once_when_space_is_short():
    assert with_mentions("@max " * 300, [SHORT]) == f"<@{SHORT.id}> " + "@max " * 299


@given(st.lists(st.sampled_from(["@max", "@max botnick", " ", "`", "```", "\n", ".", "x"])))
def test_mentions_come_back_as_they_were_written(words):
    text = "".join(words)
    assert with_handles(with_mentions(text, [MAX, SHORT]), HANDLES) == text


@given(st.lists(st.tuples(st.sampled_from("a\n🦀"), st.integers(1, 2500)), max_size=5))
def test_pieces_fit_and_lose_nothing(runs):
    text = "".join(character * times for character, times in runs)
    assert "".join(pieces(text)) == text
    assert all(len(piece.encode("utf-16-le")) <= 2 * MAX_CONTENT for piece in pieces(text))
