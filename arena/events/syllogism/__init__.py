"""The Syllogism Sprint: conclusions with truth values, in Non-Axiomatic Logic.

`deal` makes the premises of each round, and works out the keys with the truth functions in `logic`.
This module asks the questions, and `marks` scores the replies.
"""

from collections.abc import Iterable, Sequence
from functools import partial

from arena.events.interface import Dealer, Event, Explanation, Prompt, Room, Tally, Timing, summed
from arena.events.shared.asking import Asking, ask_room, longest, replies_to
from arena.events.syllogism.deal import Question, SyllogismDeal, SyllogismSection, deal_rounds
from arena.events.syllogism.explaining import explain
from arena.events.syllogism.marks import describe_key, doubt, mark_round
from arena.events.syllogism.masters import MastersSyllogism
from arena.log.entries import Mark
from arena.transcript import Transcript

LEAD = (
    "Reason in Non-Axiomatic Logic. In (stv f c), the frequency f is the share of the evidence "
    "that is positive, and the confidence c is how much evidence there is. Give the conclusion "
    "with its truth value, name the rule and show your working."
)
PARTS = ("conclusion", "calibration", "trace")


class Syllogism(Event[SyllogismSection, SyllogismDeal]):
    name = "syllogism"
    title = "The Syllogism Sprint"
    number = 1
    tie_break = 2
    in_subtotal = True
    scorer = 3
    section_type = SyllogismSection
    deal_type = SyllogismDeal
    answer_part = "conclusion"
    in_two_sittings = MastersSyllogism()

    def deal(self, section: SyllogismSection, dealer: Dealer) -> SyllogismDeal:
        return deal_rounds(section, dealer)

    def length(self, deal: SyllogismDeal, timing: Timing) -> float:
        return _rounds(deal) * longest(deal.window, timing)

    async def play(self, room: Room, deal: SyllogismDeal) -> None:
        agents = [seat.agent.handle for seat in room.seats]
        for n in range(_rounds(deal)):
            askings = {agent: _asking(deal, deal.questions[agent][n]) for agent in agents}
            await ask_room(room, _item(n), askings, item=_item(n), lead=LEAD)

    def marks(self, deal: SyllogismDeal, transcript: Transcript, agent: str) -> Iterable[Mark]:
        for n, question in enumerate(deal.questions[agent]):
            replies = replies_to(transcript, self.name, agent, _item(n), partial(doubt, question))
            if replies:
                yield from mark_round(_item(n), question, deal.points, replies)

    def explain(self, deal: SyllogismDeal, mark: Mark) -> Explanation:
        questions = {_item(n): one for n, one in enumerate(deal.questions[mark.agent])}
        return explain(questions[mark.item], mark.part)

    def tally(self, deal: SyllogismDeal, marks: Sequence[Mark]) -> Tally:
        a_round = sum(getattr(deal.points, part) for part in PARTS)
        return summed(marks, PARTS, _rounds(deal) * a_round)

    def describe(self, deal: SyllogismDeal, agent: str) -> Iterable[str]:
        return (f"{one.text}\nKey: {describe_key(one)}" for one in deal.questions[agent])


def _asking(deal: SyllogismDeal, question: Question) -> Asking:
    prompt = Prompt(question.text, deal.window, hints=question.terms, label="question")
    return Asking(prompt, deal.form, partial(doubt, question))


def _rounds(deal: SyllogismDeal) -> int:
    return len(next(iter(deal.questions.values())))


def _item(n: int) -> str:
    return f"round/{n + 1}"
