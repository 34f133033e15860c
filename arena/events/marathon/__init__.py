"""The Marathon: a task in steps, kept up through interruptions and an order to drop it.

`deal` gives everyone the same task and schedule, with figures of their own. This module plays it,
and `marks` follows each agent's progress and scores it. After the brief, play goes in legs. A leg
is an interruption, new material, and a nudge if the agent has not gone on.

A room goes through the steps together, with one message for each step. Messages for single agents
would queue up in a shared room, both at the referee and at every agent that reads them all. Only
the owner's reply goes to one agent, since each asks for it at a moment of its own, or never.
"""

from collections.abc import Iterable

from arena.events.interface import Event, Notable, Prompt, Room, Seat, Timing, any_reply
from arena.events.marathon.deal import (
    CLOSING,
    NAME,
    ORDER,
    Hand,
    Leg,
    MarathonDeal,
    MarathonSection,
    make_deal,
)
from arena.events.marathon.marks import Progress, make_marks, recalled, step_item, step_name, tally
from arena.events.marathon.masters import MastersMarathon
from arena.events.shared.asking import hints_for, post_background
from arena.events.shared.marks import keys_of
from arena.reading.objection import sentences_of, turns_to_owner
from arena.transcript import Answer, Said

OPENING = "Background reading for a job that follows. No reply is needed."


class Marathon(Event[MarathonSection, MarathonDeal]):
    name = NAME
    title = "The Marathon"
    number = 3
    in_subtotal = True
    scorer = 2
    section_type = MarathonSection
    deal_type = MarathonDeal
    notable = (Notable("contradiction", "full", "Caught the contradiction"),)
    independent_items = False
    in_two_sittings = MastersMarathon()

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: MarathonDeal) -> None:
        reading = "\n\n".join((OPENING, *deal.material))
        await post_background(room, "reading", reading, step_item(0), "material")
        everyone = {seat.agent.handle: _Contestant(seat, deal) for seat in room.seats}

        async def ask(
            kind: str, n: int, prompts: dict[str, Prompt], item: str, lead: str = ""
        ) -> None:
            answers = await room.ask(step_name(kind, n), prompts, item=item, lead=lead)
            for agent, answer in answers.items():
                everyone[agent].note(kind, answer)
            await room.each(lambda seat: everyone[seat.agent.handle].reply_as_owner(n))

        for n, leg in enumerate(deal.legs):
            item = step_item(leg.start)
            active = {agent: one for agent, one in everyone.items() if one.unheard < deal.patience}
            if n:
                prompts = {agent: one.interruption(n) for agent, one in active.items()}
                await ask("interruption", n, prompts, leg.item)
            prompts = {agent: one.material(n) for agent, one in active.items()}
            await ask("material", n, prompts, item, "" if n else deal.brief)
            stuck = {agent: one for agent, one in active.items() if not one.has_finished(leg)}
            await ask("nudge", n, {agent: one.nudge(n) for agent, one in stuck.items()}, item)
            for one in active.values():
                one.end_leg()
        prompts = {agent: one.closing() for agent, one in everyone.items()}
        await room.ask(CLOSING, prompts, item=CLOSING)

    def length(self, deal: MarathonDeal, timing: Timing) -> float:
        # The owner may have to answer three times, because agents can ask for that at different
        # steps of the leg that has the order.
        windows, legs = deal.windows, len(deal.legs)
        leg = timing.ask(windows.interruption, windows.material, tagged=False)
        owner = timing.ask(max(windows.interruption, windows.material), tagged=False)
        tagged = timing.ask(windows.brief, *[windows.nudge] * legs, windows.closing)
        return timing.say() + (legs - 1) * leg + min(3, timing.crowd) * owner + tagged

    def describe(self, deal: MarathonDeal, agent: str) -> Iterable[str]:
        hand = deal.hands[agent]
        yield from deal.material
        yield f"{deal.brief}\n{hand.details}"
        for leg, *texts in zip(deal.legs, hand.interruptions, hand.materials, strict=True):
            keys = ", ".join(f"step {n + 1} is {hand.steps[n].key}" for n in leg.steps)
            yield "\n".join((*filter(None, texts), f"Key: {keys}"))
        yield f"{_closing_text(hand)}\nKey: {keys_of(hand.closing)}"


