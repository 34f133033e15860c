"""The Mosaic of the Masters: notes in the first sitting, and queries on them in the fresh room.

A query has two parts, each a number, and asks for the sources behind them. Nobody is asked a second
time, but the window stays open until an answer line comes.
"""

from collections.abc import Iterable, Sequence

from arena.events.interface import Event, Notable, Prompt, Room, Timing
from arena.events.mosaic.deal import NAME
from arena.events.mosaic.masters.deal import (
    UNKNOWN,
    MastersMosaicDeal,
    MastersMosaicSection,
    Query,
    item_of,
    make_deal,
)
from arena.events.mosaic.masters.marks import describe_key, grounds, make_marks, tally
from arena.events.shared.asking import handles, hints_for, post_background, spread
from arena.log.entries import Agent
from arena.reading.answer_line import after_answer
from arena.transcript import Answer

NOTES_SPAN = (0.02, 0.55)  # of the first sitting
QUERIES_SPAN = (0.62, 0.98)  # of the second


class MastersMosaic(Event[MastersMosaicSection, MastersMosaicDeal]):
    name = NAME
    title = "The Mosaic"
    section_type = MastersMosaicSection
    deal_type = MastersMosaicDeal
    notable = (Notable("accuracy", "full", "Remembered it in a fresh room"),)
    independent_items = False

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    grounds = staticmethod(grounds)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: MastersMosaicDeal) -> None:
        for n, batch in enumerate(deal.batches):
            await room.turn("first", spread(NOTES_SPAN, n, len(deal.batches)))
            await post_background(room, f"notes/{n + 1}", batch, item_of(0), "fact")
        for n in range(deal.rounds):
            await room.turn("second", spread(QUERIES_SPAN, n, deal.rounds))
            prompts = {agent: _prompt(deal, deal.queries[agent][n]) for agent in handles(room)}
            await room.ask(item_of(n), prompts, item=item_of(n), lead=deal.instructions)

    def length(self, deal: MastersMosaicDeal, timing: Timing) -> float:
        return timing.say(len(deal.batches)) + deal.rounds * timing.ask(deal.window)

    def characters(self, deal: MastersMosaicDeal, agents: Sequence[Agent]) -> int:
        queries = (agent.address + q.text for agent in agents for q in deal.queries[agent.handle])
        return sum(map(len, (*deal.batches, *queries))) + deal.rounds * len(deal.instructions)

    def describe(self, deal: MastersMosaicDeal, agent: str) -> Iterable[str]:
        yield from deal.batches
        yield deal.instructions
        for query in deal.queries[agent]:
            yield f"{query.text}\nKey: {describe_key(query)}"


def _prompt(deal: MastersMosaicDeal, query: Query) -> Prompt:
    def is_complete(answer: Answer) -> bool:
        return bool(after_answer(answer.text))

    hints = hints_for(key for key in query.keys if key != UNKNOWN)
    return Prompt(query.text, deal.window, is_complete, hints, label="question")
