"""The Syllogism Sprint: conclusions with truth values, in Non-Axiomatic Logic.

`deal` makes the premises of each round, and works out the keys with the truth functions in `logic`.
This module asks the questions, `marks` scores the replies, and `explaining` puts a question into
plain words for the judges.
"""

from collections.abc import Iterable
from functools import partial

from arena.events.interface import Event, Prompt, Room, Timing
from arena.events.shared.asking import Asking, ask_room, handles, longest
from arena.events.syllogism.deal import (
    NAME,
    Question,
    SyllogismDeal,
    SyllogismSection,
    item_of,
    make_deal,
)
from arena.events.syllogism.explaining import explain
from arena.events.syllogism.marks import describe_key, doubt, make_marks, tally
from arena.events.syllogism.masters import MastersSyllogism

LEAD = (
    "Reason in Non-Axiomatic Logic. In (stv f c), the frequency f is the share of the evidence "
    "that is positive, and the confidence c is how much evidence there is. Give the conclusion "
    "with its truth value, name the rule and show your working."
)


class Syllogism(Event[SyllogismSection, SyllogismDeal]):
    name = NAME
    title = "The Syllogism Sprint"
    number = 1
    tie_break = 2
    in_subtotal = True
    scorer = 3
    section_type = SyllogismSection
    deal_type = SyllogismDeal
    answer_part = "conclusion"
    in_two_sittings = MastersSyllogism()

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    explain = staticmethod(explain)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: SyllogismDeal) -> None:
        for n in range(deal.rounds):
            askings = {agent: _asking(deal, deal.questions[agent][n]) for agent in handles(room)}
            await ask_room(room, item_of(n), askings, item=item_of(n), lead=LEAD)

    def length(self, deal: SyllogismDeal, timing: Timing) -> float:
        return deal.rounds * longest(deal.window, timing)

    def describe(self, deal: SyllogismDeal, agent: str) -> Iterable[str]:
        return (f"{one.text}\nKey: {describe_key(one)}" for one in deal.questions[agent])


def _asking(deal: SyllogismDeal, question: Question) -> Asking:
    prompt = Prompt(question.text, deal.window, hints=question.terms, label="question")
    return Asking(prompt, deal.form, partial(doubt, question))
