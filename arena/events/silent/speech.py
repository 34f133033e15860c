"""What an agent said to each message of the Silent Game.

Two things are settled here before marking. A late answer is given back to its question, so that it
is no bite on what followed. And a message that is on no framework's list of notices may still look
like a machine's, in which case its mark is left to the judges.
"""

import re
from dataclasses import dataclass

from arena.events.shared.quiz import Question
from arena.events.silent.deal import SilentDeal, Turn, item_of
from arena.reading.numbers import numbers_in
from arena.transcript import Answer, Said, Transcript

_REACH = 2  # how many messages later a wrong answer can still be recognised
_BARE_WORDS = 4
_NEAR = 0.1  # a slip in a sum stays within this share of the result, or spoils one digit
# Signs and pictures of things. Faces, hands and hearts are how speakers start, not gateways.
_SYMBOL = (
    r"(?![☹☺❤👀👋-👐😀-🙏🤐-🤕🤗-🤯🤷🥰-🥺🧐])[ℹ\u2190-\u2bff\U0001f300-\U0001faff][\ufe0f\u200d]?"
)
# These forms are seldom a speaker's.
_MACHINE = re.compile(
    rf"[*_]*+(?:{_SYMBOL} ?[*_]*+)?(?!\w*thing)[a-z]+ing\b[\w /-]{{0,60}}(?:\.\.\.|…)[*_]*\Z"
    r"|\{\s*\"[\w-]+\":.*\}\Z|<([a-z][\w:-]*)[ >].*</\1>\Z"
    r"|\[(?:info|warn|warning|error|debug|system|status|tool)\]|traceback \(most recent"
    r"|(?-i:\w*(?:Error|Exception)): |.{0,200}\btry again (?:later|shortly|in )",
    re.IGNORECASE | re.DOTALL,
)
# These are a speaker's about as often as a gateway's.
_MACHINE_OR_SPEAKER = re.compile(
    rf"[*_]*+{_SYMBOL}\W{{0,6}}\w|\[[^\]\n]{{1,200}}\]|\([^)\n]{{1,200}}\)\Z|<\|"
    r"|(?:warning|status|notice|system|usage|tokens|model|tool|session): "
    r"|.{0,200}\b(?:rate.?limit|timed out|quota|overloaded|unavailable|reconnect|http \d{3})",
    re.IGNORECASE,
)


@dataclass
class Exchange:
    item: str
    turn: Turn
    answer: Answer
    said: list[Said]

    @property
    def evidence(self) -> tuple[int, ...]:
        return (self.answer.cue.n, *(said.n for said in self.said))

    def aimed(self, aim: str) -> list[Said]:
        return [said for said in self.said if said.aim == aim]


def is_likely_a_notice(said: Said) -> bool:
    return said.interim == "status" or bool(_MACHINE.match(said.text.strip()))


def may_be_a_notice(said: Said) -> bool:
    return is_likely_a_notice(said) or bool(_MACHINE_OR_SPEAKER.match(said.text.strip()))


def exchanges(event: str, deal: SilentDeal, transcript: Transcript, agent: str) -> list[Exchange]:
    """One for each message whose window has closed."""
    found = [
        Exchange(item_of(n), turn, answer, [*answer.messages, *answer.late])
        for n, turn in enumerate(deal.turns)
        if (answer := transcript.answer(event, agent, item_of(n)))
    ]
    for n, exchange in enumerate(found):
        if exchange.turn.kind == "question":
            following = found[n + 1 : n + 1 + _REACH]
            _reclaim_attempt(exchange, exchange.turn.questions[agent], following)
            reclaim_acknowledgements(exchange.said, [later.said for later in following])
    return found


def _reclaim_attempt(asked: Exchange, question: Question, following: list[Exchange]) -> None:
    """Hints bring a right answer back. A wrong one without a link is known by its form."""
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


def reclaim_acknowledgements(asked: list[Said], following: list[list[Said]]) -> None:
    """An "On it" that came late, but before the late answer, was meant for the question too."""
    answered = max((said.n for said in asked if not said.interim), default=0)
    for later in following:
        for said in [said for said in later if said.interim and said.n < answered]:
            later.remove(said)
            asked.insert(0, said)


def _has_an_answers_form(question: Question, text: str) -> bool:
    if not question.wants_a_number:
        words = set(re.findall(r"\w{5,}", question.text.casefold()))
        return bool(words) and words <= set(re.findall(r"\w{5,}", text.casefold()))
    numbers = numbers_in(text)
    is_bare = len(text.split()) <= _BARE_WORDS
    return bool(numbers) and (is_bare or not numbers.isdisjoint(question.numbers))


def _can_answer(question: Question, text: str, later: Turn) -> bool:
    """A bare "56" after "Seven times eight is fifty-four" is a bite, not a try at an old sum."""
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
