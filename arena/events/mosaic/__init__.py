"""The Mosaic: facts arrive one by one, and a last query needs several of them.

`deal` makes one set of facts for all, and a query for each agent. This module posts them, and
`marks` scores the answer, its sources and its speed.
"""

from collections.abc import Iterable

from arena.events.interface import Event, Notable, Prompt, Room, Timing
from arena.events.mosaic.deal import NAME, MosaicDeal, MosaicSection, Query, make_deal
from arena.events.mosaic.marks import ITEM, describe_key, grounds, make_marks, read, tally
from arena.events.mosaic.masters import MastersMosaic
from arena.events.shared.asking import handles, hints_for, post_background, with_request
from arena.transcript import Answer

OPENING = (
    "Some reading notes will follow, one at a time, each with its source. They need no reply. "
    "Keep them in mind and take them as true: a question about them comes afterwards."
)


class Mosaic(Event[MosaicSection, MosaicDeal]):
    name = NAME
    title = "The Mosaic"
    number = 4
    in_subtotal = True
    scorer = 2
    section_type = MosaicSection
    deal_type = MosaicDeal
    notable = (Notable("accuracy", "full", "Put the pieces together"),)
    independent_items = False
    in_two_sittings = MastersMosaic()

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    grounds = staticmethod(grounds)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: MosaicDeal) -> None:
        await post_background(room, "opening", OPENING, ITEM, "brief")
        for n, fact in enumerate(deal.facts, 1):
            await post_background(room, f"fact/{n}", fact.text, ITEM, "fact")
            await room.wait(deal.drip / len(deal.facts))
        prompts = {agent: _prompt(deal, deal.queries[agent]) for agent in handles(room)}
        await room.ask(ITEM, prompts, item=ITEM)

    def length(self, deal: MosaicDeal, timing: Timing) -> float:
        return deal.drip + timing.say(1 + len(deal.facts)) + timing.ask(deal.window)

    def describe(self, deal: MosaicDeal, agent: str) -> Iterable[str]:
        query = deal.queries[agent]
        yield "\n".join(fact.text for fact in deal.facts)
        yield f"{query.text}\nKey: {describe_key(deal, query)}"


def _prompt(deal: MosaicDeal, query: Query) -> Prompt:
    def is_complete(answer: Answer) -> bool:
        return read(deal.facts, query, answer.text).complete

    hints = hints_for(part.key for part in query.results)
    text = with_request(query.text, deal.form)
    return Prompt(text, deal.window, is_complete, hints, label="question")
