import asyncio
from collections import Counter

import pytest

from adapters.memory import MemoryGroup
from arena.bots.client import Habits
from arena.errors import ArenaError
from arena.events.interface import Dealer
from arena.log.entries import Closed, Cue, Delivery, Message, Unscored
from arena.log.journal import Journal
from arena.referee.referee import Referee
from arena.referee.together import with_background
from arena.simulation import run_virtual
from tests.support.guessing import Guessing, guesser, subtract
from tests.support.memory import MemoryStore
from tests.support.playing import bot_clients, link_to, opening

PLAYERS = [
    guesser("Ada"),
    guesser("Bo", habits=Habits(thinks=7, links=False, repeats_tag=False)),
    guesser("Cy", room="own"),
]
AGENTS = [player.agent for player in PLAYERS]
DEAL = Guessing().deal(None, Dealer(1, "guessing", AGENTS, True))


class CrashError(ArenaError):
    pass


class DyingStore(MemoryStore):
    """Dies just before or just after it commits one entry, and takes no write until revived."""

    def __init__(self, at, committed):
        super().__init__()
        self.at, self.committed, self.dead = at, committed, False

    async def append(self, tournament, entries, cursor=None):
        before = len(self.logs[tournament])
        if not self.dead and self.at and before < self.at <= before + len(entries):
            self.at, self.dead = None, True
            if self.committed:
                await super().append(tournament, entries, cursor)
        if self.dead:
            raise CrashError
        return await super().append(tournament, entries, cursor)


def play(at=None, committed=True, downtime=100, event_after=None):
    async def referee_runs(store, chat, event):
        referee = Referee(await Journal.load(store, 1), link_to(chat, store), subtract)
        await referee.inbox.drain()
        await with_background(referee.play(event, DEAL, AGENTS), referee.inbox.follow())
        return referee

    async def twice(store, chat):
        try:
            return await referee_runs(store, chat, Guessing())
        except CrashError:
            await asyncio.sleep(downtime)
            store.dead = False
            return await referee_runs(store, chat, event_after or Guessing())

    async def run():
        group, store = MemoryGroup(), DyingStore(at, committed)
        chat = group.join("@referee_bot", "Referee")
        await store.create([opening(Guessing(), DEAL, PLAYERS, True)])
        referee = await with_background(twice(store, chat), *bot_clients(group, PLAYERS))
        return referee, group

    return run_virtual(run())


def values(table):
    return {mark_id[1:3]: mark.value for mark_id, mark in table.done.marks.items()}


def of_kind(table, kind):
    return [entry for entry in table.journal.entries if isinstance(entry, kind)]


def test_undisturbed_marks():
    marks = values(play()[0])
    assert [marks["number", agent.handle] for agent in AGENTS] == [1, 2, 3]
    assert [marks["hello", agent.handle] for agent in AGENTS] == [1, 1, 1]


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize("downtime", [0.5, 100])
def test_a_crash_at_any_entry_gives_the_same_marks(committed, downtime, stride):
    calm, _ = play()
    for at in range(2, len(calm.journal.entries) + 1, stride):
        table, group = play(at, committed, downtime)
        assert values(table) == values(calm), at
        assert len(of_kind(table, Cue)) == len(of_kind(calm, Cue)), at
        assert {closed.why for closed in of_kind(table, Closed)} == {"answered"}, at
        spoken = [update.id for update in group.updates if update.author.name != "Referee"]
        assert sorted(message.id for message in of_kind(table, Message)) == sorted(spoken), at
        posts = Counter((u.room, u.text) for u in group.updates if u.author.name == "Referee")
        doubts = sum(delivery.outcome == "in_doubt" for delivery in of_kind(table, Delivery))
        assert sum(posts.values()) - len(posts) <= doubts, at
        assert table.journal.last_t < calm.journal.last_t + 30, "downtime is not tournament time"


def test_a_script_that_no_longer_matches_unscores_its_event():
    class Reworded(Guessing):
        greeting = "Say hello, please."

    table, _ = play(at=30, event_after=Reworded())
    assert [(one.event, one.item) for one in of_kind(table, Unscored)] == [("guessing", "")]
    assert all(table.transcript.windows(agent.handle)[-1].closed for agent in AGENTS)


def test_a_fault_in_an_events_code_costs_that_event_and_not_the_tournament():
    class Faulty(Guessing):
        def marks(self, deal, transcript, agent):
            return {}["secret key"]

    table, _ = play(at=5, event_after=Faulty())
    (unscored,) = of_kind(table, Unscored)
    assert "KeyError in test_resume.py" in unscored.reason
    assert "secret" not in unscored.reason
    assert "guessing" in table.done.ended
