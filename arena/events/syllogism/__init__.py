"""The Syllogism Sprint: conclusions with truth values, in Non-Axiomatic Logic."""

from collections.abc import Iterable, Sequence

from arena.events.interface import Dealer, Event, Tally, summed
from arena.events.script import Prompt, Room
from arena.events.syllogism.deal import Question, SyllogismDeal, deal_rounds
from arena.events.syllogism.marks import beliefs_in, describe_key, mark_round
from arena.events.syllogism.section import SyllogismSection
from arena.log.entries import Mark
from arena.transcript import Answer, Transcript

LEAD = (
    "Reason in Non-Axiomatic Logic. In (stv f c), the frequency f is the share of the evidence "
    "that is positive, and the confidence c is how much evidence there is. Give the conclusion "
    "with its truth value, name the rule and show your working."
)
PARTS = ("conclusion", "calibration", "trace")


class Syllogism(Event[SyllogismSection, SyllogismDeal]):
    name = "syllogism"
    title = "The Syllogism Sprint"
    scorer = 2
    section_type = SyllogismSection
    deal_type = SyllogismDeal

    def deal(self, section: SyllogismSection, dealer: Dealer) -> SyllogismDeal:
        return deal_rounds(section, dealer)

    def length(self, deal: SyllogismDeal) -> float:
        return _rounds(deal) * deal.window

    async def play(self, room: Room, deal: SyllogismDeal) -> None:
        agents = [seat.agent.handle for seat in room.seats]
        for n in range(_rounds(deal)):
            prompts = {agent: _prompt(deal.questions[agent][n], deal.window) for agent in agents}
            await room.ask(_item(n), prompts, item=_item(n), lead=LEAD)

    def marks(self, deal: SyllogismDeal, transcript: Transcript, agent: str) -> Iterable[Mark]:
        for n, question in enumerate(deal.questions[agent]):
            if answer := transcript.answer(self.name, agent, _item(n)):
                yield from mark_round(_item(n), question, deal.points, answer)

    def tally(self, deal: SyllogismDeal, marks: Sequence[Mark]) -> Tally:
        a_round = sum(getattr(deal.points, part) for part in PARTS)
        return summed(marks, PARTS, _rounds(deal) * a_round)

    def describe(self, deal: SyllogismDeal, agent: str) -> Iterable[str]:
        return (f"{one.text}\nKey: {describe_key(one)}" for one in deal.questions[agent])


def _prompt(question: Question, window: float) -> Prompt:
    def has_a_value(answer: Answer) -> bool:
        return any(belief.truth for belief in beliefs_in(question, answer.text).verdict)

    return Prompt(question.text, window, has_a_value, hints=question.terms, label="question")


def _rounds(deal: SyllogismDeal) -> int:
    return len(next(iter(deal.questions.values())))


def _item(n: int) -> str:
    return f"round/{n + 1}"
