"""How punctual the referee is with 100 rooms playing staggered cues in one process.

The referee is the real one, with the Telegram adapter, APScheduler and SQLite on disk. A second
process holds the local server and one agent for each room. Every other cue is due at a set time,
as the Mosaic's facts are. The rest are due as a window ends, as in the Silent Game, so their
lateness includes closing that window and marking it.
"""

import argparse
import asyncio
import json
import multiprocessing
import random
import resource
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from adapters.chat import Message as Update
from adapters.local.telegram import LocalTelegram
from adapters.telegram import TelegramChat
from arena.cli.app import settle_memory
from arena.events.interface import Dealer, Event, Prompt, Room, Section, Tally, summed
from arena.log.entries import Agent, Entry, Frozen, Mark, Message, Opened
from arena.log.journal import Journal
from arena.log.store import open_store
from arena.referee.clock import scheduler_timer
from arena.referee.inbox import ChatLink
from arena.referee.referee import Referee
from arena.referee.together import together, with_background
from arena.transcript import Transcript

WINDOW = 5.0
PAUSE = 1.0


class DrillDeal(Frozen):
    offsets: dict[str, float]
    cues: int


class Drill(Event[Section, DrillDeal]):
    """Windows that run to their deadline, as the Silent Game's do, but six times as often."""

    name = title = "drill"
    section_type, deal_type = Section, DrillDeal

    def __init__(self, cues: int) -> None:
        self.cues = cues
        self.due: dict[str, tuple[str, float]] = {}  # its sort and time, by the text of the cue

    def deal(self, section: Section, dealer: Dealer) -> DrillDeal:
        count = len(dealer.agents)
        offsets = {a.handle: 1 + WINDOW * n / count for n, a in enumerate(dealer.agents)}
        return DrillDeal(offsets=offsets, cues=self.cues)

    def length(self, deal: DrillDeal) -> float:
        return (deal.cues + 1) * (WINDOW + PAUSE)

    async def play(self, room: Room, deal: DrillDeal) -> None:
        (seat,) = room.seats
        await room.wait(deal.offsets[seat.agent.handle])
        for n in range(deal.cues):
            prompt = Prompt(f"{seat.agent.name}/{n}", WINDOW, tagged=False, named=False)
            answer = await seat.ask(str(n), prompt, item=str(n))
            following = f"{seat.agent.name}/{n + 1}"
            if n % 2:
                self.due[following] = "as a window ends", answer.posted + WINDOW
            else:
                self.due[following] = "at a set time", answer.closed.t + PAUSE
                await room.wait(PAUSE)

    def marks(self, deal: DrillDeal, transcript: Transcript, agent: str) -> Iterable[Mark]:
        for answer in transcript.answers(self.name, agent):
            value = float(bool(answer.text))
            yield Mark(item=answer.cue.item, part="reply", value=value, out_of=1, reason="")

    def tally(self, deal: DrillDeal, marks: Sequence[Mark]) -> Tally:
        return summed(marks, ["reply"], deal.cues)

    def describe(self, deal: DrillDeal, agent: str) -> Iterable[str]:
        return ()


def host_agents(rooms: int, pipe: Connection) -> None:
    async def answer(chat: TelegramChat, room: str) -> None:
        cursor, luck = None, random.Random(room)
        await chat.open()
        while True:
            batch = await chat.pull(cursor, [room], wait=True)
            cursor = batch.cursor
            if any(isinstance(update, Update) for update in batch.updates):
                await asyncio.sleep(luck.uniform(0.5, WINDOW - 1))
                await chat.send(room, str(time.monotonic()), nonce="")

    async def host() -> None:
        server, agents, answering = LocalTelegram(), [], []
        await server.start()
        referee = server.add_bot("@referee_bot", "Referee")
        for n in range(rooms):
            room, bot = server.add_room(str(n)), server.add_bot(f"@agent{n}_bot", f"Agent{n}")
            for account in (referee, bot):
                server.join(room, account, admin=True)
            me = bot.author
            agents.append(Agent(handle=me.handle, name=me.name, id=me.id, room=room).model_dump())
            answering.append(answer(TelegramChat(bot.token, server.url), room))
        pipe.send((server.url, referee.token, agents))
        settle_memory()
        await together(answering)

    asyncio.run(host())


async def referee_them(url: str, token: str, agents: list[Agent], cues: int, path: Path) -> dict:
    drill, late, stored = Drill(cues), defaultdict(list), []
    deal = drill.deal(Section(), Dealer(1, drill.name, agents, True))

    class TimedChat(TelegramChat):
        async def send(self, room: str, text: str, **options: Any) -> str:
            if text in drill.due:
                sort, due = drill.due[text]
                late[sort].append(referee.clock.now() - due)
            return await super().send(room, text, **options)

    def time_storing(entry: Entry) -> None:
        if isinstance(entry, Message):
            stored.append(time.monotonic() - float(entry.text))

    chat = TimedChat(token, url)
    opened = Opened(
        uuid="drill", platform="telegram", referee=(await chat.open()).id, room=agents[0].room,
        agents=tuple(agents), pack="", pack_digest="", seed="1", commitment="", exhibition=True,
        own_questions=True, events=(), deal={},
    )  # fmt: skip
    async with open_store(path) as store:
        with scheduler_timer() as timer:
            journal = await Journal.load(store, await store.create([opened]))
            journal.follow(time_storing)
            link = ChatLink(chat=chat, room=opened.room, store=store, timer=timer, source="drill")
            referee = Referee(journal, link, None)
            inbox = referee.inbox
            await inbox.drain()
            settle_memory()
            await with_background(referee.play(drill, deal, agents), inbox.follow())
    await chat.close()
    return {
        **{f"lateness of a cue due {sort}, ms": spread(times) for sort, times in late.items()},
        "from an agent's send to its entry's commit, ms": spread(stored),
        "peak memory, MB": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024),
    }


def spread(seconds: list[float]) -> dict[str, float]:
    cuts = [round(1000 * cut, 1) for cut in statistics.quantiles(seconds, n=100)]
    worst = round(1000 * max(seconds), 1)
    return {"count": len(seconds), "median": cuts[49], "p99": cuts[98], "worst": worst}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=100)
    parser.add_argument("--cues", type=int, default=11, help="in each room")
    options = parser.parse_args()
    ours, theirs = multiprocessing.Pipe()
    host = multiprocessing.Process(target=host_agents, args=(options.rooms, theirs), daemon=True)
    host.start()
    url, token, agents = ours.recv()
    agents = [Agent(**fields) for fields in agents]
    with tempfile.TemporaryDirectory(dir=".") as folder:  # /tmp may be in memory
        figures = asyncio.run(referee_them(url, token, agents, options.cues, Path(folder, "a.db")))
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
