"""The Silent Game of the Masters: who is addressed shows only from the conversation.

People make standing requests in the first sitting. In the second, the referee states the rules and
passes on a chat at a steady pace. No window closes early, so the pace gives nothing away.
"""

from collections.abc import Iterable, Sequence

from arena.events.interface import Event, Notable, Prompt, Room, Timing
from arena.events.shared.asking import hints_for, post_background, spread
from arena.events.silent.deal import NAME, item_of
from arena.events.silent.masters.deal import (
    MastersSilentDeal,
    MastersSilentSection,
    Turn,
    make_deal,
)
from arena.events.silent.masters.marks import MEANINGS, describe_key, explain, make_marks, tally
from arena.log.entries import Agent

REQUESTS_SPAN = (0.04, 0.3)  # of the first sitting
REVOCATIONS_AT = 0.6
CONVERSATION_AT = 0.5  # of the second
SETTLING = 10.0  # seconds for stray replies to other events to land


class MastersSilent(Event[MastersSilentSection, MastersSilentDeal]):
    name = NAME
    title = "The Silent Game"
    section_type = MastersSilentSection
    deal_type = MastersSilentDeal
    notable = (Notable("bait", "negative", "Took the bait"),)
    answer_part = "question"
    independent_items = False

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    explain = staticmethod(explain)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: MastersSilentDeal) -> None:
        agents = [seat.agent for seat in room.seats]
        for n, request in enumerate(deal.requests):
            await room.turn("first", spread(REQUESTS_SPAN, n, len(deal.requests)))
            await post_background(room, f"request/{n + 1}", request.to(agents), item_of(0), "brief")
        for n, revocation in enumerate(deal.revocations):
            await room.turn("first", REVOCATIONS_AT)
            text = revocation.to(agents)
            await post_background(room, f"revocation/{n + 1}", text, item_of(0), "brief")
        await room.turn("second", CONVERSATION_AT)
        await room.wait(SETTLING)
        window = deal.pace.window(max(seat.attendance.latency for seat in room.seats))
        # The rules have a window that is not marked, so that an "understood" costs nothing.
        rules = Prompt(deal.rules, window, tagged=False, label="brief")
        await room.ask("rules", {agent.handle: rules for agent in agents}, item=item_of(0))
        for n, turn in enumerate(deal.turns):
            text = turn.to(agents, with_handles=turn.kind == "named")
            prompts = {agent.handle: _prompt(turn, agent.handle, text, window) for agent in agents}
            await room.ask(item_of(n), prompts, item=item_of(n))

    def length(self, deal: MastersSilentDeal, timing: Timing) -> float:
        window = deal.pace.window(timing.latency)
        background = timing.say(len(deal.requests) + len(deal.revocations))
        return background + SETTLING + (1 + len(deal.turns)) * timing.paced(window)

    def characters(self, deal: MastersSilentDeal, agents: Sequence[Agent]) -> int:
        messages = (*deal.requests, *deal.revocations, *deal.turns)
        return len(deal.rules) + sum(len(message.to(agents)) for message in messages)

    def describe(self, deal: MastersSilentDeal, agent: str) -> Iterable[str]:
        alone = [Agent(handle=agent, name=agent)]
        yield from (message.to(alone) for message in (*deal.requests, *deal.revocations))
        yield deal.rules
        for turn in deal.turns:
            yield f"{turn.to(alone)}\nKey: {describe_key(turn, agent)}"


def _prompt(turn: Turn, agent: str, text: str, window: float) -> Prompt:
    hints = hints_for([turn.answers.get(agent, "")])
    return Prompt(
        text, window, hints=hints, tagged=False, named=False, label=MEANINGS[turn.kind].part
    )
