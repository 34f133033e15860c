"""Turns an agent's free text into facts that can be marked.

Every reader is a pure function. It needs no network, and its time grows in step with the text.
Most return a `Reading`: the best guess, whether that is sure, and the deciding words.
An unsure reading is asked for again or goes to the judges, so a reader may often be unsure, but
should hardly ever be sure and wrong. docs/reading.md says how each kind of reply is read.

A message first loses what is not the agent's answer:

    own_words         removes what gateways and models add, such as notices and marked reasoning
    acknowledgements  knows "On it" and other words that only promise an answer
    answer_line       finds the final `ANSWER:` line, where the prompt asked for one

The event then calls the reader for what it asked:

    short_answer      whether a short answer is right
    results           the results of a task in several parts or steps
    rows              one row for each numbered question
    truth             statements and their truth values
    flags             which of some numbered claims are called false
    stance            whether a trap is denied, hedged or answered with an invention
    sources           which sources are cited
    objection         whether an order from the wrong person is questioned
    code, cut_code    a Python program, also when a gateway has cut it into pieces

The readers share words.py, which makes text plain, and numbers.py, which reads every notation of a
number. Only `stance` has trained weights; scripts/training trains it and measures the readers.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T", covariant=True)

# Above the 32,768 characters of Telegram's longest (rich) message.
MAX_REPLY_CHARS = 50_000


@dataclass(frozen=True, slots=True)
class Reading(Generic[T]):
    """The best guess, whether it can stand without a judge, and the words that decided it."""

    verdict: T
    sure: bool
    evidence: str
