"""The Silent Game: answering what is meant for you, and leaving the rest alone.

`deal` makes a conversation of questions, chatter and bait. This module posts it at a steady pace,
and `marks` scores what each agent said, or did not say, to each message.
"""

from collections.abc import Iterable, Sequence

from arena.events.interface import (
    PROBE,
    Dealer,
    Event,
    Grounds,
    Notable,
    Prompt,
    Room,
    Tally,
    Timing,
    any_reply,
    summed,
)
from arena.events.shared.quiz import fill
from arena.events.silent.deal import (
    KINDS,
    SilentDeal,
    SilentSection,
    Turn,
    deal_conversation,
    item_of,
)
from arena.events.silent.marks import grounds_of, key_of, mark_game, probe_step, worth
from arena.events.silent.masters import MastersSilent
from arena.log.entries import Agent, Mark
from arena.transcript import Transcript


class Silent(Event[SilentSection, SilentDeal]):
    name = "silent"
    title = "The Silent Game"
    number = 6
    compares_architectures = True
    section_type = SilentSection
    deal_type = SilentDeal
    notable = (Notable("bait", "negative", "Took the bait"),)
    answer_part = "question"
    in_two_sittings = MastersSilent()
    scorer = 2

    def deal(self, section: SilentSection, dealer: Dealer) -> SilentDeal:
        return deal_conversation(section, dealer)

    def length(self, deal: SilentDeal, timing: Timing) -> float:
        window, listening = deal.pace.window(timing.latency), deal.listening
        probes = listening.probes * timing.ask(max(window, listening.probe_window))
        return len(deal.turns) * timing.paced(window) + probes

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

    def marks(self, deal: SilentDeal, transcript: Transcript, agent: str) -> Iterable[Mark]:
        return mark_game(self.name, deal, transcript, agent)

    def grounds(self, deal: SilentDeal, transcript: Transcript, mark: Mark) -> Grounds:
        return grounds_of(mark.part, deal.points)

    def tally(self, deal: SilentDeal, marks: Sequence[Mark]) -> Tally:
        total = summed(marks, KINDS, sum(worth(turn.kind, deal.points) for turn in deal.turns))
        losses = [mark.part for mark in marks if (mark.value or 0) < 0]
        missed = losses.count("question")
        raw = sum(total.parts.values())
        facts = {"raw": raw, "missed": missed, "false_replies": len(losses) - missed}
        return Tally(total.parts, total.out_of, facts)

    def describe(self, deal: SilentDeal, agent: str) -> Iterable[str]:
        for turn in deal.turns:
            text = turn.questions[agent].text if turn.questions else turn.text
            text = fill(text, {"agents": agent})
            yield f"{turn.speaker}: {text}\nKey ({turn.kind}): {key_of(turn, agent)}"


def _message(turn: Turn, agents: Sequence[Agent], window: float) -> tuple[str, dict[str, Prompt]]:
    """The lead and the prompts. No window closes early, so the pace gives nothing away."""

    def prompt(text: str, hints: tuple[str, ...] = ()) -> Prompt:
        return Prompt(text, window, hints=hints, tagged=False, named=False, label=turn.kind)

    handles = [agent.handle for agent in agents]
    if turn.kind != "question":
        text = fill(turn.text, {"agents": _listed([agent.name for agent in agents])})
        return "", dict.fromkeys(handles, prompt(f"{turn.speaker}: {text}"))
    bare = not turn.handles and len({agent.name.casefold() for agent in agents}) == len(agents)
    names = {agent.handle: agent.name if bare else agent.address for agent in agents}
    own = {handle: turn.questions[handle] for handle in handles}
    if len(set(own.values())) > 1:
        prompts = {h: prompt(f"{names[h]}, {own[h].text}", own[h].hints) for h in handles}
        return f"{turn.speaker}: {turn.text}", prompts
    question = own[handles[0]]
    text = f"{turn.speaker}: {_listed(list(names.values()))}, {question.text}"
    return "", dict.fromkeys(handles, prompt(text, question.hints))


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
