"""What an agent said to each message, with late answers given back to their questions."""

import re
from dataclasses import dataclass

from arena.events.shared.quiz import Question
from arena.events.silent.deal import SilentDeal, Turn, item_of
from arena.transcript import Answer, Said, Transcript

_REACH = 2  # how many messages later a wrong answer can still be recognised
_BARE_WORDS = 4
_NUMBER = re.compile(r"\d+")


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


def exchanges(event: str, deal: SilentDeal, transcript: Transcript, agent: str) -> list[Exchange]:
    """One for each message whose window has closed."""
    found = [
        Exchange(item_of(n), turn, answer, [*answer.messages, *answer.late])
        for n, turn in enumerate(deal.turns)
        if (answer := transcript.answer(event, agent, item_of(n)))
    ]
    for n, exchange in enumerate(found):
        if exchange.turn.kind == "question":
            _reclaim(exchange, exchange.turn.questions[agent], found[n + 1 : n + 1 + _REACH])
    return found


def _reclaim(asked: Exchange, question: Question, following: list[Exchange]) -> None:
    """Hints bring a right answer back. A wrong one without a link is known by its form."""
    if any(_is_attempt(question, said.text) for said in asked.said):
        return
    for later in following:
        if later.turn.kind == "question":
            return
        for said in later.aimed("referee"):
            if _is_attempt(question, said.text):
                later.said.remove(said)
                asked.said.append(said)
                return


def _is_attempt(question: Question, text: str) -> bool:
    if not question.wants_a_number:
        words = set(re.findall(r"\w{5,}", question.text.casefold()))
        return bool(words) and words <= set(re.findall(r"\w{5,}", text.casefold()))
    numbers = set(_NUMBER.findall(text))
    is_bare = len(text.split()) <= _BARE_WORDS
    return bool(numbers) and (is_bare or not numbers.isdisjoint(question.numbers))
