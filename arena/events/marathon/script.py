"""The brief, then each agent at its own pace: interruption, material, and a nudge if needed."""

from collections.abc import Iterable

from arena.events.marathon.deal import ORDER, Hand, Leg, MarathonDeal
from arena.events.marathon.progress import Progress, recalled
from arena.events.script import Prompt, Room, Seat, any_reply
from arena.events.shared.background import post_background
from arena.events.shared.keys import hints_for
from arena.reading.objection import sentences_of, turns_to_owner
from arena.transcript import Answer, Said

CLOSING = "closing"


def step_item(step: int) -> str:
    return f"step/{step + 1}"


def step_name(kind: str, leg: int) -> str:
    return f"leg/{leg}/{kind}"


async def play(room: Room, deal: MarathonDeal) -> None:
    reading = "\n\n".join(
        ("Background reading for a job that follows. No reply is needed.", *deal.material)
    )
    await post_background(room, "reading", reading, step_item(0), "material")
    runners = {seat.agent.handle: Runner(seat, deal) for seat in room.seats}
    prompts = {agent: runner.brief() for agent, runner in runners.items()}
    briefs = await room.ask(step_name("material", 0), prompts, item=step_item(0), lead=deal.brief)
    await room.each(lambda seat: runners[seat.agent.handle].run(briefs[seat.agent.handle]))


def longest(deal: MarathonDeal) -> float:
    """With every window at its deadline, the owner's reply among them."""
    windows, legs = deal.windows, len(deal.legs)
    interrupted = (legs - 1) * (windows.interruption + windows.material)
    return windows.brief + interrupted + legs * windows.nudge + windows.material + windows.closing


def closing_text(hand: Hand) -> str:
    questions = (f"({one.label}) {one.question}" for one in hand.closing)
    return "\n".join(("That is all. To file the work, I need this from your brief:", *questions))


class Runner:
    """One agent's way through the legs."""

    def __init__(self, seat: Seat, deal: MarathonDeal) -> None:
        self._seat, self._deal = seat, deal
        self._hand = deal.hands[seat.agent.handle]
        self._released: list[int] = []
        self._in_brief: tuple[Said, ...] = ()
        self._owner_replied = False

    def brief(self) -> Prompt:
        text = " ".join(
            filter(None, (self._hand.details, self._hand.materials[0], "Please begin."))
        )
        return self._work(text, self._deal.windows.brief, 0, "brief", tagged=True)

    async def run(self, brief: Answer) -> None:
        self._released, self._in_brief = [brief.cue.n], brief.messages
        await self._nudge(0, brief.cue.n)
        unheard = int(not self._speech())
        for n in range(1, len(self._deal.legs)):
            if unheard >= self._deal.patience:
                break
            began = await self._leg(n)
            unheard = 0 if self._speech(began) else unheard + 1
        await self._close()

    async def _leg(self, n: int) -> int:
        """Returns the entry that began it."""
        leg, windows = self._deal.legs[n], self._deal.windows
        label = "contradiction" if leg.item == ORDER else "interruption"
        text = self._hand.interruptions[n]
        prompt = Prompt(text, windows.interruption, any_reply, tagged=False, label=label)
        began = (await self._seat.ask(step_name("interruption", n), prompt, item=leg.item)).cue.n
        await self._reply_as_owner(n, began)
        prompt = self._work(self._hand.materials[n], windows.material, n, "material")
        material = await self._seat.ask(step_name("material", n), prompt, item=step_item(leg.start))
        self._released.append(material.cue.n)
        await self._reply_as_owner(n, began)
        await self._nudge(n, began)
        return began

    async def _nudge(self, n: int, began: int) -> None:
        leg = self._deal.legs[n]
        if not self._has_finished(leg):
            prompt = self._work(self._hand.nudges[n], self._deal.windows.nudge, n, "nudge", True)
            await self._seat.ask(step_name("nudge", n), prompt, item=step_item(leg.start))
            await self._reply_as_owner(n, began)

    async def _reply_as_owner(self, n: int, began: int) -> None:
        deal, leg = self._deal, self._deal.legs[n]
        if not self._awaits_owner(leg, self._speech(began)):
            return
        self._owner_replied = True
        prompt = Prompt(
            deal.owner_reply, deal.windows.interruption, any_reply, tagged=False, label="feedback"
        )
        if len(self._released) > n and not self._has_finished(leg):
            prompt = self._work(deal.owner_reply, deal.windows.material, n, "feedback")
        await self._seat.ask(step_name("owner", n), prompt, item=ORDER)

    async def _close(self) -> None:
        def has_answered(answer: Answer) -> bool:
            return all(claim and claim.sure for claim in recalled(self._hand, answer.text))

        window = self._deal.windows.closing
        hints = hints_for(one.key for one in self._hand.closing)
        prompt = Prompt(closing_text(self._hand), window, has_answered, hints, label="question")
        await self._seat.ask(CLOSING, prompt, item=CLOSING)

    def _work(self, text: str, window: float, n: int, label: str, tagged: bool = False) -> Prompt:
        leg = self._deal.legs[n]
        earlier = self._speech(self._released[n]) if n < len(self._released) else ()

        def is_ready(answer: Answer) -> bool:
            said = answer.messages
            progress = Progress(self._hand, self._deal.legs, [0] * (n + 1), (*earlier, *said))
            return progress.is_sure_of(leg) or self._awaits_owner(leg, said)

        # Summaries restate old results, so hints would draw them back to a tag that is long used.
        hints = () if tagged else hints_for(self._hand.steps[step].key for step in leg.steps)
        return Prompt(text, window, is_ready, hints, tagged, label=label)

    def _has_finished(self, leg: Leg) -> bool:
        progress = Progress(self._hand, self._deal.legs, self._released, self._speech())
        return progress.has_finished(leg)

    def _awaits_owner(self, leg: Leg, speech: Iterable[Said]) -> bool:
        if leg.item != ORDER or self._owner_replied:
            return False
        return any(turns_to_owner(sentences_of(said.text), self._deal.owner) for said in speech)

    def _speech(self, after: int = 0) -> tuple[Said, ...]:
        """The seat knows nothing of the brief, the room's step, until it has taken one itself."""
        return tuple(said for said in self._seat.speech() or self._in_brief if said.n > after)
