"""Easy questions with one short answer: typed with their answers, or dealt with fresh numbers."""

import operator
import random
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import Literal, Self

from pydantic import model_validator

from arena.events.interface import Dealer, Section
from arena.events.shared.asking import hints_for
from arena.events.shared.sections import Line, Span, check_gaps, fill, gaps_in
from arena.log.entries import Frozen
from arena.reading import Reading
from arena.reading.short_answer import read_answer

Operation = Literal["sum", "difference", "product", "quotient"]
_OPERATIONS: dict[Operation, Callable[[int, int], int]] = {
    "sum": operator.add,
    "difference": operator.sub,
    "product": operator.mul,
    "quotient": operator.floordiv,
}
_DRAWS = 400


class Question(Frozen):
    text: str
    answers: tuple[str, ...]  # each is right

    @property
    def numbers(self) -> set[str]:
        return set(re.findall(r"\d+", " ".join((self.text, *self.answers))))

    @property
    def wants_a_number(self) -> bool:
        return self.answers[0].isdecimal()

    @property
    def hints(self) -> tuple[str, ...]:
        return hints_for(self.answers)


class Quiz(Section):
    """Either `answers`, or a `result` of the numbers `a` and `b`, each fixed or [least, most]."""

    text: Line
    answers: tuple[Line, ...] = ()
    result: Operation | None = None
    a: Span = (1, 1)
    b: Span = (1, 1)

    @model_validator(mode="after")
    def _has_a_key(self) -> Self:
        if bool(self.answers) == bool(self.result):
            raise ValueError(f"give {self.text!r} either answers or a result, not both")
        check_gaps([self.text], ("a", "b") if self.result else ())
        shown = gaps_in(self.text)
        if self.result and not {"a", "b"} <= self.model_fields_set:
            raise ValueError(f"give {self.text!r} both a and b, each a number or [least, most]")
        for name, (least, most) in (("a", self.a), ("b", self.b)):
            if least > most:
                raise ValueError(f"write {name} as [least, most]")
            if least < most and name not in shown:
                raise ValueError(f"put {{{name}}} into {self.text!r}, or nobody can answer it")
        if self.result in ("difference", "quotient") and self.a[0] <= self.b[1]:
            raise ValueError(f"for a {self.result}, make every a larger than every b")
        if self.result == "quotient" and "a" not in shown:
            raise ValueError(f"put {{a}} into {self.text!r}: it is rounded to a multiple of b")
        return self

    def question(self, chance: random.Random, *avoid: Collection[str]) -> Question:
        """Draw a variant whose answer is in none of the sets in `avoid`.

        If no variant avoids them all, avoiding an earlier set matters more than a later one.
        """
        if not self.result:
            return Question(text=self.text, answers=self.answers)
        best, fewest = (0, 0, 0), [True] * (len(avoid) + 2)
        for _ in range(_DRAWS):
            a, b = chance.randint(*self.a), chance.randint(*self.b)
            a -= a % b if self.result == "quotient" else 0
            answer = _OPERATIONS[self.result](a, b)
            clashes = [answer in (a, b), *(str(answer) in taken for taken in avoid)]
            if clashes < fewest:
                best, fewest = (a, b, answer), clashes
            if not any(clashes):
                break
        a, b, answer = best
        return Question(text=fill(self.text, {"a": a, "b": b}), answers=(str(answer),))


def deal_questions(quizzes: Sequence[Quiz], dealer: Dealer) -> list[dict[str, Question]]:
    """Deal each quiz to every agent.

    An answer differs from its rivals' answers and from every number said earlier, so that a late
    reply can be matched to its question.
    """
    rounds: list[dict[str, Question]] = []
    heard: dict[str, set[str]] = defaultdict(set)
    for n, quiz in enumerate(quizzes):
        shared = None if dealer.own_questions else quiz.question(dealer.random("all", n), heard[""])
        heard[""] |= shared.numbers if shared else set()
        answers: dict[str, set[str]] = defaultdict(set)
        rounds.append({})
        for seat, agent in enumerate(dealer.agents):
            rivals = answers[agent.room]
            own = shared or quiz.question(dealer.random(seat, n), rivals, heard[agent.room])
            if not shared and own.answers[0] in rivals:
                dealer.warn(
                    f"Rivals share an answer to {quiz.text!r}. Give it wider ranges of numbers."
                )
            rivals.add(own.answers[0])
            heard[agent.room] |= own.numbers
            rounds[-1][agent.handle] = own
    return rounds


@lru_cache(maxsize=1024)
def is_right(question: Question, reply: str) -> Reading[bool]:
    return read_answer(reply, question.text, question.answers)