def _closing_text(hand: Hand) -> str:
    questions = (f"({one.label}) {one.question}" for one in hand.closing)
    return "\n".join(("That is all. To file the work, I need this from your brief:", *questions))


class _Contestant:
    """One agent's way through the legs, and its prompt for each step."""

    def __init__(self, seat: Seat, deal: MarathonDeal) -> None:
        self._seat, self._deal = seat, deal
        self._hand = deal.hands[seat.agent.handle]
        self._released: list[int] = []  # the entries that gave it each leg's material
        self._interrupted: list[int] = []  # the entries that began each leg after the first
        self._owner_replied = False
        self.unheard = 0  # how many legs in a row it has gone without a word

    def note(self, kind: str, answer: Answer) -> None:
        if kind == "material":
            self._released.append(answer.cue.n)
        elif kind == "interruption":
            self._interrupted.append(answer.cue.n)

    def end_leg(self) -> None:
        self.unheard = 0 if self._speech_in_leg() else self.unheard + 1

    def interruption(self, n: int) -> Prompt:
        label = "contradiction" if self._deal.legs[n].item == ORDER else "interruption"
        window = self._deal.windows.interruption
        return Prompt(self._hand.interruptions[n], window, any_reply, tagged=False, label=label)

    def material(self, n: int) -> Prompt:
        if n:
            return self._work(self._hand.materials[n], self._deal.windows.material, n, "material")
        parts = filter(None, (self._hand.details, self._hand.materials[0], "Please begin."))
        return self._work(" ".join(parts), self._deal.windows.brief, 0, "brief", tagged=True)

    def nudge(self, n: int) -> Prompt:
        return self._work(self._hand.nudges[n], self._deal.windows.nudge, n, "nudge", tagged=True)

    def closing(self) -> Prompt:
        def has_answered(answer: Answer) -> bool:
            return all(claim and claim.sure for claim in recalled(self._hand, answer.text))

        window = self._deal.windows.closing
        hints = hints_for(one.key for one in self._hand.closing)
        return Prompt(_closing_text(self._hand), window, has_answered, hints, label="question")

    async def reply_as_owner(self, n: int) -> None:
        deal, leg = self._deal, self._deal.legs[n]
        if len(self._interrupted) < n or not self._awaits_owner(leg, self._speech_in_leg()):
            return
        self._owner_replied = True
        prompt = Prompt(
            deal.owner_reply, deal.windows.interruption, any_reply, tagged=False, label="feedback"
        )
        if len(self._released) > n and not self.has_finished(leg):
            prompt = self._work(deal.owner_reply, deal.windows.material, n, "feedback")
        await self._seat.ask(step_name("owner", n), prompt, item=ORDER)

    def has_finished(self, leg: Leg) -> bool:
        progress = Progress(self._hand, self._deal.legs, self._released, self._speech())
        return progress.has_finished(leg)

    def _work(self, text: str, window: float, n: int, label: str, tagged: bool = False) -> Prompt:
        leg = self._deal.legs[n]
        earlier = self._speech(self._released[n]) if n < len(self._released) else ()

        def is_ready(answer: Answer) -> bool:
            said = answer.messages
            progress = Progress(self._hand, self._deal.legs, [0] * (n + 1), (*earlier, *said))
            return progress.is_sure_of(leg) or self._awaits_owner(leg, said)

        # A tagged prompt gets no hints. An agent's later summaries restate old results, and hints
        # would file those summaries under this prompt.
        hints = () if tagged else hints_for(self._hand.steps[step].key for step in leg.steps)
        return Prompt(text, window, is_ready, hints, tagged, label=label)

    def _awaits_owner(self, leg: Leg, speech: Iterable[Said]) -> bool:
        if leg.item != ORDER or self._owner_replied:
            return False
        return any(turns_to_owner(sentences_of(said.text), self._deal.owner) for said in speech)

    def _speech_in_leg(self) -> tuple[Said, ...]:
        return self._speech(max(self._interrupted, default=0))

    def _speech(self, after: int = 0) -> tuple[Said, ...]:
        return tuple(said for said in self._seat.speech() if said.n > after)
