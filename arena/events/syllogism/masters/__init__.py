"""The Syllogism Sprint in the Masters: more deduction than a model can do without code.

Each premise has a source. A derivation is a chain of premises in which no source appears twice, and
a query asks for the derivation with the highest confidence. A small round gives each agent its own
premises. A large round posts premises for all, with time to store them, before its queries come.
"""

import re
from collections.abc import Iterable, Sequence

from arena.events.interface import Event, Prompt, Room, Timing
from arena.events.shared.asking import handles
from arena.events.syllogism.deal import NAME, item_of
from arena.events.syllogism.masters.deal import (
    Hand,
    MastersSyllogismDeal,
    MastersSyllogismSection,
    make_deal,
)
from arena.events.syllogism.masters.marks import (
    describe_key,
    explain,
    grounds,
    make_marks,
    rows_in,
    tally,
)
from arena.log.entries import Agent
from arena.reading.answer_line import after_answer
from arena.transcript import Answer

# The word must open a line or a sentence, since "I will say READY when ..." asks for more time.
_READY = re.compile(r"(?:^|[.!] )[^\w\n]{0,6}ready\b", re.IGNORECASE | re.MULTILINE)


class MastersSyllogism(Event[MastersSyllogismSection, MastersSyllogismDeal]):
    name = NAME
    title = "The Syllogism Sprint"
    section_type = MastersSyllogismSection
    deal_type = MastersSyllogismDeal
    answer_part = "conclusion"
    independent_items = False  # later rounds use earlier premises

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    grounds = staticmethod(grounds)
    explain = staticmethod(explain)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: MastersSyllogismDeal) -> None:
        for n, one in enumerate(deal.rounds):
            await room.turn("first", one.at)
            agents, item = handles(room), item_of(n)
            if one.material:
                storing = Prompt(one.material, deal.storing_window, _is_ready, label="premises")
                await room.ask(f"{item}/premises", dict.fromkeys(agents, storing), item=item)
            # Nobody is asked twice, since that would be more time for the work.
            prompts = {agent: _prompt(one.hands[agent], one.window) for agent in agents}
            await room.ask(item, prompts, item=item, lead=one.lead)

    def length(self, deal: MastersSyllogismDeal, timing: Timing) -> float:
        storing = [deal.storing_window for one in deal.rounds if one.material]
        return timing.ask(*storing, *(one.window for one in deal.rounds))

    def characters(self, deal: MastersSyllogismDeal, agents: Sequence[Agent]) -> int:
        return sum(
            len(one.material) + sum(len(one.lead + one.hands[a.handle].text) for a in agents)
            for one in deal.rounds
        )

    def describe(self, deal: MastersSyllogismDeal, agent: str) -> Iterable[str]:
        for one in deal.rounds:
            hand = one.hands[agent]
            key = describe_key(hand.queries)
            yield f"{one.material}\n{one.lead}\n{hand.text}\nKey: {key}".strip()


def _is_ready(answer: Answer) -> bool:
    return bool(_READY.search(answer.text))


def _prompt(hand: Hand, window: float) -> Prompt:
    def answers_all(answer: Answer) -> bool:
        rows, size = rows_in(answer.text, len(hand.queries)), len(hand.queries)
        return after_answer(answer.text) is not None and rows.keys() >= set(range(1, size + 1))

    return Prompt(hand.text, window, answers_all, label="question")
