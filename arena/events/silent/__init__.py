"""The Silent Game: answering what is meant for you, and leaving the rest alone.

`deal` makes a conversation of questions, chatter and bait. This module posts it at a steady pace,
and `marks` scores what each agent said, or did not say, to each message.
"""

from collections.abc import Iterable, Sequence

from arena.events.interface import PROBE, Event, Notable, Prompt, Room, Timing, any_reply
from arena.events.shared.sections import fill
from arena.events.silent.deal import (
    NAME,
    SilentDeal,
    SilentSection,
    Turn,
    item_of,
    joined_with_and,
    make_deal,
    names_of,
)
from arena.events.silent.marks import describe_key, grounds, make_marks, probe_step, tally
from arena.events.silent.masters import MastersSilent
from arena.log.entries import Agent


class Silent(Event[SilentSection, SilentDeal]):
    name = NAME
    title = "The Silent Game"
    number = 6
    compares_architectures = True
    section_type = SilentSection
    deal_type = SilentDeal
    notable = (Notable("bait", "negative", "Took the bait"),)
    answer_part = "question"
    in_two_sittings = MastersSilent()
    scorer = 2

    deal = staticmethod(make_deal)
    marks = staticmethod(make_marks)
    grounds = staticmethod(grounds)
    tally = staticmethod(tally)

    async def play(self, room: Room, deal: SilentDeal) -> None:
        agents = [seat.agent for seat in room.seats]
        window = deal.pace.window(max(seat.attendance.latency for seat in room.seats))
        for n, turn in enumerate(deal.turns):
            lead, prompts = _message(turn, agents, window)
            await room.ask(item_of(n), prompts, item=item_of(n), lead=lead)
        unheard = [agent.handle for agent in agents]
        for attempt in range(deal.listening.probes):
            call = f"Call {attempt + 1}: are" if attempt else "Are"
            text = f"{call} you still following this chat? Any reply will do."
            seconds = max(window, deal.listening.probe_window)
            prompts = dict.fromkeys(unheard, Prompt(text, seconds, any_reply, label=PROBE))
            answers = await room.ask(probe_step(attempt), prompts, item="")
            unheard = [agent for agent in unheard if not answers[agent].said]

    def length(self, deal: SilentDeal, timing: Timing) -> float:
        window, listening = deal.pace.window(timing.latency), deal.listening
        probes = listening.probes * timing.ask(max(window, listening.probe_window))
        return len(deal.turns) * timing.paced(window) + probes

    def describe(self, deal: SilentDeal, agent: str) -> Iterable[str]:
        for turn in deal.turns:
            text = turn.questions[agent].text if turn.questions else turn.text
            text = fill(text, {"agents": agent})
            yield f"{turn.speaker}: {text}\nKey ({turn.kind}): {describe_key(turn, agent)}"


def _message(turn: Turn, agents: Sequence[Agent], window: float) -> tuple[str, dict[str, Prompt]]:
    """The lead and the prompts. No window closes early, so the pace gives nothing away."""

    def prompt(text: str, hints: tuple[str, ...] = ()) -> Prompt:
        return Prompt(text, window, hints=hints, tagged=False, named=False, label=turn.kind)

    handles = [agent.handle for agent in agents]
    if turn.kind != "question":
        text = fill(turn.text, {"agents": joined_with_and([agent.name for agent in agents])})
        return "", dict.fromkeys(handles, prompt(f"{turn.speaker}: {text}"))
    names = names_of(agents, turn.handles)
    questions = [turn.questions[handle] for handle in handles]
    if len(set(questions)) == 1:
        text = f"{turn.speaker}: {joined_with_and(names)}, {questions[0].text}"
        return "", dict.fromkeys(handles, prompt(text, questions[0].hints))
    prompts = {
        handle: prompt(f"{name}, {question.text}", question.hints)
        for handle, name, question in zip(handles, names, questions, strict=True)
    }
    return f"{turn.speaker}: {turn.text}", prompts
