"""A program that a gateway cuts at a fixed length, as OmegaClaw does."""

import ast
import asyncio

import pytest

from arena.bots.client import BotClient, Habits
from arena.events.forge import Forge
from arena.log.entries import Ran
from arena.reading.cut_code import rejoined
from arena.transcript.answer import HARD_CUT
from tests.support import playing
from tests.support.forge import EXPERT, programs_of
from tests.support.playing import play, saying
from tests.support.sandbox import run_trusted

PROGRAM = '''import math as m

def label(days, name):
    """Names a stretch of days."""
    total = 0  # counted from the epoch
    for length in months(days):
        if not length:
            raise ValueError("no such month")
        total += length * 12
    total -= 1
    return name if total > m.pi else None
'''


def test_no_cut_changes_a_program_that_is_joined_for_sure():
    text = f"Here it is:\n```python\n{PROGRAM}```"
    sure = 0
    for cut in range(text.index("import"), len(text) - 4):
        programs = rejoined((text[:cut].rstrip(), text[cut:].lstrip()), ("months",))
        trees = [ast.parse(code) for code in (PROGRAM, *programs)]
        for tree in trees:
            del tree.body[1].body[0]  # the docstring
        original, *found = map(ast.dump, trees)
        assert original in found, text[:cut]
        sure += len(found) == 1
    assert sure > 0.75 * len(PROGRAM)


@pytest.fixture(scope="module")
def program():
    return programs_of(play(Forge(), "classic", [EXPERT], runner=run_trusted))[-1]


def played_with_a_cut(monkeypatch, program, before, resends):
    """The cut falls right after the words `before`."""
    code = f"```python\n{program}\n```"
    reply = "x" * (HARD_CUT - code.index(before) - len(before) - 1) + "\n" + code

    class Cutting(BotClient):
        async def _answer(self, to, text):
            await asyncio.sleep(2)
            for start in range(0, len(text), HARD_CUT):
                await self._send(to.room, text[start : start + HARD_CUT].strip(), None)

    def responder(heard):
        if "costs no submission" in heard.text:
            return code if resends else None
        return reply

    monkeypatch.setattr(playing, "BotClient", Cutting)
    player = saying("Ada", responder, habits=Habits(repeats_tag=False))
    played = play(Forge(), "classic", [player], runner=run_trusted)
    return played, [entry.code for entry in played.entries if isinstance(entry, Ran)]


@pytest.mark.parametrize("before", ["def", "def ", "retu", "import", "import "])
def test_a_cut_on_a_space_or_in_a_word_is_mended(monkeypatch, program, before):
    played, runs = played_with_a_cut(monkeypatch, program, before, resends=False)
    assert (runs, played.points("Ada"), len(played.cues())) == ([program], 100, 1)


@pytest.mark.parametrize("resends", [True, False])
def test_a_cut_that_leaves_a_doubt_costs_no_submission(monkeypatch, program, resends):
    program += '\n\n\nassert "two words"'
    played, runs = played_with_a_cut(monkeypatch, program, '"two', resends)
    assert "costs no submission" in played.cues()[1]
    assert runs == [program if resends else program.replace("two words", "twowords")]
    assert played.tally("Ada").parts["correctness"] == 40
