from hypothesis import given
from hypothesis import strategies as st

from adapters.chat import Author
from adapters.text import utf16_length
from arena.bots.client import hear
from arena.events.interface import Prompt
from arena.log.entries import Agent
from arena.referee.wording import pieces_of, split

TEXT = st.text("ab \n🦀", min_size=1, max_size=900).map(str.strip).filter(bool)


@given(TEXT, st.integers(200, 500))
def test_parts_fit_and_lose_nothing_but_blank_space(text, limit):
    parts = split(text, limit)
    assert all(utf16_length(part) <= limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


@given(st.lists(TEXT, min_size=1, max_size=5), st.integers(500, 2000))
def test_each_agent_gets_one_window_and_finds_its_own_tag(texts, limit):
    agents = [Agent(handle=f"@bot{n}", name=f"Bot {n}") for n in range(len(texts))]
    prompts = {agent: Prompt(text, 10) for agent, text in zip(agents, texts, strict=True)}
    pieces = pieces_of(prompts, [f"K{n}" for n in range(len(texts))], "The lead.", limit)
    assert all(utf16_length(piece.text) <= limit for piece in pieces)
    asks = [(ask, piece) for piece in pieces for ask in piece.asks]
    assert [ask.agent for ask, _ in asks] == [agent.handle for agent in agents]
    for ask, piece in asks:
        assert hear(piece.text, Author("", ask.agent, "", True)).tag == ask.tag


def test_an_untagged_cue_cannot_be_taken_for_its_addressee_speaking():
    ada = Agent(handle="@ada", name="Ada")
    (piece,) = pieces_of({ada: Prompt("Is this your umbrella?", 10, tagged=False)}, [], "", 500)
    assert piece.text == "To Ada (@ada): Is this your umbrella?"
    assert hear(piece.text, Author("", "@ada", "Ada", True)).text == "Is this your umbrella?"
