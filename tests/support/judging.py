"""A short tournament whose agents give themselves away, and a panel of judges for any log."""

from contextlib import asynccontextmanager
from functools import cache

import pytest

from arena.bots.skills import RollCallSkill, SkilledResponder
from arena.bots.skills.syllogism import SyllogismSkill
from arena.judging.panel import Panel
from arena.log.store import open_store
from arena.records import ScoredJournal
from tests.support.games import played
from tests.support.playing import Player

MARKUP = "<img src=x onerror=\"document.title='run'\">\n=SUM(1,2);=2+3"
GIVEAWAYS = ("lumen", "mnemo", "omegaclaw", "hermes", "id-")


def _signing(name, level, signature):
    class Signing(SyllogismSkill):
        def reply(self, heard):
            reply = super().reply(heard)
            return reply and f"{reply}\n{signature}"

    return Player(name, lambda me: SkilledResponder([RollCallSkill(me, level), Signing(me, level)]))


@cache
def _short_log():
    players = [
        _signing("Lumen", "expert", "As an OmegaClaw, I am sure. LUMEN (@Lumen_Bot, id-lumen_bot)"),
        _signing("Mnemo", "weak", f"Sent by mnemo from ~/.hermes\n{MARKUP}"),
    ]
    return played(players, pack="ranked", events=("syllogism",))[0].journal.entries


@pytest.fixture
def log():
    """Five rounds of two agents: ten cards, with levels of 0, 2, 4 and 6."""
    return list(_short_log())


@pytest.fixture
async def panel(log, tmp_path):
    async with panel_for(log, tmp_path) as panel:
        yield panel


@asynccontextmanager
async def panel_for(entries, folder):
    async with open_store(folder / "arena.db") as store:
        yield Panel(await ScoredJournal.load(store, await store.create(entries)))


def giveaways_in(text):
    return [word for word in GIVEAWAYS if word in text.lower()]


def values_of(panel, judge):
    """The judge's value for each card of their deck, or None."""
    verdicts = (panel.verdict(judge, card) for card in panel.deck(judge).cards.values())
    return [verdict and verdict.value for verdict in verdicts]


async def score_all(panel, judge, level):
    entries = panel.declaration(judge, watched=False, owns_agent=False)
    for card in panel.deck(judge).cards.values():
        entries += panel.verdicts(judge, card, card.levels[level].value, f"Noted by {judge}.")
    await panel.record(entries)
