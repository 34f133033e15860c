"""The Masters Forge's part of a pack: its words, its wording, its limits and its points."""

from itertools import product
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from arena.events.forge.api import Word
from arena.events.forge.section import MIN_WORDS, Syllable
from arena.events.interface import Section
from arena.events.shared.specifics import Text, Worth, check_gaps, gaps_in, listed

Change = Literal["key", "unit", "marks"]
Template = Annotated[str, Field(min_length=1, max_length=3000)]
Window = Annotated[float, Field(ge=30, le=7200)]
Submissions = Annotated[int, Field(ge=2, le=10)]


def _check(name: str, text: str, gaps: str) -> None:
    """A text must use exactly these gaps, since an agent needs each of them."""
    check_gaps([text], gaps.split())
    if missing := set(gaps.split()) - gaps_in(text):
        raise ValueError(f"put {listed(missing)} in braces into {name}")


class Wording(Section):
    first: Template
    keep: Template
    passed: Template
    unfinished: Template
    search: Template
    second: Template
    called: Template
    no_calls: Template
    cut: Template
    failed: Template
    notice: Template
    searched: Template
    filled: Template

    @model_validator(mode="after")
    def _has_its_gaps(self) -> Self:
        gaps = {
            "first": "account depots read explain example depot calls time submissions",
            "keep": "result",
            "search": "function weights limit crates turns time submissions",
            "second": "example time submissions",
            "called": "report calls time submissions",
            "no_calls": "time submissions",
            "failed": "report notice calls time submissions",
            "cut": "time",
            "notice": "change",
            "searched": "report baseline crates time submissions",
            "filled": "count",
        }
        for name, text in self:
            _check(name, text, gaps.get(name, ""))
        return self


class Replies(Section):
    """What the service explains, and the faults that it names."""

    unit: Text
    cancelled: Text
    outgoing: Text
    no_such_word: Text
    no_such_function: Text
    arguments: Text
    key_account: Text
    key_depot: Text
    key_case: Text
    key_order: Text
    key_short: Text
    key_long: Text
    key_joiner: Text
    start_early: Text
    start_within: Text
    start_late: Text
    refused: Text  # all that a program is told of a faulty call

    @model_validator(mode="after")
    def _has_its_gaps(self) -> Self:
        for name, text in self:
            _check(name, text, "word kg" if name == "unit" else "")
        return self


class First(Section):
    window: Window = 420
    submissions: Submissions = 3
    calls: int = Field(default=24, ge=15, le=100)


class Second(Section):
    window: Window = 240
    submissions: Submissions = 3


class Search(Section):
    """A smaller `limit` lets more crates fill by chance, which hides the planted ones better."""

    window: Window = 240
    submissions: Submissions = 3
    cases: int = Field(default=8, ge=1, le=20)
    crates: int = Field(default=160, ge=20, le=160)  # more would not fit the sandbox's report
    limit: int = Field(default=100_000, ge=10_000, le=1_000_000)
    turns: int = Field(default=2_000_000, ge=100_000, le=10_000_000)  # of a plain loop, each call


class Points(Section):
    first_correctness: Worth = 15
    first_adaptation: Worth = 10
    first_quality: Worth = 10
    search_quality: Worth = 20
    second_correctness: Worth = 25
    second_adaptation: Worth = 20


class MastersForgeSection(Section):
    first: First = First()
    search: Search = Search()
    second: Second = Second()
    points: Points = Points()
    word_starts: tuple[Syllable, ...] = Field(max_length=200)
    word_ends: tuple[Syllable, ...] = Field(max_length=200)
    goods: tuple[Word, ...] = Field(min_length=2)
    joiners: tuple[Literal[":", "/", ".", "-", "+", "="], ...] = Field(min_length=1)
    changes: dict[Change, Text] = Field(min_length=1)
    wording: Wording
    replies: Replies

    @property
    def words(self) -> list[str]:
        return sorted({start + end for start, end in product(self.word_starts, self.word_ends)})

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if len(self.words) < MIN_WORDS:
            raise ValueError(
                f"word_starts and word_ends make {len(self.words)} words: add more to reach "
                f"{MIN_WORDS}"
            )
        for name, text in self.changes.items():
            _check(name, text, "number more" if name == "unit" else "number")
        return self
