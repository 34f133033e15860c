"""The Mosaic: facts arrive one by one, and a last query needs several of them.

`deal` makes one set of facts for all, and a query for each agent. This module posts them, and
`marks` scores the answer, its sources and its speed.
"""

from collections.abc import Iterable, Sequence

from arena.events.interface import (
    Dealer,
    Event,
    Grounds,
    Notable,
    Prompt,
    Room,
    Tally,
    Timing,
    summed,
)
from arena.events.mosaic.deal import MosaicDeal, MosaicSection, Query, deal_mosaic
from arena.events.mosaic.marks import ITEM, PARTS, describe_key, grounds_of, mark_query, read
from arena.events.mosaic.masters import MastersMosaic
from arena.events.shared.asking import post_background, with_request
from arena.events.shared.specifics import hints_for
from arena.log.entries import Mark
from arena.transcript import Answer, Transcript

OPENING = (
    "Some reading notes will follow, one at a time, each with its source. They need no reply. "
    "Keep them in mind and take them as true: a question about them comes afterwards."
)


class Mosaic(Event[MosaicSection, MosaicDeal]):
    name = "mosaic"
    title = "The Mosaic"
    number = 4
    in_subtotal = True
    scorer = 2
    section_type = MosaicSection
    deal_type = MosaicDeal
    notable = (Notable("accuracy", "full", "Put the pieces together"),)
    independent_items = False
    in_two_sittings = MastersMosaic()

    def deal(self, section: MosaicSection, dealer: Dealer) -> MosaicDeal:
        return deal_mosaic(section, dealer)

    def length(self, deal: MosaicDeal, timing: Timing) -> float:
        return deal.drip + timing.say(1 + len(deal.facts)) + timing.ask(deal.window)

    async def play(self, room: Room, deal: MosaicDeal) -> None:
        await post_background(room, "opening", OPENING, ITEM, "brief")
        for n, fact in enumerate(deal.facts, 1):
            await post_background(room, f"fact/{n}", fact.text, ITEM, "fact")
            await room.wait(deal.drip / len(deal.facts))
        agents = [seat.agent.handle for seat in room.seats]
        await room.ask(ITEM, {a: _prompt(deal, deal.queries[a]) for a in agents}, item=ITEM)

    def marks(self, deal: MosaicDeal, transcript: Transcript, agent: str) -> Iterable[Mark]:
        answer = transcript.answer(self.name, agent, ITEM)
        return mark_query(deal, deal.queries[agent], answer) if answer else ()

    def grounds(self, deal: MosaicDeal, transcript: Transcript, mark: Mark) -> Grounds:
        answer = transcript.answer(self.name, mark.agent, ITEM)
        return grounds_of(mark, deal.points, len(deal.queries[mark.agent].sources), answer)

    def tally(self, deal: MosaicDeal, marks: Sequence[Mark]) -> Tally:
        total = summed(marks, PARTS, sum(getattr(deal.points, part) for part in PARTS))
        share = total.parts["accuracy"] / deal.points.accuracy
        earned = {part: share * total.parts[part] for part in ("attribution", "latency")}
        return Tally({**total.parts, **earned}, total.out_of)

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
