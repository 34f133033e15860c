"""Plays one event with the real referee, in virtual time, against minds of a test's choosing."""

import inspect
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from adapters.memory import MemoryGroup
from arena.bots.client import BotClient, Habits
from arena.bots.skills import RollCallSkill, SkilledResponder
from arena.events.interface import Dealer
from arena.events.marking import COPY
from arena.log.entries import Agent, Attendance, Opened
from arena.log.journal import Journal
from arena.referee.clock import Timer
from arena.referee.inbox import ChatLink
from arena.referee.referee import Referee
from arena.referee.together import with_background
from arena.simulation import instant, run_virtual
from tests.support.memory import MemoryStore

MAIN = "main"


class Says:
    """A responder made of a function from a message to a reply or None. It may be async."""

    def __init__(self, function):
        self._function = function

    async def reply(self, heard):
        reply = self._function(heard)
        return await reply if inspect.isawaitable(reply) else reply


@dataclass
class Player:
    name: str
    responder: Callable  # from the bot's Author to its mind
    habits: Habits = field(default_factory=Habits)
    room: str = MAIN
    hears: bool = True  # as the roll call found
    latency: float = 2.0
    kind: str = ""

    @property
    def agent(self):
        handle = f"@{self.name.lower()}_bot"
        return Agent(
            handle=handle, name=self.name, id=f"id-{handle[1:]}", room=self.room, kind=self.kind
        )


def skilled(name, skill, level="expert", **options):
    return Player(
        name, lambda me: SkilledResponder([RollCallSkill(me, level), skill(me, level)]), **options
    )


def saying(name, function, **options):
    return Player(name, lambda me: Says(function), **options)


@dataclass
class Played:
    event: object
    deal: object
    referee: Referee
    group: MemoryGroup

    @property
    def entries(self):
        return self.referee.journal.entries

    def marks(self, name):
        """By item and part."""
        marks = self.referee.done.marks.values()
        return {(m.item, m.part): m for m in marks if m.agent == f"@{name.lower()}_bot"}

    def tally(self, name):
        marks = [mark for mark in self.marks(name).values() if mark.part != COPY]
        return self.event.tally(self.deal, marks)

    def points(self, name):
        tally = self.tally(name)
        return round(min(100, max(0, 100 * sum(tally.parts.values()) / tally.out_of)), 2)

    def cues(self, room=MAIN):
        return self.group.texts(room, "@referee_bot")


@cache
def section(event, pack):
    text = (files("event_packs") / pack / f"{event.name}.toml").read_text(encoding="utf-8")
    return event.section_type.model_validate(tomllib.loads(text))


def deal(event, pack, players, seed=1):
    agents = [player.agent for player in players]
    return event.deal(section(event, pack), Dealer(seed, event.name, agents, pack == "ranked"))


def link_to(chat, store, room=MAIN, **more):
    return ChatLink(chat=chat, room=room, store=store, timer=Timer(), source="test", **more)


def opening(event, dealt, players, own_questions):
    return Opened(
        uuid="test", platform="telegram", referee="id-referee_bot", room=MAIN,
        agents=tuple(player.agent for player in players), pack="test", pack_digest="", seed="1",
        commitment="", exhibition=True, own_questions=own_questions, events=(event.name,),
        deal={event.name: dealt.model_dump(mode="json")},
    )  # fmt: skip


def bot_clients(group, players):
    """The players' bots, as coroutines that run until cancelled."""
    chats = [group.join(p.agent.handle, p.name, p.room) for p in players]
    return [
        BotClient(chat, chat.me, p.responder(chat.me), p.habits, "id-referee_bot").live([p.room])
        for chat, p in zip(chats, players, strict=True)
    ]


def play(event, pack, players, seed=1, runner=None, max_chars=4000, dealt=None, meddle=None):
    """`meddle(group)` is a coroutine function that runs beside play."""
    dealt = dealt or deal(event, pack, players, seed)
    dealt = event.deal_type.model_validate_json(dealt.model_dump_json())  # as the log returns it

    async def run():
        group, store = MemoryGroup(max_chars), MemoryStore()
        chat = group.join("@referee_bot", "Referee")
        roll = [
            Attendance(agent=p.agent.handle, present=True, hears=p.hears, latency=p.latency)
            for p in players
        ]
        number = await store.create([opening(event, dealt, players, pack == "ranked"), *roll])
        link = link_to(chat, store)
        referee = Referee(await Journal.load(store, number), link, runner and instant(runner))
        others = [
            referee.inbox.follow(),
            *bot_clients(group, players),
            *([meddle(group)] if meddle else []),
        ]
        await with_background(referee.play(event, dealt, [p.agent for p in players]), *others)
        faults = [e.reason for e in referee.journal.entries if e.kind == "unscored"]
        assert not any("fault in its code" in reason for reason in faults), faults
        return Played(event, dealt, referee, group)

    return run_virtual(run())
