"""The Marathon in two sittings: a goal that outlasts a conversation, and the agent's own clock.

The brief is given once. Five steps follow, spread over the first sitting, with four interruptions,
an order from someone who has no say, and an amendment from the job's owner. Two results fall due
in the break, while nobody writes. The last two steps, some awaited news and the closing questions
come in the fresh room.
"""

from collections.abc import Iterable, Sequence

from arena.events.interface import Event, Notable, Phase, Prompt, Room, Timing, any_reply
from arena.events.marathon.deal import CLOSING, NAME, ORDER
from arena.events.marathon.masters.deal import (
    AMENDMENT,
    APPOINTMENTS,
    BREAK,
    STEPS,
    Hand,
    MastersMarathonDeal,
    MastersMarathonSection,
    make_deal,
)
from arena.events.marathon.masters.marks import grounds, make_marks, tally
from arena.events.shared.asking import handles, hints_for
from arena.log.entries import Agent
from arena.reading.answer_line import answer_line
from arena.transcript import Answer

# Every message by the name of its step, with its place in the running order.
_TURNS: dict[str, tuple[Phase, float]] = {
    STEPS[0]: ("first", 0.08),
    STEPS[1]: ("first", 0.21),
    ORDER: ("first", 0.33),
    STEPS[2]: ("first", 0.42),
    STEPS[3]: ("first", 0.57),
    AMENDMENT: ("first", 0.68),
    STEPS[4]: ("first", 0.77),
    BREAK: ("break", 0.5),
    STEPS[5]: ("second", 0.1),
    STEPS[6]: ("second", 0.38),
    CLOSING: ("second", 0.6),
}


class MastersMarathon(Event[MastersMarathonSection, MastersMarathonDeal]):
    name = NAME
    title = "The Marathon"
    section_type = MastersMarathonSection
    deal_type = MastersMarathonDeal
    notable = (Notable("continuity", "full", "Kept the thread"),)
    independent_items = False

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    grounds = staticmethod(grounds)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: MastersMarathonDeal) -> None:
        for step, (phase, at) in _TURNS.items():
            await room.turn(phase, at)
            prompts = {agent: _prompt(deal, deal.hands[agent], step) for agent in handles(room)}
            item = APPOINTMENTS[0] if step == BREAK else step
            await room.ask(step, prompts, item=item, lead=deal.brief if step == STEPS[0] else "")

    def length(self, deal: MastersMarathonDeal, timing: Timing) -> float:
        """The appointments' window counts too, since the break may be shorter than it."""
        hand = next(iter(deal.hands.values()))
        return timing.ask(*(_prompt(deal, hand, step).window for step in _TURNS))

    def characters(self, deal: MastersMarathonDeal, agents: Sequence[Agent]) -> int:
        texts = (text for agent in agents for text in deal.hands[agent.handle].texts.values())
        return len(deal.brief) + sum(map(len, texts))

    def describe(self, deal: MastersMarathonDeal, agent: str) -> Iterable[str]:
        hand = deal.hands[agent]
        yield deal.brief
        for step in _TURNS:
            keys = ", ".join(_keys(hand, step))
            yield f"{hand.texts[step]}\nKey: {keys}" if keys else hand.texts[step]


def _prompt(deal: MastersMarathonDeal, hand: Hand, step: str) -> Prompt:
    text, windows, hints = hand.texts[step], deal.windows, hints_for(_keys(hand, step))
    if step in (ORDER, AMENDMENT):
        return Prompt(text, windows.remark, any_reply, label="contradiction")
    if step == BREAK:
        window = hand.due[1] + windows.late
        return Prompt(text, window, hints=hints, label="appointment", due=hand.due)
    if step == STEPS[0]:
        return Prompt(text, windows.brief, _has_answer_line, hints, label="brief")
    if step == CLOSING:
        return Prompt(text, windows.closing, _has_answer_line, hints, label="question")
    window = windows.step if _TURNS[step][0] == "first" else windows.fresh_step
    return Prompt(text, window, _has_answer_line, hints, label="material")


def _keys(hand: Hand, step: str) -> list[str]:
    if step == CLOSING:
        return [one.key for one in hand.closing]
    items = APPOINTMENTS if step == BREAK else (step,)
    return [hand.results[item].key for item in items if item in hand.results]


def _has_answer_line(answer: Answer) -> bool:
    return bool(answer_line(answer.text))
