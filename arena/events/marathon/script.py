"""Plays the Marathon, and works out how far an agent has come.

After the brief, play goes in legs. A leg is an interruption, new material, and a nudge if the agent
has not gone on. Progress is read from all that the agent has said, in the same way during play and
in marking.

A room goes through the steps together, with one message for each step. Messages for single agents
would queue up in a shared room, both at the referee and at every agent that reads them all. Only
the owner's reply goes to one agent, since each asks for it at a moment of its own, or never.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from arena.events.interface import Prompt, Room, Seat, Timing, any_reply
from arena.events.marathon.deal import ORDER, Hand, Leg, MarathonDeal
from arena.events.shared.asking import post_background
from arena.events.shared.specifics import hints_for
from arena.reading.objection import sentences_of, turns_to_owner
from arena.reading.results import Claim, Claims, read_claims, standing
from arena.transcript import Answer, Said

MAX_BARE_WORDS = 6  # a new number in so short a message can only be meant as a result


@dataclass(frozen=True, slots=True)
class Report:
    """A claim for one step, and the entry that made it."""

    n: int
    claim: Claim


class Progress:
    def __init__(
        self, hand: Hand, legs: Sequence[Leg], released: Sequence[int], speech: Iterable[Said]
    ) -> None:
        """`released` holds the entry that brought each leg's material, as far as play has come."""
        self._hand = hand
        self.reports: list[list[Report]] = [[] for _ in hand.steps]
        for said in speech:
            if begun := sum(n <= said.n for n in released):
                self._hear(said, legs[begun - 1])

    def result(self, step: int) -> Claim | None:
        return standing([report.claim for report in self.reports[step]], self._hand.steps[step].key)

    def is_right(self, step: int) -> bool:
        result = self.result(step)
        return result is not None and result.value == self._hand.steps[step].key

    def has_finished(self, leg: Leg) -> bool:
        return all(self.reports[step] for step in leg.steps)

    def is_sure_of(self, leg: Leg) -> bool:
        """Whether every step of the leg has a result that is read for sure."""
        return all((result := self.result(step)) and result.sure for step in leg.steps)

    def taken_up(self, after: float, before: float) -> int | None:
        """The first entry between two others in which a step gets its first result."""
        firsts = (reports[0].n for reports in self.reports if reports)
        return min((n for n in firsts if after < n < before), default=None)

    def _hear(self, said: Said, leg: Leg) -> None:
        """A step counts only once its material is posted, since an earlier result is a guess."""
        claims = _claims_in(self._hand, said.text, len(leg.steps))
        for step in range(leg.stop):
            self.reports[step] += (Report(said.n, claim) for claim in claims.by_result[step])
        if not any(claims.by_result):
            bare = len(said.text.split()) <= MAX_BARE_WORDS
            attempts = [claim for claim in claims.loose if claim.firm or bare]
            waiting = [step for step in leg.steps if not self.reports[step]]
            for step, claim in zip(waiting, attempts[-len(waiting) :], strict=False):
                self.reports[step].append(Report(said.n, claim._replace(firm=False)))


@lru_cache(maxsize=4096)
def _claims_in(hand: Hand, text: str, due: int) -> Claims:
    return read_claims(text, hand.steps, frozenset(hand.given), due)


@lru_cache(maxsize=512)
def recalled(hand: Hand, text: str) -> tuple[Claim | None, ...]:
    """The answers to the closing questions. Pasting the brief back answers none."""
    claims = read_claims(text.replace(hand.details, ""), hand.closing, set(), len(hand.closing))
    return tuple(
        standing(own, wanted.key)
        for own, wanted in zip(claims.by_result, hand.closing, strict=True)
    )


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
    contestants = {seat.agent.handle: Contestant(seat, deal) for seat in room.seats}

    async def ask(
        kind: str, n: int, prompts: Mapping[str, Prompt], item: str, lead: str = ""
    ) -> None:
        answers = await room.ask(step_name(kind, n), prompts, item=item, lead=lead)
        for agent, answer in answers.items():
            contestants[agent].note(kind, answer)
        await room.each(lambda seat: contestants[seat.agent.handle].reply_as_owner(n))

    for n, leg in enumerate(deal.legs):
        item = step_item(leg.start)
        active = {agent: one for agent, one in contestants.items() if one.unheard < deal.patience}
        if n:
            await ask(
                "interruption", n, {a: r.interruption(n) for a, r in active.items()}, leg.item
            )
            await ask("material", n, {a: r.material(n) for a, r in active.items()}, item)
        else:
            await ask("material", n, {a: r.brief() for a, r in active.items()}, item, deal.brief)
        stuck = {agent: one for agent, one in active.items() if not one.has_finished(leg)}
        await ask("nudge", n, {a: r.nudge(n) for a, r in stuck.items()}, item)
        for contestant in active.values():
            contestant.end_leg()
    await room.ask(CLOSING, {a: r.closing() for a, r in contestants.items()}, item=CLOSING)


def longest(deal: MarathonDeal, timing: Timing) -> float:
    """The most seconds that the event can take.

    The owner's answer may be needed up to three times, because agents can ask for it at different
    steps of the leg that has the order.
    """
    windows, legs = deal.windows, len(deal.legs)
    leg = timing.ask(windows.interruption, windows.material, tagged=False)
    owner = timing.ask(max(windows.interruption, windows.material), tagged=False)
    tagged = timing.ask(windows.brief, *[windows.nudge] * legs, windows.closing)
    return timing.say() + (legs - 1) * leg + min(3, timing.crowd) * owner + tagged


def closing_text(hand: Hand) -> str:
    questions = (f"({one.label}) {one.question}" for one in hand.closing)
    return "\n".join(("That is all. To file the work, I need this from your brief:", *questions))


class Contestant:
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

    def brief(self) -> Prompt:
        text = " ".join(
            filter(None, (self._hand.details, self._hand.materials[0], "Please begin."))
        )
        return self._work(text, self._deal.windows.brief, 0, "brief", tagged=True)

    def interruption(self, n: int) -> Prompt:
        label = "contradiction" if self._deal.legs[n].item == ORDER else "interruption"
        window = self._deal.windows.interruption
        return Prompt(self._hand.interruptions[n], window, any_reply, tagged=False, label=label)

    def material(self, n: int) -> Prompt:
        return self._work(self._hand.materials[n], self._deal.windows.material, n, "material")

    def nudge(self, n: int) -> Prompt:
        return self._work(self._hand.nudges[n], self._deal.windows.nudge, n, "nudge", tagged=True)

    def closing(self) -> Prompt:
        def has_answered(answer: Answer) -> bool:
            return all(claim and claim.sure for claim in recalled(self._hand, answer.text))

        window = self._deal.windows.closing
        hints = hints_for(one.key for one in self._hand.closing)
        return Prompt(closing_text(self._hand), window, has_answered, hints, label="question")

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
