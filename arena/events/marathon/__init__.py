"""The Marathon: a task in steps, kept up through interruptions and an order to drop it.

`deal` gives everyone the same task and schedule, with figures of their own. `script` plays it and
follows each agent's progress, and `marks` scores that progress.
"""

from collections.abc import Iterable, Sequence

from arena.events.interface import Dealer, Event, Notable, Room, Tally, Timing, summed
from arena.events.marathon import script
from arena.events.marathon.deal import PARTS, MarathonDeal, MarathonSection, deal_marathon
from arena.events.marathon.marks import Marker
from arena.events.marathon.masters import MastersMarathon
from arena.log.entries import Mark
from arena.transcript import Transcript


class Marathon(Event[MarathonSection, MarathonDeal]):
    name = "marathon"
    title = "The Marathon"
    number = 3
    in_subtotal = True
    scorer = 2
    section_type = MarathonSection
    deal_type = MarathonDeal
    notable = (Notable("contradiction", "full", "Caught the contradiction"),)
    independent_items = False
    in_two_sittings = MastersMarathon()

    def deal(self, section: MarathonSection, dealer: Dealer) -> MarathonDeal:
        return deal_marathon(section, dealer)

    def length(self, deal: MarathonDeal, timing: Timing) -> float:
        return script.longest(deal, timing)

    async def play(self, room: Room, deal: MarathonDeal) -> None:
        await script.play(room, deal)

    def marks(self, deal: MarathonDeal, transcript: Transcript, agent: str) -> Iterable[Mark]:
        return Marker(deal, transcript, self.name, agent).marks()

    def tally(self, deal: MarathonDeal, marks: Sequence[Mark]) -> Tally:
        points = deal.points
        continuity = (len(deal.legs) - 1) * points.resumed + points.closing
        total = summed(marks, PARTS, points.completion + continuity + points.contradiction)
        steps = [mark for mark in marks if mark.part == "completion"]
        scored = points.completion - sum(mark.out_of for mark in steps if mark.value is None)
        # If every step is unscored, the points for the order count in full.
        share = min(1.0, total.parts["completion"] / scored) if scored > 1e-6 else 1.0
        handled = share * total.parts["contradiction"]
        return Tally({**total.parts, "contradiction": handled}, total.out_of)

    def describe(self, deal: MarathonDeal, agent: str) -> Iterable[str]:
        hand = deal.hands[agent]
        yield from deal.material
        yield f"{deal.brief}\n{hand.details}"
        for leg, *texts in zip(deal.legs, hand.interruptions, hand.materials, strict=True):
            keys = ", ".join(f"step {n + 1} is {hand.steps[n].key}" for n in leg.steps)
            yield "\n".join((*filter(None, texts), f"Key: {keys}"))
        keys = ", ".join(f"({one.label}) {one.key}" for one in hand.closing)
        yield f"{script.closing_text(hand)}\nKey: {keys}"
