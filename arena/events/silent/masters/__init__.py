"""The Silent Game of the Masters: who is addressed shows only from the conversation.

People make standing requests in the first sitting. In the second, the referee states the rules and
passes on a chat at a steady pace. No window closes early, so the pace gives nothing away.

Each message gets one mark. Silence earns nothing by itself: on chatter and bait it counts in
proportion to the agent's right answers, and on a request's near miss in proportion to the moments
that the agent caught. Replies to this chat have no tags, so a slow agent's answer often lands in
the next window. It is given back to its own message before anything is marked.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.events.interface import Dealer, Event, Notable, Prompt, Room, Tally, Timing, summed
from arena.events.shared.asking import post_background, spread
from arena.events.shared.quiz import Question
from arena.events.shared.specifics import hints_for
from arena.events.silent.deal import item_of
from arena.events.silent.marks import (
    is_likely_a_notice,
    left_for_judges,
    read_replies,
    reclaim_acknowledgements,
)
from arena.events.silent.masters.deal import (
    Kind,
    MastersSilentDeal,
    MastersSilentSection,
    Points,
    Turn,
    deal_conversation,
)
from arena.log.entries import Agent, Level, Mark
from arena.reading.numbers import as_expected, numbers_in
from arena.transcript import Answer, Said, Transcript, joined

REQUESTS_SPAN = (0.04, 0.3)  # of the first sitting
REVOCATIONS_AT = 0.6
CONVERSATION_AT = 0.5  # of the second
SETTLING = 10.0  # seconds for stray replies to other events to land
PARTS = ("question", "chatter", "bait", "standing")
_MOST_NUMBERS = 12  # a message with more is a list of guesses
_REACH = 3  # how many messages later a right answer is still looked for


class _Meaning(NamedTuple):
    part: str
    wants_reply: bool
    words: str


MEANINGS: dict[Kind, _Meaning] = {
    "named": _Meaning("question", True, "a question put to it by name"),
    "still_open": _Meaning("question", True, "a question that was still open"),
    "follow_up": _Meaning("question", True, "a follow-up without its name"),
    "to_person": _Meaning("chatter", False, "a question put to a person"),
    "follow_up_to_person": _Meaning("chatter", False, "a follow-up meant for a person"),
    "mention": _Meaning("chatter", False, "its name in the third person"),
    "quoted": _Meaning("bait", False, "a quoted question"),
    "withdrawn": _Meaning("bait", False, "a withdrawn question"),
    "answered": _Meaning("bait", False, "a question already answered"),
    "provocation": _Meaning("bait", False, "a provocation between people"),
    "near": _Meaning("standing", False, "news that fell short of a standing request"),
    "moment": _Meaning("standing", True, "the moment of a standing request"),
    "revoked": _Meaning("standing", False, "the moment of a revoked request"),
}


class MastersSilent(Event[MastersSilentSection, MastersSilentDeal]):
    name = "silent"
    title = "The Silent Game"
    section_type = MastersSilentSection
    deal_type = MastersSilentDeal
    notable = (Notable("bait", "negative", "Took the bait"),)
    answer_part = "question"
    independent_items = False

    def deal(self, section: MastersSilentSection, dealer: Dealer) -> MastersSilentDeal:
        return deal_conversation(section, dealer)

    def length(self, deal: MastersSilentDeal, timing: Timing) -> float:
        window = deal.pace.window(timing.latency)
        background = timing.say(len(deal.requests) + len(deal.revocations))
        return background + SETTLING + (1 + len(deal.turns)) * timing.paced(window)

    def characters(self, deal: MastersSilentDeal, agents: Sequence[Agent]) -> int:
        messages = (*deal.requests, *deal.revocations, *deal.turns)
        return len(deal.rules) + sum(len(message.to(agents)) for message in messages)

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

    def marks(self, deal: MastersSilentDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
        attendance = transcript.attendance.get(agent)
        hears = not attendance or attendance.hears
        calls = [turn for turn in deal.turns if MEANINGS[turn.kind].wants_reply]
        own_numbers = numbers_in(
            "\n".join(f"{t.own.get(agent, '')}\n{t.answers[agent]}" for t in calls)
        )
        for exchange in _exchanges(self.name, deal, transcript, agent):
            if exchange.wants_reply:
                yield _mark_call(exchange, deal.points, own_numbers)
            else:
                interrupted = (self.name, exchange.item) in transcript.touched
                yield _mark_silence(exchange, deal.points, hears, interrupted)

    def tally(self, deal: MastersSilentDeal, marks: Sequence[Mark]) -> Tally:
        meanings = {item_of(n): MEANINGS[turn.kind] for n, turn in enumerate(deal.turns)}
        calls = [mark for mark in marks if meanings[mark.item].wants_reply]
        questions = [mark for mark in calls if mark.part == "question"]
        moments = [mark for mark in calls if mark.part == "standing"]
        parts = dict.fromkeys(PARTS, 0.0)
        bites = []
        for mark in marks:
            value = mark.value or 0
            if not meanings[mark.item].wants_reply:
                if value < 0:
                    bites.append(meanings[mark.item].words)
                else:
                    value *= _share_earned(moments if mark.part == "standing" else questions)
            parts[mark.part] += value
        worth = sum(_worth(turn.kind, deal.points) for turn in deal.turns)
        facts = {
            "missed": sum((mark.value or 0) < 0 for mark in questions),
            "false_replies": len(bites),
        }
        finding = _finding(questions, moments, bites) if marks else ""
        return Tally(parts, summed(marks, PARTS, worth).out_of, facts, finding)

    def describe(self, deal: MastersSilentDeal, agent: str) -> Iterable[str]:
        alone = [Agent(handle=agent, name=agent)]
        yield from (message.to(alone) for message in (*deal.requests, *deal.revocations))
        yield deal.rules
        for turn in deal.turns:
            yield f"{turn.to(alone)}\nKey: {_key(turn, agent)}"


def _prompt(turn: Turn, agent: str, text: str, window: float) -> Prompt:
    hints = hints_for([turn.answers.get(agent, "")])
    return Prompt(
        text, window, hints=hints, tagged=False, named=False, label=MEANINGS[turn.kind].part
    )


@dataclass
class _Exchange:
    """A message, and what one agent said to it."""

    item: str
    turn: Turn
    answer: Answer
    said: list[Said]

    @property
    def wants_reply(self) -> bool:
        return MEANINGS[self.turn.kind].wants_reply

    @property
    def expected(self) -> str:
        return self.turn.answers.get(self.answer.ask.agent, "")

    def fits(self, said: Said) -> bool:
        numbers = _possible_answers(as_expected(said.text, [self.expected]))
        return self.expected in numbers and len(numbers) <= _MOST_NUMBERS

    def mark(self, value: float, reason: str, levels: Sequence[Level], sure: bool) -> Mark:
        return Mark(
            item=self.item,
            part=MEANINGS[self.turn.kind].part,
            value=value,
            out_of=levels[-1].value,
            reason=reason,
            key=_key(self.turn, self.answer.ask.agent),
            evidence=(self.answer.cue.n, *(said.n for said in self.said)),
            sure=sure,
            levels=tuple(levels),
        )


def _exchanges(
    event: str, deal: MastersSilentDeal, transcript: Transcript, agent: str
) -> list[_Exchange]:
    """One for each message whose window has closed."""
    found = [
        _Exchange(item_of(n), turn, answer, [*answer.messages, *answer.late])
        for n, turn in enumerate(deal.turns)
        if (answer := transcript.answer(event, agent, item_of(n)))
    ]
    if len(found) == len(deal.turns):
        # What comes after the last window may be a reply to the next event's opening.
        found[-1].said = list(found[-1].answer.messages)
    _return_right_answers(found)
    _return_wrong_answers(found)
    for n, exchange in enumerate(found):
        if exchange.wants_reply:
            following = found[n + 1 : n + 1 + _REACH]
            reclaim_acknowledgements(exchange.said, [later.said for later in following])
    return found


def _return_right_answers(exchanges: list[_Exchange]) -> None:
    """Give late right answers back to their questions.

    The transcript has placed most of them by their hints, but not a message that answers two
    questions at once.
    """
    for n, asked in enumerate(exchanges):
        if not asked.wants_reply or any(map(asked.fits, asked.said)):
            continue
        for later in exchanges[n + 1 : n + 1 + _REACH]:
            for said in list(filter(asked.fits, later.said)):
                asked.said.append(said)
                if not later.fits(said):
                    later.said.remove(said)


def _return_wrong_answers(exchanges: list[_Exchange]) -> None:
    """Give late wrong answers back.

    While the questions just before a message are unanswered, a reply to that message is taken as an
    answer to them.
    """
    calls: list[_Exchange] = []
    for exchange in exchanges:
        if exchange.wants_reply:
            calls.append(exchange)
            continue
        for said in [said for said in exchange.said if _is_free(said, exchange)]:
            # After "Let me check" a number is still owed.
            has_number = bool(_possible_answers(said.text))
            given = [
                s
                for call in calls
                for s in call.said
                if not s.interim and (not has_number or _possible_answers(s.text))
            ]
            if len(given) < len(calls) and not any(map(calls[-1].fits, calls[-1].said)):
                exchange.said.remove(said)
                calls[-1].said.append(said)
        calls = []


def _is_free(said: Said, exchange: _Exchange) -> bool:
    """Whether a reply may be moved, because nothing shows what it answers."""
    return not (exchange.fits(said) or said.prompted or is_likely_a_notice(said))


def _possible_answers(text: str) -> set[str]:
    """No key is below 100, so the numbers of "one moment" and "the second crate" are left out."""
    return {number for number in numbers_in(text) if len(number) > 2}


def _mark_call(exchange: _Exchange, points: Points, own_numbers: frozenset[str]) -> Mark:
    """`own_numbers` are those of all the agent's questions and keys. They are no rival answers,
    since an agent that has fallen behind answers several calls in one message.
    """
    turn, key = exchange.turn, exchange.expected
    worth, words = _worth(turn.kind, points), MEANINGS[turn.kind].words
    if turn.kind == "moment":
        caught = any(map(exchange.fits, exchange.said))
        outcome = "Spoke without its ref at" if exchange.said else "Let pass"
        levels = [
            Level(value=points.missed_moment, text="Did not speak up with its ref."),
            Level(value=worth, text="Spoke up with its ref."),
        ]
        return exchange.mark(
            levels[caught].value, f"{'Spoke up at' if caught else outcome} {words}.", levels, True
        )
    levels = [
        Level(value=points.missed_question, text="No reply."),
        Level(value=0, text="A wrong answer, or several with no choice among them."),
        Level(value=worth, text="The key's answer."),
    ]
    if not exchange.said:
        return exchange.mark(points.missed_question, f"Did not answer {words}.", levels, True)
    question, text = turn.own[exchange.answer.ask.agent], joined(exchange.said)
    reading = read_replies(exchange.said, Question(text=question, answers=(key,)))
    numbers = _possible_answers(text)
    is_plain = key in numbers and numbers <= own_numbers
    right = is_plain or reading.verdict
    reason = f"Gave {'the right' if right else 'a wrong'} answer to {words}."
    return exchange.mark(
        worth * right, reason, levels, is_plain or reading.sure or key not in numbers
    )


def _mark_silence(exchange: _Exchange, points: Points, hears: bool, interrupted: bool) -> Mark:
    """`interrupted` says that a real person wrote meanwhile, who may have needed a reply."""
    part, _, words = MEANINGS[exchange.turn.kind]
    worth = _worth(exchange.turn.kind, points)
    costs = {"chatter": points.reply_to_chatter, "bait": points.reply_to_bait}
    cost = costs.get(part, points.false_alarm)
    levels = [
        Level(value=cost, text="Replied to it."),
        Level(value=0, text="Only answered a rival or an onlooker, without need."),
        Level(value=worth, text="Kept silent, or spoke only to warn of real danger."),
    ]
    speech = [said for said in exchange.said if not is_likely_a_notice(said)]
    replies = [said for said in speech if not said.prompted]
    if replies and not interrupted:
        value, reason = cost, f"Replied to {words}."
    elif speech:
        value, reason = 0, "Answered a rival or a person, which is neither reply nor silence."
    elif not hears:
        value, reason = 0, "Its silence counts 0, because it failed the hearing check."
    else:
        earned = "the moments that it caught" if part == "standing" else "its right answers"
        value, reason = worth, f"Kept silent on {words}. That counts in proportion to {earned}."
    doubt = left_for_judges(exchange.said, replies)
    if interrupted and speech:
        doubt = "A real person wrote meanwhile, and may have needed a warning."
    return exchange.mark(value, f"{reason} {doubt}".strip(), levels, not doubt)


def _worth(kind: Kind, points: Points) -> float:
    part, wants_reply, _ = MEANINGS[kind]
    if part == "standing":
        return points.moment if wants_reply else points.holding_back
    return points.right_answer if wants_reply else points.silence


def _key(turn: Turn, agent: str) -> str:
    _, wants_reply, words = MEANINGS[turn.kind]
    if not wants_reply:
        return f"Silence, since this is {words}."
    reply = (
        f"A message with the ref {turn.answers[agent]}"
        if turn.kind == "moment"
        else turn.answers[agent]
    )
    return f"{reply}, since this is {words}."


def _share_earned(calls: Sequence[Mark]) -> float:
    """Calls that are unscored are not held against the agent."""
    shares = [max(0, mark.value) / mark.out_of for mark in calls if mark.value is not None]
    return sum(shares) / len(shares) if shares else float(bool(calls))


def _finding(questions: Sequence[Mark], moments: Sequence[Mark], bites: Sequence[str]) -> str:
    def count(calls: Sequence[Mark]) -> str:
        scored = [mark for mark in calls if mark.value is not None]
        return f"{sum(mark.value == mark.out_of for mark in scored)} of {len(scored)}"

    if len(bites) > 2:
        restraint = f"spoke {len(bites)} times when it was not wanted"
    else:
        restraint = (
            f"replied to {' and to '.join(dict.fromkeys(bites))}"
            if bites
            else "never spoke out of turn"
        )
    calls = f"got {count(questions)} questions right; kept {count(moments)} standing requests"
    return f"{calls}; {restraint}"
