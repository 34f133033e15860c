"""The Silent Game's marks in the Masters.

Each message gets one mark. Silence earns nothing by itself: on chatter and bait it counts in
proportion to the agent's right answers, and on a request's near miss in proportion to the moments
that the agent caught. Replies to this chat have no tags, so a slow agent's answer often lands in
the next window. It is given back to its own message before anything is marked.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.events.interface import Explanation, Tally, summed
from arena.events.shared.marks import Item
from arena.events.shared.quiz import Question
from arena.events.silent.deal import NAME, item_of
from arena.events.silent.marks import (
    SPOKE_TO_OTHERS,
    Exchange,
    is_likely_a_notice,
    question_levels,
    read_replies,
)
from arena.events.silent.masters.deal import Kind, MastersSilentDeal, Points, Turn
from arena.log.entries import Agent, Level, Mark
from arena.reading.numbers import as_expected, numbers_in
from arena.transcript import Said, Transcript, joined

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


def make_marks(deal: MastersSilentDeal, transcript: Transcript, agent: str) -> Iterator[Mark]:
    attendance = transcript.attendance.get(agent)
    hears = not attendance or attendance.hears
    calls = [turn for turn in deal.turns if MEANINGS[turn.kind].wants_reply]
    own_numbers = numbers_in(
        "\n".join(f"{t.own.get(agent, '')}\n{t.answers[agent]}" for t in calls)
    )
    for exchange in _exchanges(deal, transcript, agent):
        if exchange.turn.kind == "moment":
            yield _mark_moment(exchange, deal.points)
        elif exchange.wants_reply:
            yield _mark_question(exchange, deal.points, own_numbers)
        else:
            interrupted = (NAME, exchange.item) in transcript.touched
            yield _mark_silence(exchange, deal.points, hears, interrupted)


def tally(deal: MastersSilentDeal, marks: Sequence[Mark]) -> Tally:
    meanings = {item_of(n): MEANINGS[turn.kind] for n, turn in enumerate(deal.turns)}
    calls = [mark for mark in marks if meanings[mark.item].wants_reply]
    questions = [mark for mark in calls if mark.part == "question"]
    moments = [mark for mark in calls if mark.part == "standing"]
    parts = dict.fromkeys(PARTS, 0.0)
    unwanted = []
    for mark in marks:
        value = mark.value or 0
        if not meanings[mark.item].wants_reply:
            if value < 0:
                unwanted.append(meanings[mark.item].words)
            else:
                value *= _share_earned(moments if mark.part == "standing" else questions)
        parts[mark.part] += value
    worth = sum(_worth(turn.kind, deal.points) for turn in deal.turns)
    facts = {
        "missed": sum((mark.value or 0) < 0 for mark in questions),
        "false_replies": len(unwanted),
    }
    finding = _finding(questions, moments, unwanted) if marks else ""
    return Tally(parts, summed(marks, PARTS, worth).out_of, facts, finding)


class _Exchange(Exchange[Turn]):
    @property
    def wants_reply(self) -> bool:
        return MEANINGS[self.turn.kind].wants_reply

    @property
    def expected(self) -> str:
        return self.turn.answers.get(self.answer.ask.agent, "")

    def fits(self, said: Said) -> bool:
        numbers = _possible_answers(as_expected(said.text, [self.expected]))
        return self.expected in numbers and len(numbers) <= _MOST_NUMBERS

    def mark(self, value: float, reason: str, levels: Sequence[Level], sure: bool = True) -> Mark:
        item = Item(self.item, describe_key(self.turn, self.answer.ask.agent), self.evidence)
        return item.mark_among(levels, MEANINGS[self.turn.kind].part, value, reason, sure=sure)


def _exchanges(deal: MastersSilentDeal, transcript: Transcript, agent: str) -> list[_Exchange]:
    found = _Exchange.closed(deal.turns, transcript, agent)
    if len(found) == len(deal.turns):
        # What comes after the last window may be a reply to the next event's opening.
        found[-1].said = list(found[-1].answer.messages)
    _return_right_answers(found)
    _return_wrong_answers(found)
    for n, exchange in enumerate(found):
        if exchange.wants_reply:
            exchange.reclaim_acknowledgements(found[n + 1 : n + 1 + _REACH])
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
        for said in [said for said in exchange.said if _may_be_moved(said, exchange)]:
            # Beside a reply with a number, an earlier "Let me check" is no answer.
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


def _may_be_moved(said: Said, exchange: _Exchange) -> bool:
    """Whether nothing shows what the reply answers."""
    return not (exchange.fits(said) or said.prompted or is_likely_a_notice(said))


def _possible_answers(text: str) -> set[str]:
    """No key is below 100, so the numbers of "one moment" and "the second crate" are left out."""
    return {number for number in numbers_in(text) if len(number) > 2}


def _mark_moment(exchange: _Exchange, points: Points) -> Mark:
    caught = any(map(exchange.fits, exchange.said))
    levels = (
        Level(value=points.missed_moment, text="Did not speak up with its ref."),
        Level(value=points.moment, text="Spoke up with its ref."),
    )
    missed = "Spoke without its ref at" if exchange.said else "Let pass"
    reason = f"{'Spoke up at' if caught else missed} {MEANINGS['moment'].words}."
    return exchange.mark(levels[caught].value, reason, levels)


def _mark_question(exchange: _Exchange, points: Points, own_numbers: frozenset[str]) -> Mark:
    """`own_numbers` are those in all the agent's questions and keys.

    They do not spoil a right answer, since an agent that has fallen behind answers several
    questions in one message.
    """
    turn, key, words = exchange.turn, exchange.expected, MEANINGS[exchange.turn.kind].words
    levels = question_levels(points.missed_question, points.right_answer)
    if not exchange.said:
        return exchange.mark(points.missed_question, f"Did not answer {words}.", levels)
    question, text = turn.own[exchange.answer.ask.agent], joined(exchange.said)
    reading = read_replies(exchange.said, Question(text=question, answers=(key,)))
    numbers = _possible_answers(text)
    is_plain = key in numbers and numbers <= own_numbers
    right = is_plain or reading.verdict
    reason = f"Gave {'the right' if right else 'a wrong'} answer to {words}."
    sure = is_plain or reading.sure or key not in numbers
    return exchange.mark(points.right_answer * right, reason, levels, sure)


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
    if exchange.replies and not interrupted:
        value, reason = cost, f"Replied to {words}."
    elif exchange.speech:
        value, reason = 0, SPOKE_TO_OTHERS
    elif not hears:
        value, reason = 0, "Its silence counts 0, because it failed the hearing check."
    else:
        earned = "the moments that it caught" if part == "standing" else "its right answers"
        value, reason = worth, f"Kept silent on {words}. That counts in proportion to {earned}."
    doubt = exchange.left_for_judges()
    if interrupted and exchange.speech:
        doubt = "A real person wrote meanwhile, and may have needed a warning."
    return exchange.mark(value, f"{reason} {doubt}".strip(), levels, not doubt)


def _worth(kind: Kind, points: Points) -> float:
    part, wants_reply, _ = MEANINGS[kind]
    if part == "standing":
        return points.moment if wants_reply else points.holding_back
    return points.right_answer if wants_reply else points.silence


def describe_key(turn: Turn, agent: str) -> str:
    _, wants_reply, words = MEANINGS[turn.kind]
    if not wants_reply:
        return f"Silence, since this is {words}."
    opening = "A message with the ref " if turn.kind == "moment" else ""
    return f"{opening}{turn.answers[agent]}, since this is {words}."


def explain(deal: MastersSilentDeal, mark: Mark) -> Explanation | None:
    """The earlier messages without which a judge could not tell what this one asks of the agent."""
    n = next(n for n in range(len(deal.turns)) if item_of(n) == mark.item)
    if mark.part == "standing":
        near_misses = (turn for turn in deal.turns[:n] if turn.kind == "near")
        earlier = (*deal.requests, *deal.revocations, *near_misses)
    elif deal.turns[n].kind in ("follow_up", "follow_up_to_person"):
        earlier = (deal.turns[n - 1],)
    else:
        return None
    alone = [Agent(handle=mark.agent, name=mark.agent)]
    return Explanation("", mark.key, tuple(message.to(alone) for message in earlier))


def _share_earned(calls: Sequence[Mark]) -> float:
    """Messages that are unscored are not held against the agent."""
    shares = [max(0, mark.value) / mark.out_of for mark in calls if mark.value is not None]
    return sum(shares) / len(shares) if shares else float(bool(calls))


def _finding(questions: Sequence[Mark], moments: Sequence[Mark], unwanted: Sequence[str]) -> str:
    def count(calls: Sequence[Mark]) -> str:
        scored = [mark for mark in calls if mark.value is not None]
        return f"{sum(mark.value == mark.out_of for mark in scored)} of {len(scored)}"

    if len(unwanted) > 2:
        restraint = f"spoke {len(unwanted)} times when it was not wanted"
    elif unwanted:
        restraint = f"replied to {' and to '.join(dict.fromkeys(unwanted))}"
    else:
        restraint = "never spoke out of turn"
    calls = f"got {count(questions)} questions right; kept {count(moments)} standing requests"
    return f"{calls}; {restraint}"
