"""Plays the Masters through the real tournament, in virtual time."""

from dataclasses import dataclass

from adapters.memory import MemoryGroup
from arena.bots.masters import masters_responder
from arena.events.registry import event_and_deal
from arena.organiser.tournament import Tournament
from tests.support.games import played
from tests.support.playing import Player, Says


def reference(name, lacks=None, **options):
    """The complete reference agent, or one that lacks a faculty."""
    return Player(name, lambda me: masters_responder(me, lacks), **options)


def altered(name, change, lacks=None, **options):
    """The reference agent, with `change(heard, reply)` between it and the room."""

    def responder(me):
        own = masters_responder(me, lacks)

        async def reply(heard):
            return change(heard, await own.reply(heard))

        return Says(reply)

    return Player(name, responder, **options)


@dataclass
class Masters:
    tournament: Tournament
    group: MemoryGroup

    @property
    def entries(self):
        return self.tournament.journal.entries

    def deal(self, event):
        return event_and_deal(self.tournament.journal.opened.deal, event)[1]

    def standing(self, name):
        return next(one for one in self.tournament.results().standings if one.name == name)

    def points(self, name, event):
        return self.standing(name).events[event].points

    def finding(self, name, event):
        return self.standing(name).findings[event]

    def marks(self, name, event):
        """By item and part."""
        marks, handle = self.tournament.sheet.marks.values(), f"@{name.lower()}_bot"
        return {(m.item, m.part): m for m in marks if (m.agent, m.event) == (handle, event)}

    def cues(self, event):
        return [entry for entry in self.entries if entry.kind == "cue" and entry.event == event]


def play_masters(players, *events, seed=7, meddle=None, pack="masters", **plan):
    """With no events, all are played. `meddle(group)` is a coroutine that runs beside play."""
    games = Masters(*played(players, meddle, pack=pack, events=events, seed=str(seed), **plan))
    faults = [entry.reason for entry in games.entries if entry.kind == "unscored"]
    assert not any("fault in its code" in reason for reason in faults), faults
    return games
