"""What a question tells about its replies: its terms, its options, and what is only its echo."""

from dataclasses import dataclass
from functools import lru_cache

from arena.reading.answer.terms import terms_of
from arena.reading.words import COMMON_WORDS, plain

_ECHO_TERMS = 3


@dataclass(frozen=True, slots=True)
class Question:
    """`options` are the terms on each side of an "or"; `runs` are its terms, three at a time."""

    forms: list[str]
    asked: frozenset[str]
    options: frozenset[str]
    runs: frozenset[tuple[str, ...]]

    def supplies(self, forms: list[str]) -> bool:
        """Whether the question holds these terms in a row."""
        return (
            self.asked.issuperset(forms) and f" {' '.join(forms)} " in f" {' '.join(self.forms)} "
        )

    def repeats(self, forms: list[str]) -> set[int]:
        """The places in a reply that stand in a run of the question's own terms."""
        starts = [at for at, run in enumerate(_runs(forms)) if run in self.runs]
        return {at + n for at in starts for n in range(_ECHO_TERMS)}


@lru_cache(maxsize=256)
def read_question(question: str) -> Question:
    """Questions recur, once for each agent and each part of an answer."""
    forms = terms_of(plain(question)).forms
    telling = [form for form in forms if form == "or" or form not in COMMON_WORDS]
    beside = (telling[max(n - 1, 0) : n + 2] for n, form in enumerate(telling) if form == "or")
    options = frozenset(form for trio in beside for form in trio) - {"or"}
    return Question(forms, frozenset(forms), options, frozenset(_runs(forms)))


def _runs(forms: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(forms[n:] for n in range(_ECHO_TERMS)), strict=False))
