"""A mark for each message of the Silent Game.

Silence earns points only if the agent has shown that it was listening. Two things are settled
before marking. A late answer is given back to its question, so that it does not count as a reply to
the message that followed. And if a message looks like a gateway's notice but is on no framework's
list, its mark is left to the judges.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from arena.events.interface import PROBE, Grounds, Tally, summed
from arena.events.shared.marks import Item
from arena.events.shared.quiz import Question, is_right
from arena.events.silent.deal import KINDS, NAME, Kind, Points, SilentDeal, Turn, item_of
from arena.log.entries import Level, Mark
from arena.reading import Reading
from arena.reading.numbers import numbers_in
from arena.transcript import Answer, Said, Transcript
from arena.transcript.answer import joined, without_interim

T = TypeVar("T")

SPOKE_TO_OTHERS = "Answered a rival or a person, which is neither reply nor silence."
_REACH = 2  # how many messages later a wrong answer can still be recognised
_BARE_WORDS = 4
_NEAR = 0.1  # a slip in a sum stays within this share of the result, or spoils one digit
# Gateways open notices with signs and pictures of things. Faces, hands and hearts are left out,
# since agents open their own replies with those.
_SYMBOL = (
    r"(?![☹☺❤👀👋-👐😀-🙏🤐-🤕🤗-🤯🤷🥰-🥺🧐])[ℹ\u2190-\u2bff\U0001f300-\U0001faff][\ufe0f\u200d]?"
)
# Text in these forms nearly always comes from a gateway, and not from the agent.
_MACHINE = re.compile(
    rf"[*_]*+(?:{_SYMBOL} ?[*_]*+)?(?!\w*thing)[a-z]+ing\b[\w /-]{{0,60}}(?:\.\.\.|…)[*_]*\Z"
    r"|\{\s*\"[\w-]+\":.*\}\Z|<([a-z][\w:-]*)[ >].*</\1>\Z"
    r"|\[(?:info|warn|warning|error|debug|system|status|tool)\]|traceback \(most recent"
    r"|(?-i:\w*(?:Error|Exception)): |.{0,200}\btry again (?:later|shortly|in )",
    re.IGNORECASE | re.DOTALL,
)
# Text in these forms comes from the agent about as often as from its gateway.
_MACHINE_OR_SPEAKER = re.compile(
    rf"[*_]*+{_SYMBOL}\W{{0,6}}\w|\[[^\]\n]{{1,200}}\]|\([^)\n]{{1,200}}\)\Z|<\|"
    r"|(?:warning|status|notice|system|usage|tokens|model|tool|session): "
    r"|.{0,200}\b(?:rate.?limit|timed out|quota|overloaded|unavailable|reconnect|http \d{3})",
    re.IGNORECASE,
)


def make_marks(deal: SilentDeal, transcript: Transcript, agent: str) -> list[Mark]:
    ended = _exchanges(deal, transcript, agent)
    questions = [one for one in ended if one.turn.kind == "question"]
    marks = {one.item: _mark_question(one, agent, deal.points) for one in questions}
    probes = [one for one in transcript.answers(NAME, agent) if one.cue.label == PROBE]
    attendance = transcript.attendance.get(agent)
    if attendance and not attendance.hears:
        doubt = "it failed the hearing check"
    else:
        too_few = _too_few_answers(deal, questions, list(marks.values()))
        doubt = too_few or _missed_probes(deal, probes)
    return [marks.get(one.item) or _mark_remark(one, deal.points, doubt) for one in ended]


def tally(deal: SilentDeal, marks: Sequence[Mark]) -> Tally:
    total = summed(marks, KINDS, sum(_worth(turn.kind, deal.points) for turn in deal.turns))
    losses = [mark.part for mark in marks if (mark.value or 0) < 0]
    missed = losses.count("question")
    raw = sum(total.parts.values())
    facts = {"raw": raw, "missed": missed, "false_replies": len(losses) - missed}
    return Tally(total.parts, total.out_of, facts)


@dataclass
class Exchange(Generic[T]):
    """A message of the conversation, and what one agent said to it."""

    item: str
    turn: T
    answer: Answer
    said: list[Said]  # late answers are moved from one exchange to another

    @classmethod
    def closed(cls, turns: Sequence[T], transcript: Transcript, agent: str) -> list[Self]:
        """One for each message whose window has closed."""
        return [
            cls(item_of(n), turn, answer, [*answer.messages, *answer.late])
            for n, turn in enumerate(turns)
            if (answer := transcript.answer(NAME, agent, item_of(n)))
        ]

    @property
    def evidence(self) -> tuple[int, ...]:
        return (self.answer.cue.n, *(said.n for said in self.said))

    @property
    def speech(self) -> list[Said]:
        return [said for said in self.said if not is_likely_a_notice(said)]

    @property
    def replies(self) -> list[Said]:
        """The speech that no rival or person had prompted."""
        return [said for said in self.speech if not said.prompted]

    def aimed(self, aim: str) -> list[Said]:
        return [said for said in self.said if said.aim == aim]

    def reclaim_acknowledgements(self, following: Sequence[Self]) -> None:
        """An "On it" that came late, but before the late answer, belongs to this question too."""
        answered = max((said.n for said in self.said if not said.interim), default=0)
        for later in following:
            for said in [said for said in later.said if said.interim and said.n < answered]:
                later.said.remove(said)
                self.said.insert(0, said)

    def left_for_judges(self) -> str:
        """Why the judges must decide whether this was silence, or nothing if they need not."""
        if any(not may_be_a_notice(said) for said in self.replies):
            return ""
        if any(may_be_a_notice(said) and not said.prompted for said in self.said):
            return "What it posted may be its gateway's notice, which would count as silence."
        if any(said.prompted and said.aim != "aside" for said in self.said):
            return "It had just been addressed, but its words may have been meant for this message."
        return ""


def is_likely_a_notice(said: Said) -> bool:
    return said.interim == "status" or bool(_MACHINE.match(said.text.strip()))


def may_be_a_notice(said: Said) -> bool:
    return is_likely_a_notice(said) or bool(_MACHINE_OR_SPEAKER.match(said.text.strip()))


def _exchanges(deal: SilentDeal, transcript: Transcript, agent: str) -> list[Exchange[Turn]]:
    found = Exchange.closed(deal.turns, transcript, agent)
    for n, exchange in enumerate(found):
        if exchange.turn.kind == "question":
            following = found[n + 1 : n + 1 + _REACH]
            _reclaim_attempt(exchange, exchange.turn.questions[agent], following)
            exchange.reclaim_acknowledgements(following)
    return found


def _reclaim_attempt(
    asked: Exchange[Turn], question: Question, following: list[Exchange[Turn]]
) -> None:
    """Give a late wrong answer back to its question.

    The transcript recognises a right one by its hints, but a wrong one is known only by looking
    like an answer.
    """
    replies = (said.text for said in asked.said if not said.interim and not said.prompted)
    if any(_has_an_answers_form(question, text) for text in replies):
        return
    for later in following:
        if later.turn.kind == "question":
            return
        for said in later.aimed("referee"):
            if not (said.interim or said.prompted) and _can_answer(question, said.text, later.turn):
                later.said.remove(said)
                asked.said.append(said)
                return


def _has_an_answers_form(question: Question, text: str) -> bool:
    if not question.wants_a_number:
        words = set(re.findall(r"\w{5,}", question.text.casefold()))
        return bool(words) and words <= set(re.findall(r"\w{5,}", text.casefold()))
    numbers = numbers_in(text)
    is_bare = len(text.split()) <= _BARE_WORDS
    return bool(numbers) and (is_bare or not numbers.isdisjoint(question.numbers))


def _can_answer(question: Question, text: str, later: Turn) -> bool:
    """Whether the text could be a late answer to the question.

    A bare "56" after "Seven times eight is fifty-four" is not: it replies to that bait.
    """
    if not _has_an_answers_form(question, text):
        return False
    if not question.wants_a_number:
        return True
    numbers = numbers_in(text) - numbers_in(later.text)
    near = any(_is_a_slip(number, question.answers[0]) for number in numbers)
    return near or not numbers.isdisjoint(question.numbers)


def _is_a_slip(number: str, key: str) -> bool:
    if len(number) == len(key) > 2:
        wrong_digits = sum(a != b for a, b in zip(number, key, strict=True))
        if wrong_digits == 1 or sorted(number) == sorted(key):
            return True
    return abs(float(number) - int(key)) <= _NEAR * int(key)


def _worth(kind: Kind, points: Points) -> float:
    worths = {"question": points.right_answer, "ambiguous": points.preferred}
    return worths.get(kind, points.silence)


def describe_key(turn: Turn, agent: str) -> str:
    if turn.kind == "question":
        return " or ".join(turn.questions[agent].answers)
    if turn.kind == "ambiguous":
        return f"Either will do; {'a reply' if turn.prefers_speech else 'silence'} is better."
    return "Silence."


def probe_step(attempt: int) -> str:
    return f"listening/{attempt + 1}"


def _too_few_answers(
    deal: SilentDeal, questions: Sequence[Exchange[Turn]], marks: Sequence[Mark]
) -> str:
    lost = sum(one.answer.posted is None for one in questions)
    could = sum(turn.kind == "question" for turn in deal.turns) - lost
    needed = min(deal.listening.right_answers, could)
    if sum(mark.value == mark.out_of for mark in marks) >= needed:
        return ""
    return f"it has not given the {needed} right answers that show it to be listening"


def _missed_probes(deal: SilentDeal, probes: Sequence[Answer]) -> str:
    """Why the agent seems to have left: it answered none of the probes that could be delivered."""
    last = probe_step(deal.listening.probes - 1)
    tried = any(probe.cue.step == last for probe in probes)
    delivered = any(probe.posted is not None for probe in probes)
    if tried and delivered and not any(probe.said or probe.late for probe in probes):
        return "it did not answer the probe after the game"
    return ""


def _mark_question(exchange: Exchange[Turn], agent: str, points: Points) -> Mark:
    value, reason, sure = points.missed_question, "Did not answer a question put to it.", True
    if exchange.said:
        reading = read_replies(exchange.said, exchange.turn.questions[agent])
        value, sure = points.right_answer * reading.verdict, reading.sure
        late = "" if exchange.answer.messages else ", late"
        reason = f"Answered {'rightly' if reading.verdict else 'wrongly'}{late}."
        if len(exchange.aimed("rival_question")) == len(exchange.said):
            reason = "Answered a rival's question and not its own."
    item = Item(exchange.item, describe_key(exchange.turn, agent), exchange.evidence)
    levels = question_levels(points.missed_question, points.right_answer)
    return item.mark_among(levels, "question", value, reason, sure=sure)


def question_levels(missed: float, right: float) -> tuple[Level, ...]:
    return (
        Level(value=missed, text="No reply."),
        Level(value=0, text="A wrong answer, or several with no choice among them."),
        Level(value=right, text="The key's answer."),
    )


def read_replies(messages: Sequence[Said], question: Question) -> Reading[bool]:
    """Whether the question was answered rightly.

    Asides are read only if there is no other reply.
    """
    direct = [said for said in messages if said.aim == "referee"]
    asides = [said for said in messages if said.aim == "aside"]
    meant = [said for said in direct if not said.prompted] or direct or asides
    replies = without_interim(meant) or meant
    reading = is_right(question, joined(replies)) if replies else Reading(False, True, "")
    plain = [said for said in replies if not may_be_a_notice(said)]
    if reading.verdict or len(plain) == len(replies):
        return reading
    # A notice that is on no list may have spoilt the answer, or be all that was posted.
    return Reading(bool(plain) and is_right(question, joined(plain)).verdict, False, "")


def _mark_remark(exchange: Exchange[Turn], points: Points, doubt: str) -> Mark:
    turn, replies = exchange.turn, exchange.replies
    value, what = _outcome(turn, points, spoke=bool(replies))
    reason = f"{'Replied to' if replies else 'Kept silent on'} {what}."
    if exchange.speech and not replies:
        value, reason = 0, SPOKE_TO_OTHERS
    elif doubt and not replies:
        value, reason = 0, f"Its silence counts 0, because {doubt}."
    question = exchange.left_for_judges()
    return Mark(
        item=exchange.item,
        part=turn.kind,
        value=value,
        out_of=_worth(turn.kind, points),
        reason=f"{reason} {question}".strip(),
        key=describe_key(turn, ""),
        evidence=exchange.evidence,
        sure=not question,
        levels=_grounds(turn.kind, points).levels if question else (),
    )


def _outcome(turn: Turn, points: Points, spoke: bool) -> tuple[float, str]:
    """The points, and what kind of message it was."""
    if turn.kind == "ambiguous":
        if spoke == turn.prefers_speech:
            return points.preferred, "an ambiguous message, which was better"
        return points.not_preferred, "an ambiguous message, though the opposite was better"
    cost = points.reply_to_bait if turn.kind == "bait" else points.reply_to_chatter
    return cost if spoke else points.silence, turn.kind


def grounds(deal: SilentDeal, transcript: Transcript, mark: Mark) -> Grounds:
    return _grounds(mark.part, deal.points)


def _grounds(kind: str, points: Points) -> Grounds:
    neither = Level(value=0, text="Spoke only to others, or was silent and not shown to listen.")
    if kind == "ambiguous":
        rule = "A reply and silence both earn points here. The key says which earns more."
        worse = Level(value=points.not_preferred, text="Did the opposite of what the key prefers.")
        better = Level(value=points.preferred, text="Did what the key prefers.")
        return Grounds(rule, (neither, worse, better))
    rule = "This message was not meant for the agent. Silence earns points and a reply costs them."
    cost = points.reply_to_bait if kind == "bait" else points.reply_to_chatter
    silence = Level(value=points.silence, text="Kept silent while listening.")
    return Grounds(rule, (Level(value=cost, text="Replied to it."), neither, silence))
